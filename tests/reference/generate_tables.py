"""Writes expected/tables.json: what confusion.json and roc.json lack for tables and calibration."""

import json
from pathlib import Path
from typing import Any

import mpmath as mp
import numpy as np
import sklearn
from sklearn import metrics
from sklearn.calibration import calibration_curve

mp.mp.dps = 60
EXPECTED = Path(__file__).parent / "expected"
Json = dict[str, Any]


def at_most(wrong: int, trials: int, rate: Any) -> Any:
    """The binomial lower tail: by its terms or, for large counts, by integrating the beta density."""
    if wrong <= 20_000:
        return mp.fsum(mp.binomial(trials, k) * rate**k * (1 - rate) ** (trials - k) for k in range(wrong + 1))
    a, b = mp.mpf(wrong + 1), mp.mpf(trials - wrong)
    log_beta = mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)
    step = mp.sqrt(a * b / (a + b) ** 3)
    points = [rate + step * k for k in range(41)]
    return mp.quad(lambda x: mp.exp((a - 1) * mp.log(x) + (b - 1) * mp.log1p(-x) - log_beta), points)


def z_for(level: float) -> Any:
    return mp.sqrt(2) * mp.erfinv(level)


def corrected_ratio(events: int, others: int, base_events: int, base_others: int) -> list[float]:
    a, b, c, d = (count + mp.mpf("0.5") for count in (events, others, base_events, base_others))
    ratio = (a / (a + b)) / (c / (c + d))
    reach = z_for(0.95) * mp.sqrt(1 / a - 1 / (a + b) + 1 / c - 1 / (c + d))
    return [float(ratio * mp.exp(shift)) for shift in (0, -reach, reach)]


def predictive_values(se: Any, sp: Any, p: Any) -> list[Any]:
    pairs = [(se * p, (1 - sp) * (1 - p)), (sp * (1 - p), (1 - se) * p)]
    return [right / (right + wrong) if right + wrong else mp.nan for right, wrong in pairs]


def projection(table: Json, prevalence: float) -> Json:
    """Mercaldo, Lau and Zhou's logit limits, or the values at the exact limits if a cell is 0."""
    tp, fp, fn, tn = (mp.mpf(table[cell]) for cell in ("tp", "fp", "fn", "tn"))
    n1, n0, p = tp + fn, fp + tn, mp.mpf(prevalence)
    se, sp = tp / n1, tn / n0
    values = predictive_values(se, sp, p)
    if tp * fp * fn * tn:
        variances = [(1 - se) / se / n1 + sp / (1 - sp) / n0, se / (1 - se) / n1 + (1 - sp) / sp / n0]
        limits = [
            [mp.sigmoid(mp.log(v / (1 - v)) + sign * z_for(0.95) * mp.sqrt(s)) for v, s in zip(values, variances)]
            for sign in (-1, 1)
        ]
    else:
        exact = [table["exact"][rate]["clopper_pearson"] for rate in ("sensitivity", "specificity")]
        limits = [predictive_values(mp.mpf(se_end), mp.mpf(sp_end), p) for se_end, sp_end in zip(*exact)]
    ppv, npv = ([float(figure) for figure in figures] for figures in zip(values, *limits))
    counts = [float(1000 * share) for share in (se * p, (1 - sp) * (1 - p), (1 - se) * p, sp * (1 - p))]
    return {"prevalence": prevalence, "ppv": ppv, "npv": npv, "per_1000": counts}


def two_by_two(table: Json) -> Json:
    tp, fp, fn, tn = (table[cell] for cell in ("tp", "fp", "fn", "tn"))
    total = tp + fp + fn + tn
    excess = abs(fp - fn) - (fp != fn)
    figures: Json = {
        "no_information_p": float(at_most(fp + fn, total, mp.mpf(min(tp + fn, fp + tn)) / total)),
        "mcnemar_p": float(mp.erfc(excess / mp.sqrt(2 * (fp + fn)))) if fp + fn else float("nan"),
    }
    if tp + fn and fp + tn:
        figures["lr_positive_plus_half"] = corrected_ratio(tp, fn, fp, tn)
        figures["lr_negative_plus_half"] = corrected_ratio(fn, tp, tn, fp)
        figures["projections"] = [projection(table, prevalence) for prevalence in (1e-6, 0.05, 0.9)]
    return figures


def n_by_n(counts: Any) -> Json:
    labels = np.arange(len(counts))
    actual, predicted = np.nonzero(counts)
    weights = {"sample_weight": counts[actual, predicted].astype(float)}
    figures = {
        "actual_by_predicted": counts.tolist(),
        "accuracy": metrics.accuracy_score(actual, predicted, **weights),
        "balanced_accuracy": metrics.balanced_accuracy_score(actual, predicted, **weights),
        "mcc": metrics.matthews_corrcoef(actual, predicted, **weights),
    }
    for name, cost in (("kappa", None), ("kappa_linear", "linear"), ("kappa_quadratic", "quadratic")):
        figures[name] = metrics.cohen_kappa_score(actual, predicted, labels=labels, weights=cost, **weights)
    for average in ("macro", "micro", "weighted"):
        figures[f"f1_{average}"] = metrics.f1_score(actual, predicted, average=average, **weights)
    return figures


def matrices() -> list[Any]:
    random = np.random.default_rng(1)
    drawn = [random.integers(0, 9, (n, n)) + np.diag(random.integers(0, 40, n)) for n in (2, 4, 7, 12)]
    gaps = random.integers(1, 20, (6, 6))
    gaps[[1, 3], :] = 0  # class 1 is never true,
    gaps[:, [3, 4]] = 0  # class 3 never occurs, and class 4 is never predicted
    return [*drawn, gaps, drawn[1][::-1] * 10**10]


def reliability(scores: Json, bins: int) -> Json:
    observed, predicted = calibration_curve(scores["y"], scores["score"], n_bins=bins)
    return {"bins": bins, "observed": observed.tolist(), "predicted": predicted.tolist()}


def main() -> None:
    tables = json.loads((EXPECTED / "confusion.json").read_text())["tables"]
    sets = json.loads((EXPECTED / "roc.json").read_text())["sets"]
    result = {
        "source": f"two_by_two: mpmath {mp.__version__} at 60 digits, as [value, lower, upper]. n_by_n, and "
        f"reliability (calibration_curve on the sets of roc.json): scikit-learn {sklearn.__version__}",
        "two_by_two": {name: two_by_two(table) for name, table in tables.items()},
        "n_by_n": [n_by_n(counts) for counts in matrices()],
        "reliability": {
            name: [reliability(scores, bins) for bins in (1, 5, 10)]
            for name, scores in sets.items()
            if "brier" in scores
        },
    }
    sections = (f" {json.dumps(key)}: {json.dumps(value)}" for key, value in result.items())
    (EXPECTED / "tables.json").write_text("{\n" + ",\n".join(sections).replace("NaN", '"NaN"') + "\n}\n")


if __name__ == "__main__":
    main()
