"""A method is one module: nothing else needs to know of it."""

import importlib
import sys

import numpy as np
import pytest
from samples import all_scores, factor_table, prose

import kddreport

CUBE_ROOT = """
import numpy as np

from kddreport.steps.transform import Transform


class CubeRoot(Transform):
    title = "∛"

    def fit(self, values, options):
        return {0: (float(values[:, 0].mean()),)}

    def apply(self, column, *parameters):
        return np.cbrt(column - parameters[0])


STEP = CubeRoot()
"""
WHITENED = """
import numpy as np

from kddreport.steps.method import Axes, Decomposition


class Whitened(Decomposition):
    title = "WPCA"
    axis = "W"

    def axes(self, spectrum, wanted, options):
        return Axes(wanted, spectrum.weights / np.sqrt(spectrum.eigenvalues)[:, None])


STEP = Whitened()
"""


@pytest.fixture
def add_method(tmp_path):
    added = []

    def add(option, source):
        package, folder = importlib.import_module(f"kddreport.steps.{option}"), tmp_path / option
        folder.mkdir()
        (folder / "toy.py").write_text(source, encoding="utf-8")
        package.__path__.append(str(folder))
        added.append(package)

    yield add
    for package in added:
        package.__path__.pop()
        sys.modules.pop(f"{package.__name__}.toy", None)


def test_a_new_transform_is_fitted_saved_and_applied(add_method, tmp_path):
    add_method("transform", CUBE_ROOT)
    table = factor_table()
    report = kddreport.build(table, "y", test=table, transform="toy", export=tmp_path / "out")
    assert report.outcome.fit.matrix[:, 0] == pytest.approx(
        np.cbrt(table["x0"] - table["x0"].mean())
    )
    scores = kddreport.load_model(tmp_path / "out" / "model.json").apply(table)
    assert scores["PC1"].to_numpy() == pytest.approx(all_scores(report)[:, 0])
    assert "∛" in prose(report)
    assert "transform=toy" in prose(report)


@pytest.mark.parametrize("lang", ["en", "zh", "es", "ca"])
def test_a_new_decomposition_gets_a_page_in_its_own_terms(add_method, lang):
    add_method("method", WHITENED)
    report = kddreport.build(factor_table(), "y", method="toy", lang=lang, appendix=lang == "en")
    assert all_scores(report).std(axis=0) == pytest.approx(1)
    text = prose(report)
    assert "WPCA" in text
    assert "W1" in text
    assert "PC1" not in text
