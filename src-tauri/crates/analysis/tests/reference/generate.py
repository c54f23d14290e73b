"""Writes expected.json: seeded data, and what SciPy, statsmodels and pyfixest make of it.

pip install -r requirements.txt && python generate.py
"""

import json
import warnings
from itertools import permutations
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyfixest as pf
import statsmodels.api as sm
from scipy import stats
from scipy.special import expit
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

Case = dict[str, Any]
RANDOM = np.random.default_rng(7)
Z = stats.norm.ppf(0.975)
# Sizes of clusters: balanced, unbalanced, one that dwarfs the rest, and no repeats.
SHAPES = {
    "balanced": [3] * 8,
    "unbalanced": [1, 7, 2, 12, 1, 4, 3, 9, 2, 5, 1, 6],
    "lopsided": [40, 1, 1, 2, 1, 1],
    "two clusters": [5, 3],
    "no repeats": [1] * 15,
}


def jackknife_error(data: pd.DataFrame) -> float:
    """Of the weighted mean, from statsmodels' fits that each leave a cluster out."""

    def mean(part: pd.DataFrame) -> float:
        return float(sm.WLS(part.value.to_numpy(), np.ones(len(part)), part.weight).fit().params[0])

    shifts = np.array([mean(data[data.cluster != it]) - mean(data) for it in set(data.cluster)])
    return float(np.sqrt((len(shifts) - 1) / len(shifts) * (shifts**2).sum()))


def effective_size(data: pd.DataFrame, variance: float) -> float:
    def kish(weights: pd.Series) -> float:
        return float(weights.sum() ** 2 / (weights**2).sum())

    clusters = data.cluster.nunique()
    if clusters == len(data):
        return kish(data.weight)
    if variance < 1e-12:
        return kish(data.groupby("cluster").weight.sum())
    spread = (jackknife_error(data) * stats.t.ppf(0.975, clusters - 1) / Z) ** 2
    return min(kish(data.weight), variance / spread if spread else np.inf)


def described(name: str, data: pd.DataFrame) -> Case:
    mean = np.average(data.value, weights=data.weight)
    return {"name": name, **data.to_dict("list"), "mean": mean, "error": jackknife_error(data)}


def rate_case(name: str, data: pd.DataFrame) -> Case:
    case = described(name, data)
    size = effective_size(data, case["mean"] * (1 - case["mean"]))
    return {**case, "interval": proportion_confint(case["mean"] * size, size, method="wilson")}


def flip_p_value(data: pd.DataFrame) -> float:
    if data.cluster.is_unique and (data.weight == 1).all() and data.value.isin([-1, 0, 1]).all():
        return float(mcnemar([[0, sum(data.value > 0)], [sum(data.value < 0), 0]]).pvalue)
    sums = (data.value * data.weight).groupby(data.cluster).sum().to_numpy()
    test = stats.permutation_test((sums,), np.sum, permutation_type="samples", n_resamples=np.inf)
    return float(test.pvalue)


def difference_case(name: str, data: pd.DataFrame) -> Case:
    """No library has Agresti and Min's interval: it is Wald's, with 1/2 added to each cell."""
    case = described(name, data)
    up, down = (np.average(data.value == it, weights=data.weight) for it in (1, -1))
    size = effective_size(data, up + down - case["mean"] ** 2)
    b, c, n = up * size + 0.5, down * size + 0.5, size + 1
    interval = stats.norm.interval(0.95, (b - c) / n, np.sqrt(b + c - (b - c) ** 2 / n) / n)
    return {**case, "interval": np.clip(interval, -1, 1).tolist(), "p": flip_p_value(data)}


def mean_case(name: str, data: pd.DataFrame) -> Case:
    case = described(name, data)
    interval = stats.t.interval(0.95, data.cluster.nunique() - 1, case["mean"], case["error"])
    return {**case, "interval": interval, "p": flip_p_value(data)}


def sample_cases() -> Case:
    cases: Case = {"rates": [], "differences": [], "means": []}
    for shape, sizes in SHAPES.items():
        cluster = np.repeat(np.arange(len(sizes)), sizes)
        ease, count = RANDOM.normal(0, 1.5, len(sizes))[cluster], len(cluster)
        first, second = (RANDOM.binomial(1, expit(ease + shift)) for shift in (0, 1))
        weightings = {"": 1.0, ", weighted": RANDOM.choice([0.25, 0.5, 1.3], count)}
        for weighted, weight in weightings.items():
            name, data = shape + weighted, pd.DataFrame({"cluster": cluster, "weight": weight})
            for kind, value in {"": first, ", never": 0, ", always": 1}.items():
                cases["rates"].append(rate_case(name + kind, data.assign(value=value)))
            for kind, value in {"": second - first, ", alike": 0, ", all up": 1}.items():
                cases["differences"].append(difference_case(name + kind, data.assign(value=value)))
            times = (ease + RANDOM.normal(0.5, 1, count)).round(2)
            cases["means"].append(mean_case(name, data.assign(value=times)))
    return cases


def correction_cases() -> list[Case]:
    lists = [[0.03], [0.01, 0.01, 0.04, 1.0, 0.0], (RANDOM.random(25) ** 3).round(5).tolist()]
    methods = {"holm": "holm", "bh": "fdr_bh"}
    return [
        {"p": p, **{key: multipletests(p, method=it)[1].tolist() for key, it in methods.items()}}
        for p in lists
    ]


def repeat_cases() -> list[Case]:
    return [
        {
            "given": [successes, repeats, k],
            "any": stats.hypergeom.sf(0, repeats, successes, k),
            "all": stats.hypergeom.pmf(k, repeats, successes, k),
        }
        for successes, repeats in [(0, 5), (1, 5), (3, 5), (5, 5), (37, 200)]
        for k in (1, 2, 5)
    ]


def episodes(count: int, tasks: int) -> pd.DataFrame:
    """Unbalanced: some tasks are drawn far more often, some once, and some always succeed."""
    data = pd.DataFrame({"task": RANDOM.choice(tasks, count, p=RANDOM.dirichlet([1] * tasks))})
    data["agent"], data["site"] = RANDOM.integers(0, 7, count), data.task % 4
    data["dark"], data["steps"] = RANDOM.integers(0, 2, count), RANDOM.integers(1, 15, count)
    data["bright"] = 1 - data.dark
    odds = RANDOM.normal(0, 1.2, tasks)[data.task] + 0.2 * data.agent - data.dark - data.steps / 20
    return data.assign(y=RANDOM.binomial(1, expit(odds)))


def varying(data: pd.DataFrame, fixed: str) -> pd.DataFrame:
    """Without the groups whose outcome is constant. pyfixest drops only those that are all 0."""
    for name in filter(None, fixed.split("+")):
        kept = data[data.groupby(name).y.transform("nunique") > 1]
        if len(kept) < len(data):
            return varying(kept, fixed)
    return data


def fitted(data: pd.DataFrame, family: str, terms: str, fixed: str, clusters: str) -> Any:
    """pyfixest counts the levels of fixed effects in hash order, and tests their nesting in the
    formula's. Its degrees of freedom are right only when the two agree."""
    options = {"vcov": {"CRV1": clusters}, "demeaner": pf.MapDemeaner(fixef_tol=1e-12)}
    for order in permutations(fixed.split("+")):
        formula = f"y ~ {terms} | {'+'.join(order)}" if fixed else f"y ~ {terms}"
        if family == "linear":
            fit = pf.feols(formula, data, **options)
        else:
            fit = pf.feglm(formula, varying(data, fixed), family="logit", iwls_tol=1e-13, **options)
        if not fixed or f"({order[0]})" in fit._k_fe.index[0]:
            return fit
    raise AssertionError(f"no order of {fixed} is pyfixest's")


def model_case(data: pd.DataFrame, family: str, terms: str, fixed: str, clusters: str) -> Case:
    fit = fitted(data, family, terms, fixed, clusters)
    estimates, errors = fit.coef(), fit.se()
    # pyfixest takes a logistic model's statistics as normal, which few clusters do not bear out.
    law = stats.t(min(fit._data[it].nunique() for it in clusters.split("+")) - 1)
    coefficients = {
        term: [
            estimates[term],
            errors[term],
            *(estimates[term] + errors[term] * law.ppf([0.025, 0.975])),
            2 * law.sf(abs(estimates[term] / errors[term])),
        ]
        for term in estimates.index
    }
    if family == "linear":
        assert np.allclose([it[4] for it in coefficients.values()], fit.pvalue())
    lists = {"terms": terms, "fixed": fixed, "clusters": clusters}
    named = {key: text.split("+") if text else [] for key, text in lists.items()}
    return {"family": family, **named, "n": fit._N, "coefficients": coefficients}


def regression_cases() -> list[Case]:
    models = [
        ("dark+steps", "", "task"),
        ("dark", "task", "task"),
        ("dark+steps", "task+agent", "task"),
        ("dark", "agent", "task"),
        ("dark", "task", "site"),
        ("dark", "", "task+agent"),
        ("dark", "task+agent", "task+agent"),
        ("dark+bright+steps", "agent", "task"),
    ]
    return [
        {
            "data": data.to_dict("list"),
            "models": [
                model_case(data, family, *model)
                for family in ("linear", "logistic")
                for model in models
            ],
        }
        for data in (episodes(400, 40), episodes(120, 8))
    ]


def main() -> None:
    # They warn of the degenerate cases, which are meant.
    warnings.simplefilter("ignore")
    cases = {
        **sample_cases(),
        "corrections": correction_cases(),
        "repeats": repeat_cases(),
        "regressions": regression_cases(),
    }
    kinds = [
        f"{json.dumps(kind)}:[\n" + ",\n".join(map(compact, all_)) + "\n]"
        for kind, all_ in cases.items()
    ]
    Path(__file__).with_name("expected.json").write_text("{" + ",\n".join(kinds) + "}\n")


def compact(case: Case) -> str:
    return json.dumps(case, separators=(",", ":"), allow_nan=False)


if __name__ == "__main__":
    main()
