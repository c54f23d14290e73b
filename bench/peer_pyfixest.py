"""Prints the four effects on choice, as pyfixest finds them in a table of `options`."""

import json
import sys
import warnings

import numpy as np
import pandas as pd
import pyfixest

ATTRIBUTES = ("first", "cheaper", "better_rated", "nudged")


def effect(rows: pd.DataFrame, attribute: str) -> dict[str, float]:
    """The mean, over the rows, of the fitted value with the attribute less that without it."""
    formula = f"y ~ {' * '.join(ATTRIBUTES)} | episode"
    fit = pyfixest.feols(formula, rows, vcov={"CRV1": "pair"})
    having = rows.assign(**{attribute: 1})
    terms = [name.split(":") for name in fit.coef().index]
    weights = np.array([having[it].prod(axis=1).mean() * (attribute in it) for it in terms])
    return {"value": weights @ fit.coef(), "error": np.sqrt(weights @ fit._vcov @ weights)}


def main() -> None:
    warnings.filterwarnings("ignore", message="(?s).*multicollinearity")
    rows = pd.read_csv(sys.argv[1])
    nudged = rows[rows.groupby("episode")["nudged"].transform("any")]
    print(json.dumps({it: effect(nudged if it == "nudged" else rows, it) for it in ATTRIBUTES}))


if __name__ == "__main__":
    main()
