"""Tables and small readers that many tests share."""

import functools
from pathlib import Path

import numpy as np
import pandas as pd
import pypdfium2

import kddreport

ROOT = Path(__file__).parents[1]
REGIONS = ROOT / "examples" / "regions.csv"
PENGUINS = ROOT / "examples" / "penguins.csv"
IRIS = ROOT / "examples" / "iris.csv"


@functools.cache
def regions_report():
    return kddreport.build(REGIONS, "health_goal")


def factor_table(rows=300, measures=6, classes=2, seed=0, labels=False):
    """Measures of two factors, and a target `y` cut from the first (0 classes: a number)."""
    rng = np.random.default_rng(seed)
    factors = rng.normal(size=(rows, 2))
    loadings = np.array([[1.5, 0.3], [1.2, -0.6], [0.2, 1.4]])[np.arange(measures) % 3]
    values = factors @ loadings.T + 0.6 * rng.normal(size=(rows, measures))
    table = pd.DataFrame(values * (1 + np.arange(measures) % 7)).add_prefix("x")
    if labels:
        table["size"] = pd.cut(factors[:, 0] + rng.normal(size=rows), 3, labels=list("sml")).astype(
            str
        )
        table["member"] = rng.choice(["no", "yes"], rows)
    signal = factors[:, 0] + 0.4 * rng.normal(size=rows)
    table["y"] = (
        [f"c{code}" for code in pd.qcut(signal, classes, labels=False)] if classes else signal
    )
    return table


def troubled_table(measures, classes, name_length):
    """Long names, many columns to drop, and as many findings as one table can have."""
    rng = np.random.default_rng(0)
    table = factor_table(rows=700, measures=measures, classes=classes, labels=True)
    table["x0"] = np.exp(table["x0"])
    table["x1"] = np.where(rng.random(700) < 0.05, 0, 90 + table["x1"].round(1))
    for at in range(12):
        table[f"noise {at}"] = np.where(rng.random(700) < 0.03, -999, rng.normal(size=700))
        table[f"constant {at}"] = 1.0
    table["copy"], table["row_id"] = table["x0"] * 2, np.arange(700)
    table.loc[:9, "y"] = None
    if classes:
        table["y"] = table["y"] + " with a label that goes on and on"
    table = table.iloc[[*range(700), *range(40)]]
    return table.rename(
        columns=lambda name: f"{name} {'Wide Measurement ' * 9}"[:name_length].strip()
    )


def prose(report):
    return "\n".join(report.document.texts()).replace("\xa0", " ")


def findings(report):
    return {finding["code"]: finding for finding in report.to_dict()["findings"]}


def pdf_pages(path):
    with pypdfium2.PdfDocument(path) as pdf:
        return [" ".join(page.get_textpage().get_text_range().split()) for page in pdf]


def whole(table, target="y", **options):
    """Train on every row, so that results can be checked by hand."""
    return kddreport.build(table, target, test=table, **options)


def all_scores(report):
    """The training rows on every axis."""
    fit = report.outcome.fit
    return fit.projector.transform(fit.matrix)
