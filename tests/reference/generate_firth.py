"""Firth's likelihood with several maxima, by brute force on a grid. Run from this folder."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import scipy
from scipy.optimize import brentq, minimize_scalar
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


def peak(function: Any, grid: Any, heights: Any) -> float:
    """Refines the highest point of a grid."""
    best = int(np.argmax(heights))
    bounds = (grid[best - 1], grid[best + 1])
    return -minimize_scalar(lambda at: -function(at), bounds=bounds, options={"xatol": 1e-12}).fun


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


if __name__ == "__main__":
    text = json.dumps({"source": f"scipy {scipy.__version__}", "cases": [case(*pair) for pair in SETS]})
    Path("expected/firth.json").write_text(text + "\n", encoding="utf-8")
