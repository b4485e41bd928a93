"""Fits, profile limits and term tests beside one wild value, by mpmath. Run from this folder."""

import json
import random
from collections.abc import Callable
from pathlib import Path
from typing import Any

import mpmath as mp

mp.mp.dps = 70
WANTED_FALL = mp.erfinv(mp.mpf("0.95")) ** 2
Vector = list[Any]


def height(rows: list[Vector], point: Vector) -> Any:
    """The log likelihood, for rows that are turned towards their class."""
    margins = (mp.fdot(row, point) for row in rows)
    return mp.fsum(min(margin, 0) - mp.log1p(mp.exp(-abs(margin))) for margin in margins)


def climb(rows: list[Vector], held: int = -1, value: Any = 0) -> tuple[Any, Vector, Any]:
    """The maximum, its place and the held coefficient's slope, by damped Newton steps."""
    free = [j for j in range(3) if j != held]
    point = [mp.mpf(value if j == held else 0) for j in range(3)]
    top = height(rows, point)
    while True:
        misses = [1 / (1 + mp.exp(mp.fdot(row, point))) for row in rows]
        gradient = [mp.fdot(misses, [row[j] for row in rows]) for j in range(3)]
        weights = [miss * (1 - miss) + mp.mpf(10) ** -65 for miss in misses]
        matrix = [[mp.fdot(weights, [row[j] * row[k] for row in rows]) for k in free] for j in free]
        step = dict(zip(free, mp.lu_solve(matrix, [gradient[j] for j in free])))
        if mp.fsum(step[j] * gradient[j] for j in free) < 1e-32:
            return top, point, gradient[held]
        share = mp.mpf(1)
        while height(rows, trial := [b + share * step.get(j, 0) for j, b in enumerate(point)]) < top:
            share /= 2
        point, top = trial, height(rows, trial)


def limit(profile: Callable[[Any], tuple[Any, Vector, Any]], level: Any, inside: Any, side: int) -> Any:
    """The profile is concave, so Newton's method closes in on a limit from outside."""
    reach = mp.mpf(1) / 4 + abs(inside) / 4
    while profile(inside + side * reach)[0] > level:
        reach *= 2
    value = inside + side * reach
    while True:
        top, _, slope = profile(value)
        value -= (top - level) / slope
        if abs(top - level) < 1e-14:
            return value


def case(offset: float, wild: float, label: int) -> dict[str, Any]:
    draw = random.Random(1)
    x = [[round(8 * draw.gauss(0, 1)) / 8 for _ in range(2)] for _ in range(16)]
    y = [int(a + b + 2 * draw.gauss(0, 1) > 0) for a, b in x] + [label]
    x = [[a + offset, b] for a, b in x] + [[wild, 0.5]]
    rows = [[(2 * c - 1) * mp.mpf(v) for v in (1, mp.mpf(a) - offset, b)] for (a, b), c in zip(x, y)]
    top, estimate, _ = climb(rows)
    limits = [
        limit(lambda value, j=j: climb(rows, j, value), top - WANTED_FALL, estimate[j], side)  # type: ignore[misc]
        for j in (1, 2)
        for side in (-1, 1)
    ]
    statistics = [2 * (top - climb(rows, j)[0]) for j in (1, 2)]
    figures = {"slopes": estimate[1:], "limits": limits, "statistics": statistics}
    return {"x": x, "y": y} | {key: [float(v) for v in values] for key, values in figures.items()}


if __name__ == "__main__":
    places = [(0, 1e6), (0, 1e12), (0, -1e20), (1e12, 0)]
    cases = [case(offset, wild, label) for offset, wild in places for label in (0, 1)]
    text = json.dumps({"source": f"mpmath {mp.__version__}", "cases": cases})
    Path("expected/wild.json").write_text(text + "\n", encoding="utf-8")
