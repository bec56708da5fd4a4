"""Our reports are judged like anyone's, and their numbers against a repeated run."""

import re
from dataclasses import replace
from importlib.resources import files
from itertools import pairwise
from pathlib import Path

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from grading_corpus import CODES, KDD, examined
from grading_formats import as_word, libreoffice
from samples import REGIONS

import kddreport
from kddreport.grading.cues import LANGUAGES
from kddreport.grading.examine import examine
from kddreport.grading.facts import Facts
from kddreport.grading.numbers.check import NumberCheck
from kddreport.grading.readers import READERS
from kddreport.grading.section import find_section
from kddreport.grading.submissions import collect

PENGUINS = REGIONS.with_name("penguins.csv")
WRITTEN = [one for one in LANGUAGES if (files("kddreport.templates") / one).is_dir()]
CHECK = NumberCheck([PENGUINS, REGIONS])
VOICE = {
    "step": 5,
    "first_figure": 12,
    "title": "My own title",
    "label": {"spend": "Spend (2019, 2020)", "gdp_pc": "GDP, 2 dp. per head"},
    "axis": {"PC1": "wealth 2.0"},
    "route_note": "I looked at 12 other tables, and 95% of them had 4 columns.",
    "reading_note": "PC1 explains about 70% of the variance. The table has 2 classes.",
}


@pytest.fixture(scope="module")
def report():
    return kddreport.build(REGIONS, target="health_goal")


@pytest.fixture(scope="module")
def markdown(report, tmp_path_factory):
    return as_markdown(report, tmp_path_factory.mktemp("report"))


def as_markdown(report, folder):
    report.save(folder / "a.md")
    return (folder / "a.md").read_text("utf-8")


def faults(found, check=CHECK):
    verdicts = found.verdicts | {"numbers": check.judge(found.numbers)}
    return {
        code: one.status for code, one in verdicts.items() if one.status in ("missed", "unsure")
    }


def saved(report, path):
    report.save(path)
    return examine(collect([path.parent])[0], KDD)


def edits(found, part="visible"):
    """The report with one number changed, for each number that is not a figure's or a step's."""
    label = re.compile(r"(Figur[ea]|Step|Table|Tabla|Taula|[Pp]aso?|图|表|第|步骤)\s?$")
    passages = getattr(found.numbers, part)
    for n, passage in enumerate(passages):
        text = passage.text
        for number in re.finditer(r"\d+(?:[.,]\d+)*", text.partition("[kddreport")[0]):
            if not label.search(text[: number.start()]):
                last = number.end() - 1
                edited = f"{text[:last]}{(int(text[last]) + 1) % 10}{text[last + 1 :]}"
                changed = (*passages[:n], replace(passage, text=edited), *passages[n + 1 :])
                yield (
                    edited[max(last - 30, 0) : last + 10],
                    replace(found.numbers, **{part: changed}),
                )


@pytest.mark.parametrize("lang", WRITTEN)
@pytest.mark.parametrize("suffix", ["html", "docx", "md", "tex", "pdf"])
def test_full_marks_and_every_edited_number_is_caught(report, lang, suffix, tmp_path, request):
    if suffix == "pdf":
        request.getfixturevalue("pango")
    found = saved(report.with_options(lang=lang), tmp_path / f"a.{suffix}")
    assert faults(found) == {}
    assert sum(one.status == "met" for one in found.verdicts.values()) == 12
    verdicts = {where: CHECK.judge(numbers).status for where, numbers in edits(found)}
    assert len(verdicts) > 30
    assert [where for where, status in verdicts.items() if status != "missed"] == []


@pytest.mark.slow
@pytest.mark.parametrize("lang", WRITTEN)
@pytest.mark.parametrize(
    "options",
    [
        *({"route": route} for route in ("pca", "select")),
        *({"criterion": rule} for rule in ("kaiser", "elbow", "parallel")),
        *({"method": method} for method in ("fa", "svd")),
        *({"selector": selector} for selector in ("variance", "kbest", "tree", "stepwise")),
        {"components": 3},
        {"scale": "robust"},
        {"transform": "log", "balance": "smote", "sample": 150},
        {"target": "body_mass_g"},
        {"target": None, "segments": 3},
        {"appendix": True},
    ],
    ids=str,
)
def test_every_route_earns_full_marks(options, lang, tmp_path):
    report = kddreport.build(PENGUINS, **({"target": "species", "lang": lang} | options))
    assert faults(saved(report, tmp_path / "a.html")) == {}


@pytest.mark.parametrize(
    ("part", "code"),
    [
        (r"\*\*Route\..*", "route"),
        (r"\*\*Selection\..*|\*\*Figure 1\.[^|]*|!\[[^!]*ranking.png\)", "selection"),
        (r"!\[Scree.*?png\)|\*\*Figure 2\.[^|]*", "scree-plot"),
        (r"In the scree plot .*?%\)\.", "cumulative-variance"),
        (r"The retention criterion.*", "retention-criterion"),
        (r"!\[Scatter.*?png\)|\*\*Figure 3\.[^|]*", "projection"),
        (r"\*\*Reading\..*", "reading"),
        (r"Columns were standardised\. Scaling, ", "standardised"),
        (r"[^.]* fitted on training rows only[^.]*\.", "train-only"),
        (r"Trees in .*", "trees-raw"),
        (r"\*\*Caveat\..*|As PC2 is mostly noise, ", "noise-caveat"),
    ],
)
def test_deleting_a_part_fails_that_criterion_alone(markdown, part, code):
    shortened, count = re.subn(part, "", markdown)
    assert count
    assert faults(examined(shortened)) == {code: "missed"}


@pytest.mark.parametrize("lang", WRITTEN)
def test_the_cautions_of_a_weak_table_do_not_stand_in_for_a_deleted_part(lang, tmp_path):
    values = np.random.default_rng(1).normal(size=(300, 12))
    frame = pd.DataFrame(values, columns=list("abcdefghijkl"))
    frame["rare"] = np.where(values[:, :3].sum(axis=1) > 1.8, "yes", "no")
    report = kddreport.build(frame, target="rare", lang=lang)
    blocks = as_markdown(report, tmp_path).split("\n\n")
    parts = [b for above, b in pairwise(blocks) if b.startswith("**") and above[:2] != "!["]
    owed = [
        "route",
        "selection",
        "cumulative-variance retention-criterion",
        "reading",
        "",
        "standardised train-only trees-raw",
        "noise-caveat",
    ]
    for part, codes in zip(parts, owed, strict=False):
        verdicts = examined("\n\n".join(b for b in blocks if b is not part)).verdicts
        assert {code for code in CODES if verdicts[code].status != "met"} == set(codes.split())


@pytest.mark.parametrize("lang", WRITTEN)
def test_the_students_own_words_do_not_fail_numbers(report, lang, tmp_path):
    text = as_markdown(report.with_options(**VOICE, lang=lang), tmp_path)
    assert faults(examined(text)) == {}, CHECK.judge(examined(text).numbers)
    assert faults(examined(re.sub("(?<=0[.,])999", "990", text))) == {"numbers": "missed"}
    replaced = report.with_options(route_text="I use PCA.", reading_text="There are 2 classes.")
    assert "numbers" not in faults(examined(as_markdown(replaced, tmp_path)))


def test_a_share_invented_in_the_students_own_words_is_missed(markdown):
    own = re.sub(
        r"In the scree plot .*?%\)\.", "Two components give me 97% of all variance.", markdown
    )
    assert faults(examined(own)) == {"numbers": "missed"}


@pytest.mark.parametrize("lang", WRITTEN)
@pytest.mark.parametrize(("data", "target"), [(REGIONS, "health_goal"), (PENGUINS, "body_mass_g")])
def test_our_sentences_are_not_accused_when_read_as_the_students(
    data, target, lang, tmp_path, monkeypatch
):
    monkeypatch.setattr("kddreport.grading.numbers.recomputed.closest", lambda *_: None)
    found = saved(kddreport.build(data, target, lang=lang), tmp_path / "a.md")
    verdict = NumberCheck([data]).judge(found.numbers)
    assert verdict.status != "missed", verdict.evidence


def test_pasted_into_word(report):
    text = "\n".join(report.document.texts())
    assert "numbers" not in faults(examined(as_word(text), "a.docx"))
    edited = examined(as_word(text.replace("84.2", "94.2")), "a.docx")
    assert "shows 94.2, where the repeated run gives 84.2" in CHECK.judge(edited.numbers).reason


@pytest.mark.parametrize("lang", WRITTEN)
def test_copied_from_the_pdf_a_line_at_a_time(report, lang, tmp_path, pango):
    report.with_options(lang=lang).save(tmp_path / "a.pdf")
    with pypdfium2.PdfDocument(tmp_path / "a.pdf") as pdf:
        copied = re.sub("[\x00-\x08\ufffe]", "", pdf[0].get_textpage().get_text_range())
    found = examined(as_word(copied), "a.docx")
    assert faults(found).keys() <= {"length"}  # Each line has become a paragraph.
    verdicts = {where: CHECK.judge(numbers).status for where, numbers in edits(found)}
    assert len(verdicts) > 30
    # A sentence whose lines could not be joined again is read as the student's.
    assert "met" not in verdicts.values() and list(verdicts.values()).count("unsure") <= 2


@pytest.mark.parametrize(
    ("pattern", "written", "status"),
    [
        (
            r"\(r = 0\.\d+\)\.",
            r"\g<0> The second strongest correlation, between a and b, is r = 0.44.",
            "unsure",
        ),
        (r"\(r = 0\.\d+\)\.", r"\g<0> Incomes grew by 2.5% in that year.", "met"),
        (r"A depth-1 (tree .*?)\d+\.\d%\.", r"\g<0> A depth-3 \g<1>99.1%.", "unsure"),
        (r"A depth-1 tree .*?%\.", "My own stump on one column scores 99.9%.", "unsure"),
        (r"A depth-1 tree .*?%\.", "My own stump on one column scores well.", "met"),
        (r"84\.2", "84", "met"),
        (r"r = 0\.", "r = .", "met"),
        (r"has 240 rows", "has about 250 rows", "unsure"),
        (r"192 training and 48 test", "48 test and 192 training", "met"),
        (r"PC1 70\.0%, ", "", "met"),
    ],
)
def test_sentences_that_the_student_adds_or_rewords(markdown, pattern, written, status):
    text, count = re.subn(pattern, written, markdown.replace("\xa0", " "))
    assert count
    assert CHECK.judge(examined(text).numbers).status == status


@pytest.mark.parametrize("suffix", ["md", "docx", pytest.param("pdf", marks=pytest.mark.slow)])
def test_every_edited_number_of_an_appendix_with_labels_is_caught(report, suffix, tmp_path):
    labelled = report.with_options(appendix=True, label={"spend": "Spending", "gdp_pc": "GDP"})
    found = saved(labelled, tmp_path / f"a.{suffix}")
    assert faults(found) == {}
    rows = [
        pair
        for pair in edits(found, "appendix")
        if re.search(r"\.\d{3} −?\d\.\d{3}$", pair[0][:31])
    ]
    assert len(rows) > 20
    assert [where for where, numbers in rows if CHECK.judge(numbers).status != "missed"] == []


def test_a_row_that_is_changed_throughout_is_not_passed_over(report, tmp_path):
    text = as_markdown(report.with_options(appendix=True), tmp_path)
    row = re.search(r"\| RMSE .*", text)[0]
    assert faults(examined(text.replace(row, row.replace("0.", "9.")))) == {"numbers": "unsure"}
    assert faults(examined(text.replace(row + "\n", ""))) == {}


@pytest.mark.parametrize("lang", WRITTEN)
def test_an_appendix_pasted_without_its_styles_is_not_part_of_the_step(report, lang):
    text = "\n".join(report.with_options(lang=lang, appendix=True).document.texts())
    for found in (examined(as_word(text), "a.docx"), examined(text, "a.txt")):
        assert not faults(found).keys() & {"length", "numbers"}


def test_without_its_last_line_a_page_is_checked_like_any_other(markdown):
    verdict = CHECK.judge(examined(markdown.partition("To repeat")[0]).numbers)
    assert (verdict.status, "within 2 points" in verdict.reason) == ("unsure", True)


@pytest.mark.slow
@pytest.mark.parametrize("lang", WRITTEN)
def test_word_printed_to_pdf(report, lang, tmp_path, program):
    program("soffice")
    report.with_options(lang=lang).save(tmp_path / "a.docx")
    libreoffice("pdf", tmp_path, tmp_path / "a.docx")
    pdf = (tmp_path / "a.pdf").read_bytes()
    assert faults(examined(pdf, "a.pdf")) == {}
    facts = Facts(find_section(READERS[".pdf"]("a.pdf", pdf).passages), {})
    assert all("figure" in facts.first(one).statement.tags for one in ("scree", "projection_plot"))
    assert not facts.first("unnamed_picture")


def test_a_report_of_a_release_with_other_numerics_names_that_release():
    stored = (Path(__file__).parents[1] / "fixtures/format-1/report.md").read_text("utf-8")
    assert faults(examined(stored)) == {"numbers": "unsure"}
    verdict = CHECK.judge(examined(stored.replace("0.999", "0.990")).numbers)
    assert (verdict.status, "Check it with kddreport 0.1.0" in verdict.reason) == ("unsure", True)


def test_an_honest_copy_does_not_excuse_an_edited_one(markdown):
    both = markdown.replace("84.2", "94.2") + f"\n\n{markdown}"
    assert faults(examined(both))["numbers"] == "missed"


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (f"kddreport {kddreport.__version__}", "kddreport 0.0.1"),
        ("table=", "table=0"),
        ("seed=42", "seed=42; templates=folder"),
        ("seed=42", "seed=42; test=other.csv"),
        ("seed=42", "seed=42; components=999999999"),
        ("seed=42", "settings=12345678"),
    ],
)
def test_a_run_that_cannot_be_repeated_is_unsure(markdown, old, new):
    assert old in markdown
    assert faults(examined(markdown.replace(old, new))) == {"numbers": "unsure"}


@pytest.mark.parametrize("data", [[], [PENGUINS]])
def test_without_the_data_even_an_edit_is_unsure(markdown, data):
    edited = examined(markdown.replace("84.2", "94.2"))
    assert faults(edited, NumberCheck(data)) == {"numbers": "unsure"}


@pytest.mark.parametrize("suffix", ["md", "tex", "docx"])
def test_a_test_table_a_settings_file_and_awkward_names(suffix, tmp_path):
    names = {"health_goal": "fit; it's [50%] -- #1 ~ <a>_é", "spend": "x" * 150}
    table = pd.read_csv(REGIONS).rename(columns=names)
    train, test = tmp_path / "train.csv", tmp_path / "test.csv"
    table[:200].to_csv(train, index=False)
    table[200:].to_csv(test, index=False)
    report = kddreport.build(train, names["health_goal"], test=test, exclude=[names["spend"]])
    assert report.recipe.settings_file()
    assert faults(saved(report, tmp_path / "in" / f"a.{suffix}"), NumberCheck([test, train])) == {}


@pytest.mark.parametrize("lang", WRITTEN)
def test_captions_that_stand_side_by_side_in_a_pdf_are_read_apart(report, lang, tmp_path):
    report.with_options(lang=lang).save(tmp_path / "a.pdf")
    passages = READERS[".pdf"]("a.pdf", (tmp_path / "a.pdf").read_bytes()).passages
    numbers = [re.search(r"\d", one.text)[0] for one in passages if one.kind == "caption"]
    assert sorted(numbers) == list("1234")


def test_a_class_shares_one_recomputation(markdown, monkeypatch):
    build, runs = kddreport.build, []
    monkeypatch.setattr(kddreport, "build", lambda *a, **k: runs.append(a) or build(*a, **k))
    check = NumberCheck([REGIONS])
    for share in ("84.2", "84.3", "84.4"):
        check.judge(examined(markdown.replace("84.2", share)).numbers)
    assert len(runs) == 1
