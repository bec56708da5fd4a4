"""Every language says everything, with the same numbers, on one page."""

import re
from collections import Counter
from typing import get_args

import pytest
from jinja2 import nodes
from samples import REGIONS, factor_table, pdf_pages, regions_report, troubled_table

import kddreport
from kddreport.core import fonts
from kddreport.core.options import Language
from kddreport.core.templating import SHIPPED, environment
from kddreport.report.numbers import locale_of

TRANSLATIONS = [lang for lang in get_args(Language) if lang != "en"]
CONFIGURATIONS = [
    {"appendix": True, "tool_statement": True},
    {"route": "select", "scale": "none", "selector": "stepwise", "split": "plain"},
    {"route": "pca", "criterion": "parallel", "scale": "robust", "transform": "power"},
    {"method": "fa", "selector": "kbest", "sample": 150, "appendix": True},
    {"method": "svd", "selector": "tree", "encode": "onehot", "balance": "smote", "embed": "tsne"},
    {"segments": 3, "selector": "variance", "encode": "target", "polynomial": 2},
    {"segments": 4, "target": None, "components": 3, "transform": "log", "appendix": True},
    {"segments": 2, "target": None, "selector": "variance", "keep": 4, "appendix": True},
]


def macros(lang):
    """The arguments of each macro that is called from outside its file."""
    return {
        (path.name, macro.name): len(macro.args)
        for path in (SHIPPED / lang).glob("*.j2")
        for macro in environment().parse(path.read_text(encoding="utf-8")).find_all(nodes.Macro)
        if not macro.name.startswith("_")
    }


def decimals(document):
    """Every number with a decimal part, which no language spells out, in English style."""
    symbols = locale_of(document.lang).number_symbols["latn"]
    group, mark = re.escape(symbols["group"]), re.escape(symbols["decimal"])
    text = " ".join(document.texts()).partition("[kddreport")
    text = text[0] + text[2].partition("]")[2]
    text = re.sub(r"\b(4\.[12](\.\d)?|A\.\d+) |kddreport.\d[.\d]+", "", text)
    found = re.findall(rf"(−?\d+(?:{group}\d{{3}})*){mark}(\d+)", text)
    return Counter(f"{re.sub(group, '', whole)}.{part}" for whole, part in found)


@pytest.mark.parametrize("lang", TRANSLATIONS)
def test_no_sentence_is_missing(lang):
    assert macros(lang) == macros("en")


@pytest.mark.parametrize("classes", [3, 0])
@pytest.mark.parametrize("options", CONFIGURATIONS, ids=lambda options: "-".join(options))
def test_every_language_carries_the_same_numbers_and_has_its_glyphs(options, classes):
    table = factor_table(classes=classes, labels=True).assign(noise=factor_table(seed=1)["x0"])
    table.loc[::9, "x1"] = None
    options = {"target": "y", **options, **({} if classes else {"balance": None})}
    report = kddreport.build(table, **options)
    english = decimals(next(report.documents()))
    assert len(english) > 5
    for lang in TRANSLATIONS:
        translated = report.with_options(lang=lang)
        document = next(translated.documents())
        assert decimals(document) == english, lang
        assert not fonts.missing("".join(document.texts()))
        assert all(finding["remedy"] for finding in translated.to_dict()["findings"])


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("lang", TRANSLATIONS)
def test_the_worked_example_is_one_whole_page(lang, tmp_path, pango):
    report = regions_report().with_options(lang=lang)
    (text,) = pdf_pages(*report.save(tmp_path / "step4.pdf"))
    assert ("84.2" if lang == "zh" else "84,2") in text
    assert decimals(report.document) == decimals(regions_report().document)


def test_an_unknown_language_is_refused():
    with pytest.raises(kddreport.InputError, match="en, zh, es, ca"):
        kddreport.build(REGIONS, "health_goal", lang="fr")


@pytest.mark.parametrize("lang", TRANSLATIONS)
def test_a_full_page_is_still_one_page(lang, tmp_path, pango):
    table = troubled_table(measures=20, classes=7, name_length=22)
    report = kddreport.build(table, next(name for name in table if name[:2] == "y "), lang=lang)
    assert not report.runs_over
    assert len(pdf_pages(report.save(tmp_path / "step4.pdf")[0])) == 1
