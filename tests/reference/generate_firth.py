"""Firth's likelihood with several maxima, by brute force on a grid. Run from this folder."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from scipy.optimize import brentq, minimize, minimize_scalar
from scipy.special import expit, log_expit
from scipy.stats import chi2

SETS = [
    ([1.46, 10.04, 5.68, 4.58, 33.59], "01111"),
    ([22.31, 0.05, 0.35, 1.36, 0.44], "01101"),
    ([0.09, 0.33, 1.23, 1.23, 11.35, 0.22, 0.73, 0.55], "00111001"),
    ([1.23, 4.54, 0.87, 22.58, 1.07, 5.74, 2.43, 0.62, 0.89], "101010011"),
    ([0.63, 2.46, 3.63, 0.37, 3.12, 1.62, 21.92, 6.27, 0.62], "001010110"),
    ([11.96, 41.76, 0.32, 0.04, 0.94, 0.54, 2.83, 0.46, 1.11, 0.98], "1100101011"),
    ([0.68, 5.42, 9.18, 0.33, 0.01, 4.75, 10.75, 0.57, 3.22, 10.49, 0.72, 0.82, 2.67], "0110011011000"),
]
# Eight inputs a row, with a narrow highest maximum.
RUGGED = """
1 0 0 2 0 9 4 7 1 1 5 2 4 1 1 1 1 3 2 4 3 3 13 4 17 5 2 5 6 4 2 1 5 3 201 3 8 8 31 2 4 27 4 1 5 4 7 0 4 4
12 3 1 3 1 0 2 9 6 1 108 7 37 11 3 2 2 1 4 0 4 1 1 0 2 2 5 12 1 1 1 41 0 11 5 6 4 3 1 31 1 0 7 10 0 2 9 0
8 13 41 0 7 3 29 13 14 1 25 5 0 1 12 12 5 2 3 6 12 2 1 1 15 4 1 0 8 1 1 4 1 9 9 1 2 2 3 4 5 3 4 3 42 3 17
7 2 9 3 12 2 4 2 1 12 2 14 8 10 12 220 16 2 1 33 1 1 0 93 41 14 47 1 17 30 19 29 5 15 2 13 1 3 20 1 8 13
16 1 2969 7 1 3 0 4 2 1 21 38 19 4 3 5 66 18 2 4 5 0 18 0 2 2 6 1 2 0 1 26 96 2 3 11 5 3 1 158 4 10 1 2 2
2 3 10 14 2 7 0 0 1 0 32 17 7 22 13 0 4 10 1 8 4 1 100 5 6 1 10 9 5 2 1 1 3 0 1 1 20 3 4 4 6 4 6 1 9 18 1
0 2 4 2 4 61 2 0 6 6 5 44 15 2 2 2 9 20 0 35 1 2 5 1 3 9 15 9 3 3 6 12 4 5 0 20 2 7 3 0 1 11 1 2 4 4 10 2
1
"""
RUGGED_CLASSES = "11110001100010111101001010000001110100101"


def peak(function: Any, grid: Any, heights: Any) -> float:
    """Refines the highest point of a grid."""
    best = int(np.argmax(heights))
    bounds = (grid[best - 1], grid[best + 1])
    return -float(minimize_scalar(lambda at: -function(at), bounds=bounds, options={"xatol": 1e-12}).fun)


def case(values: list[float], digits: str) -> dict[str, Any]:
    x, y = np.array(values), np.array([int(digit) for digit in digits])

    def height(intercept: Any, slope: float) -> Any:
        logits = np.add.outer(intercept, slope * x)
        weights = expit(logits) * expit(-logits)
        determinant = ((weights @ np.subtract.outer(x, x) ** 2) * weights).sum(-1) / 2
        return log_expit(logits * (2 * y - 1)).sum(-1) + np.log(determinant + 1e-300) / 2

    def profile(slope: float) -> float:
        grid = np.linspace(min(-slope * x) - 8, max(-slope * x) + 8, 1500)
        return peak(lambda intercept: height(intercept, slope), grid, height(grid, slope))

    slopes = np.sinh(np.linspace(-7, 7, 500)) / 10
    heights = np.array([profile(slope) for slope in slopes])
    top = peak(profile, slopes, heights)
    level = top - chi2.ppf(0.95, 1) / 2
    inside = np.flatnonzero(heights > level)
    limits = [
        brentq(lambda slope: profile(slope) - level, slopes[at], slopes[at + 1], xtol=1e-14)
        for at in (inside[0] - 1, inside[-1])
    ]
    return {"x": values, "y": y.tolist(), "top": [top], "limits": limits, "statistic": [2 * (top - profile(0))]}


def rugged() -> dict[str, Any]:
    """The highest of many climbs from random starts."""
    x = np.array(RUGGED.split(), float).reshape(-1, 8)
    y = np.array([int(digit) for digit in RUGGED_CLASSES])
    design = np.c_[np.ones(len(y)), x]

    def depth(point: Any) -> tuple[float, Any]:
        logits = design @ point
        q, r = np.linalg.qr(design * np.sqrt(expit(logits) * expit(-logits) + 1e-300)[:, None])
        height = log_expit(logits * (2 * y - 1)).sum() + np.log(abs(np.diag(r))).sum()
        return -height, -design.T @ (y - expit(logits) + (q * q).sum(1) * (0.5 - expit(logits)))

    starts = np.random.default_rng(1).normal(size=(600, 9)) / 3
    top = -min(minimize(depth, start, jac=True).fun for start in starts)
    return {"x": x.ravel().tolist(), "y": y.tolist(), "top": top}


if __name__ == "__main__":
    cases = [case(*pair) for pair in SETS]
    text = json.dumps({"source": f"scipy {scipy.__version__}", "cases": cases, "rugged": rugged()})
    Path("expected/firth.json").write_text(text + "\n", encoding="utf-8")
