"""Writes expected/stats.json: distributions and intervals at seeded random points, from mpmath.

Run from this folder: python generate_stats.py [SEED POINTS OUTPUT]
"""

import json
import random
import sys
from collections.abc import Callable
from decimal import Decimal, getcontext
from pathlib import Path
from typing import Any

import mpmath as mp

mp.mp.dps = getcontext().prec = 70

Real = Any  # mpmath has no types
Tails = tuple[Real, Real]
Row = list[float]


def beta_fraction(a: Real, b: Real, x: Real) -> Real:
    """I(x; a, b) below the mean, by DLMF 8.17.22. Decimal's arithmetic is much faster than mpmath's."""
    p, q, t = (Decimal(str(value)) for value in (a, b, x))
    upper, lower, value, step = Decimal(1), Decimal(0), Decimal(1), 0
    while True:
        step += 1
        m = step // 2
        term = -(p + m) * (p + q + m) if step % 2 else m * (q - m)
        term = term * t / ((p + step - 1) * (p + step))
        upper, lower = 1 + term / upper, 1 / (1 + term * lower)
        value *= upper * lower
        if step % 2 and abs(upper * lower - 1) < Decimal("1e-40"):
            return beta_density(a, b, x) * x * (1 - x) / a / mp.mpf(str(value))


def beta_density(a: Real, b: Real, x: Real) -> Real:
    log_beta = mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)
    return mp.exp((a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - log_beta)


def beta_tails(a: Real, b: Real, x: Real) -> Tails:
    a, b, x = mp.mpf(a), mp.mpf(b), mp.mpf(x)
    if x < (a + 1) / (a + b + 2):
        lower = beta_fraction(a, b, x)
        return lower, 1 - lower
    upper = beta_fraction(b, a, 1 - x)
    return 1 - upper, upper


def chi_square_tails(df: float, x: Real) -> Tails:
    shape, half = mp.mpf(df) / 2, mp.mpf(x) / 2
    if half > shape:
        upper = mp.gammainc(shape, half, mp.inf, regularized=True)
        return 1 - upper, upper
    series = mp.hyp1f1(1, shape + 1, half, maxterms=10**6)
    lower = series * mp.exp(shape * mp.log(half) - half - mp.loggamma(shape + 1))
    return lower, 1 - lower


def solve(tail: Callable[[Real], Real], p: Real, centre: Real, width: Real, rises: bool) -> Real:
    """The u at which a monotone tail(u) is p: a bracket, then the Illinois method on the logarithm."""

    def miss(u: Real) -> Real:
        return (mp.log(tail(u)) - mp.log(p)) * (1 if rises else -1)

    step = width if miss(centre) < 0 else -width
    while miss(centre + step) * step < 0:
        centre, step = centre + step, 1.5 * step
    return mp.findroot(miss, (centre, centre + step), solver="illinois", tol=1e-44, maxsteps=300)


def beta_quantile(a: float, b: float, p: Real, lower: bool) -> Real:
    def tail(log_odds: Real) -> Real:
        if log_odds > 0:
            return beta_tails(b, a, mp.sigmoid(-log_odds))[lower]
        return beta_tails(a, b, mp.sigmoid(log_odds))[not lower]

    width = mp.sqrt(1 / mp.mpf(a) + 1 / mp.mpf(b))
    return mp.sigmoid(solve(tail, p, mp.log(mp.mpf(a) / b) + width, 2 * width, lower))


def normal_quantile(p: Real) -> Real:
    return solve(mp.ncdf, p, mp.mpf(0), mp.mpf(1), True)


def log_uniform(low: float, high: float) -> float:
    return float(f"{10 ** random.uniform(low, high):.4g}")


def any_probability() -> float:
    small = log_uniform(*random.choice([(-300, -20), (-20, -3), (-3, -0.01), (-1, -0.01)]))
    return 1 - small if small > 1e-15 and random.random() < 0.3 else small


def any_shape() -> float:
    return log_uniform(*random.choice([(-2, 1), (0, 3), (2.5, 3.2), (3, 12.3)]))


def any_deviate() -> float:
    return random.gauss(0, random.choice([0.3, 3, 15]))


def any_counts() -> tuple[int, int]:
    successes, failures = (int(log_uniform(-0.3, random.choice([2, 4, 12]))) for _ in range(2))
    return successes, max(successes + failures, 1)


def near_mean(a: float, b: float) -> float:
    x = float(mp.sigmoid(mp.log(a / b) + any_deviate() * mp.sqrt(1 / a + 1 / b)))
    return min(max(x, 1e-300), 1 - 2**-53)


def normal_row() -> Row:
    x, p = random.uniform(-37, 9), any_probability()
    return [x, mp.ncdf(x), p, normal_quantile(p)]


def beta_row() -> Row:
    a, b = any_shape(), any_shape()
    x = near_mean(a, b)
    return [a, b, x, *beta_tails(a, b, x)]


def beta_quantile_row() -> Row:
    a, b, p = any_shape(), any_shape(), any_probability()
    return [a, b, p, beta_quantile(a, b, p, True), beta_quantile(a, b, p, False)]


def chi_square_row() -> Row:
    df = log_uniform(-1.69, 6)
    x = max(float(df * mp.exp(any_deviate() * mp.sqrt(2 / df))), 1e-300)
    return [df, x, *chi_square_tails(df, x)]


def chi_square_quantile_row() -> Row:
    df, p = log_uniform(-1.69, 4), any_probability()

    def quantile(lower: bool) -> Real:
        width = min(mp.sqrt(2 / df), 1)
        return mp.exp(solve(lambda u: chi_square_tails(df, mp.exp(u))[not lower], p, mp.log(df), width, lower))

    return [df, p, quantile(True), quantile(False)]


def interval_row() -> Row:
    s, n = any_counts()
    level = random.choice([0.95, log_uniform(-12, -0.01), 1 - log_uniform(-15.9, -1)])
    tail = (1 - mp.mpf(level)) / 2
    z = -normal_quantile(tail)
    centre, reach = s + z * z / 2, z * mp.sqrt(mp.mpf(s) * (n - s) / n + z * z / 4)
    wilson = [(centre - reach) / (n + z * z) if s else 0, (centre + reach) / (n + z * z)]
    lower = beta_quantile(s, n - s + 1, tail, True) if s else 0
    upper = beta_quantile(s + 1, n - s, tail, False) if s < n else 1
    return [s, n, level, *wilson, lower, upper]


def binomial_row() -> Row:
    s, n = any_counts()
    p = near_mean(s + 1, n - s + 1)
    likelihood = s * mp.log(p) + (n - s) * mp.log1p(-mp.mpf(p))
    upper_tail = beta_tails(s, n - s + 1, p)[0] if s else 1
    return [s, n, p, likelihood, likelihood + mp.log(mp.binomial(n, s)), upper_tail]


def logit_row() -> Row:
    p = random.choice([any_probability(), 0.5 + random.choice([-1, 1]) * log_uniform(-15, -1)])
    x = random.choice([-1, 1]) * log_uniform(-8, 2.8)
    return [p, mp.log(p / (1 - mp.mpf(p))), x, mp.sigmoid(x)]


TABLES = {
    "normal": ("x cdf p quantile", normal_row),
    "beta": ("a b x cdf sf", beta_row),
    "beta_quantile": ("a b p quantile inverse_sf", beta_quantile_row),
    "chi_square": ("df x cdf sf", chi_square_row),
    "chi_square_quantile": ("df p quantile inverse_sf", chi_square_quantile_row),
    "interval": ("successes trials level wilson_lower wilson_upper exact_lower exact_upper", interval_row),
    "binomial": ("successes trials p log_likelihood log_probability upper_tail", binomial_row),
    "logit": ("p logit x inverse_logit", logit_row),
}


def main(seed: str = "1", points: str = "150", output: str = "expected/stats.json") -> None:
    random.seed(int(seed))
    parts = [f'"source": "mpmath {mp.__version__} at 70 digits, at random points from seed {seed}"']
    for name, (columns, make_row) in TABLES.items():
        rows = ",\n".join(json.dumps([float(value) for value in make_row()]) for _ in range(int(points)))
        parts.append(f'"{name}": {{"columns": {json.dumps(columns.split())}, "rows": [\n{rows}]}}')
    Path(output).write_text("{" + ",\n".join(parts) + "}\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
