"""Writes expected/simulate.json: exact figures of simulated tests, seeded draws, and scalers.

Run from this folder: python generate_simulate.py [SEED POINTS OUTPUT]
"""

import csv
import json
import random
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import scipy
import sklearn
from numpy.typing import NDArray
from scipy.stats import norm
from sklearn.preprocessing import MinMaxScaler, StandardScaler

Array = NDArray[np.float64]
FIGURES = "true_positives false_positives false_negatives true_negatives auc reversed_auc"
DOUBLINGS = 2.0 ** np.arange(-24, 7)


def panels(edges: Array) -> tuple[Array, Array]:
    """Gauss-Legendre points and weights over the gaps between `edges`."""
    edges = np.unique(edges)
    points, weights = np.polynomial.legendre.leggauss(16)
    half = np.diff(edges)[:, None] / 2
    return (edges[:-1, None] + half * (1 + points)).ravel(), (half * weights).ravel()


def population_row() -> list[float]:
    means = [round(random.gauss(0, 2), 2) for _ in range(2)]
    sds = [round(random.uniform(0.3, 3), 2) for _ in range(2)]
    prevalence, threshold = float(f"{10 ** random.uniform(-6, -0.01):.3g}"), round(random.gauss(0, 2), 2)
    negatives, positives = norm(means[0], sds[0]), norm(means[1], sds[1])
    above = [prevalence * positives.sf(threshold), (1 - prevalence) * negatives.sf(threshold)]
    below = [prevalence * positives.cdf(threshold), (1 - prevalence) * negatives.cdf(threshold)]
    gap = norm(means[1] - means[0], np.hypot(sds[0], sds[1]))
    return [means[0], sds[0], means[1], sds[1], prevalence, threshold, *above, *below, gap.sf(0), gap.cdf(0)]


def spectrum_row() -> list[float]:
    """Integrates the definition over the true value; dxkit integrates over the correlation."""
    limit = round(random.uniform(-1, 1) * random.choice([2, 6, 20]), 2)
    noise = float(f"{10 ** random.uniform(*random.choice([(-1, 0.5), (-4, 3)])):.3g}")
    threshold = limit + random.choice([0, 1e-5, 0.3, 1, 4]) * random.gauss(0, noise)

    near = np.concatenate([-DOUBLINGS, [0], DOUBLINGS])
    steps = np.concatenate([near, np.arange(-40, 40, 0.25)])
    # Distances from the limit, so that a tiny noise is not lost in rounding.
    gap, weights = panels(np.concatenate([steps - limit, near, steps * noise, threshold - limit + steps * noise]))
    weights, ill = weights * norm.pdf(limit + gap), gap > 0
    above, below = (weights * tail(threshold - limit - gap, scale=noise) for tail in (norm.sf, norm.cdf))

    gap, weights = panels(np.concatenate([[0], DOUBLINGS, np.arange(0, 32)]))
    positives, negatives = weights * norm.pdf(limit + gap), weights * norm.pdf(limit - gap)
    swapped = positives @ norm.sf(gap[:, None] + gap, scale=noise * np.sqrt(2)) @ negatives
    swapped /= norm.sf(limit) * norm.cdf(limit)
    cells = [above[ill].sum(), above[~ill].sum(), below[ill].sum(), below[~ill].sum()]
    return [limit, noise, threshold, *cells, 1 - swapped, swapped]


def xoshiro(seed: int) -> Iterator[int]:
    """Blackman and Vigna's xoshiro256++, seeded by SplitMix64."""
    size = 2**64

    def mix(word: int) -> int:
        for shift, factor in (30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1):
            word = (word ^ word >> shift) * factor % size
        return word

    def rotate(word: int, bits: int) -> int:
        return (word << bits | word >> 64 - bits) % size

    a, b, c, d = (mix((seed + step * 0x9E3779B97F4A7C15) % size) for step in range(1, 5))
    while True:
        yield (rotate((a + d) % size, 23) + a) % size
        a, b, c, d = a ^ d ^ b, b ^ c ^ a, c ^ a ^ (b << 17) % size, rotate(d ^ b, 45)


def seeded_sample() -> list[list[float]]:
    """Twenty subjects from seed 2024: five from N(1, 0.5), the rest from N(0, 0.5)."""
    words, wanted, rows = xoshiro(2024), 5, []
    next(words)  # rounds the number of positives, which is whole here
    for left in range(20, 0, -1):
        truth = int(next(words) * left >> 64 < wanted)
        wanted -= truth
        rows.append([norm.ppf(((next(words) >> 12) + 0.5) / 2**52, truth, 0.5), truth])
    return rows


def scaler_rows() -> list[list[float]]:
    with Path("data/wdbc.csv").open() as file:
        rows = np.array([row[:30] for row in csv.reader(file) if row[-1] == "train"], dtype=float)
    extremes, moments = MinMaxScaler().fit(rows), StandardScaler().fit(rows)
    columns = [
        extremes.data_min_,
        extremes.data_range_,
        moments.mean_,
        moments.scale_,
        rows.std(axis=0, ddof=1),
    ]
    return [list(row) for row in zip(*columns, strict=True)]


def main(seed: str = "1", points: str = "120", output: str = "expected/simulate.json") -> None:
    random.seed(int(seed))
    tables = {
        "population": (
            f"negative_mean negative_sd positive_mean positive_sd prevalence threshold {FIGURES}",
            [population_row() for _ in range(int(points) // 4)],
        ),
        "spectrum": (f"limit noise_sd threshold {FIGURES}", [spectrum_row() for _ in range(int(points))]),
        "seeded_sample": ("score truth", seeded_sample()),
        "scalers": ("min range mean sd sample_sd", scaler_rows()),
    }
    parts = [f'"source": "scipy {scipy.__version__} and scikit-learn {sklearn.__version__}, from seed {seed}"']
    for name, (columns, rows) in tables.items():
        lines = ",\n".join(json.dumps([float(value) for value in row]) for row in rows)
        parts.append(f'"{name}": {{"columns": {json.dumps(columns.split())}, "rows": [\n{lines}]}}')
    Path(output).write_text("{" + ",\n".join(parts) + "}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
