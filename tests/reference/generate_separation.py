"""Small, hard data sets, each judged by a linear programme. Run from this folder."""

import json
from pathlib import Path

import numpy as np
import scipy
from numpy.typing import NDArray
from scipy.optimize import linprog

Integers = NDArray[np.int64]


def verdict(x: Integers, y: Integers) -> str:
    """Finds the most rows that one plane can put strictly on their own side, with none on the wrong one."""
    design = np.column_stack([np.ones(len(y)), x])
    rows, width = design.shape
    if np.linalg.matrix_rank(design) < width:
        return "collinear"
    signed = design * (2 * y - 1)[:, None]
    result = linprog(
        np.concatenate([np.zeros(width), -np.ones(rows)]),
        A_ub=np.hstack([-signed, np.eye(rows)]),
        b_ub=np.zeros(rows),
        bounds=[(None, None)] * width + [(0, 1)] * rows,
    )
    if result.status != 0:
        raise RuntimeError(result.message)
    return {0: "overlap", rows: "complete"}.get(round(-result.fun), "quasi")


def on_a_grid(random: np.random.Generator) -> tuple[Integers, Integers]:
    """Few values, so many ties, and little noise."""
    inputs = int(random.integers(1, 6))
    x = random.integers(0, random.choice([2, 3, 5, 30]), (random.integers(inputs + 3, 5 * inputs + 10), inputs))
    score = x @ random.integers(-2, 3, inputs)
    noise = random.logistic(size=len(x)) * random.choice([0.01, 0.2, 1]) * max(score.std(), 1)
    return x, (score - np.median(score) + noise > 0).astype(np.int64)


def near_a_plane(random: np.random.Generator) -> tuple[Integers, Integers]:
    """Pairs of rows that meet on a slanted plane, miss it, or cross it, by 1 part in 10,000."""
    inputs = int(random.integers(1, 5))
    far = 1000 * random.integers(-10, 11, (8 + inputs, inputs))
    near = 1000 * random.integers(-10, 11, (inputs, inputs))
    near[:, 0] = 0
    gap = np.eye(inputs, dtype=np.int64)[0] * random.integers(-1, 2)
    x = np.vstack([far, near + gap, near - gap])
    x[:, 0] += x[:, 1:] @ random.integers(-2, 3, inputs - 1)
    return x, np.concatenate([far[:, 0] > 0, [1] * inputs, [0] * inputs])


def main() -> None:
    random = np.random.default_rng(1)
    sets = [make(random) for make in [on_a_grid] * 450 + [near_a_plane] * 150]
    cases = [[verdict(x, y), "".join(map(str, y)), x.ravel().tolist()] for x, y in sets if y.min() < y.max()]
    lines = ",\n".join(json.dumps(case, separators=(",", ":")) for case in cases)
    source = f"scipy {scipy.__version__}: linprog. A case is its verdict, its classes and its rows"
    Path("expected/separation.json").write_text(f'{{"source": "{source}", "cases": [\n{lines}\n]}}\n')


if __name__ == "__main__":
    main()
