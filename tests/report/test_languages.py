"""Every language says everything, with the same numbers, on one page."""

import json
import os
import re
import shutil
import subprocess
import sys
from collections import Counter

import pytest
from samples import REGIONS, ROOT, factor_table, pdf_pages, prose, regions_report, troubled_table

import kddreport
from kddreport.core import fonts, languages
from kddreport.core.languages import SHIPPED, read_toml
from kddreport.report.catalogue import compiled
from kddreport.report.numbers import NumberStyle

TRANSLATIONS = [lang for lang in languages.available() if lang != "en"]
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


def values_by_key(lang):
    """The values that each sentence shows. Compiling one refuses any logic in it."""
    found = {}
    for path in (SHIPPED / lang).glob("*.toml"):
        if path.stem not in ("language", "cues"):
            for key, sentence in read_toml(path).items():
                compiled(sentence)
                shown = re.findall(r"{{ (?!terms\.)(\w+)(?:\|capital|\|joined.*?)? }}", sentence)
                found[f"{path.stem}.{key}"] = set(shown)
    return found


def decimals(document):
    """Every number with a decimal part, which no language spells out, in English style."""
    symbols = NumberStyle.of(languages.load(document.lang).locale).locale.number_symbols["latn"]
    group, mark = re.escape(symbols["group"]), re.escape(symbols["decimal"])
    text = " ".join(document.texts()).partition("[kddreport")
    text = text[0] + text[2].partition("]")[2]
    text = re.sub(r"\b(4\.[12](\.\d)?|A\.\d+) |kddreport.\d[.\d]+", "", text)
    found = re.findall(rf"(−?\d+(?:{group}\d{{3}})*){mark}(\d+)", text)
    return Counter(f"{re.sub(group, '', whole)}.{part}" for whole, part in found)


@pytest.mark.parametrize("lang", TRANSLATIONS)
def test_every_sentence_is_there_with_the_same_values_and_no_logic(lang):
    assert values_by_key(lang) == values_by_key("en")


def add_pseudo_language(folder):
    """English with German numbers, and a mark on every lead."""
    shutil.copytree(SHIPPED / "en", folder)
    settings = folder / "language.toml"
    settings.write_text(settings.read_text().replace("en_GB", "de").replace('"en"', '"qq"'))
    for path in folder / "reduction.toml", folder / "projection.toml":
        path.write_text(path.read_text("utf-8").replace('_lead = "', '_lead = "Qq '), "utf-8")


def test_a_course_can_add_a_language(tmp_path):
    add_pseudo_language(tmp_path / "qq")
    report = regions_report().with_options(templates=tmp_path, lang="qq")
    assert "Qq Route." in prose(report)
    assert "84,2" in prose(report)
    (page,) = report.save(tmp_path / "step4.html")
    assert '<html lang="qq">' in page.read_text("utf-8")


@pytest.mark.slow
def test_a_new_folder_is_a_language_that_builds_and_checks_in_every_format(tmp_path, pango):
    package = tmp_path / "kddreport"
    shutil.copytree(ROOT / "kddreport", package)
    shutil.copytree(SHIPPED, package / "templates")
    add_pseudo_language(package / "templates" / "qq")
    script = f"""
import json, kddreport
report = kddreport.build({str(REGIONS)!r}, "health_goal")
paths = [report.with_options(lang="qq").save(f"qq_{{end}}.{{end}}")[0]
         for end in ("pdf", "docx", "html", "md", "tex")] + report.save("en.html")
print(json.dumps([kddreport.check(path, data={str(REGIONS)!r}).to_dict() for path in paths]))
"""
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=tmp_path, env=environment)
    assert "Qq Route." in (tmp_path / "qq_md.md").read_text("utf-8")
    for grades in json.loads(printed):
        (marked,) = grades["submissions"]
        assert marked["percent"] == 100, marked
        assert {one["code"]: one["status"] for one in marked["criteria"]}["numbers"] == "met"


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


def test_an_unknown_language_is_refused():
    with pytest.raises(kddreport.InputError, match="ca, en, es, zh"):
        kddreport.build(REGIONS, "health_goal", lang="fr")


@pytest.mark.parametrize("lang", TRANSLATIONS)
def test_a_full_page_is_still_one_page(lang, tmp_path, pango):
    table = troubled_table(measures=20, classes=7, name_length=22)
    report = kddreport.build(table, next(name for name in table if name[:2] == "y "), lang=lang)
    assert not report.runs_over
    assert report.recipe.version in pdf_pages(report.save(tmp_path / "step4.pdf")[0])[0]
