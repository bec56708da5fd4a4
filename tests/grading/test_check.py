import csv
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import psutil
import pytest
from grading_formats import libreoffice
from samples import REGIONS, regions_report

import kddreport
from kddreport.cli.check import check
from kddreport.core.worker import Worker
from kddreport.errors import InputError
from kddreport.grading import marking
from kddreport.grading.marking import mark_class
from kddreport.grading.outputs import render
from kddreport.grading.overrides import read_overrides
from kddreport.grading.rubric import read_rubric
from kddreport.grading.submissions import Submission, Upload

CLASS = sorted(path for path in (REGIONS.parent / "class").iterdir() if path.name != "README.md")
LOG = "## 4.2 Project the data\nWe took the log of income."
RUBRIC = read_rubric(None)


def statuses(folder):
    submissions = json.loads((folder / "grades.json").read_text("utf-8"))["submissions"]
    return {s["name"]: {c["code"]: c["status"] for c in s["criteria"]} for s in submissions}


def outputs(**reports):
    given = [Submission(name, (Upload("a.md", text.encode()),)) for name, text in reports.items()]
    files = render(list(mark_class(given, RUBRIC, {})), RUBRIC, list(reports))
    return {Path(name): content for name, content in files.items()}


@pytest.fixture(scope="module")
def marked(tmp_path_factory):
    check(CLASS, folder := tmp_path_factory.mktemp("grades"), data=[REGIONS])
    return folder


def test_the_example_class(marked):
    faults = {
        name: {code: status for code, status in found.items() if status in ("missed", "unsure")}
        for name, found in statuses(marked).items()
    }
    assert faults == {
        "student-01.md": {},
        "student-02.md": {"projection": "missed", "train-only": "missed"},
        "student-03": {
            "train-only": "missed",
            "trees-raw": "missed",
            "noise-caveat": "missed",
            "no-leakage": "missed",
        },
        "student-04.tex": {"scree-plot": "missed", "numbers": "missed", "trees-raw": "missed"},
        "student-05.html": {"scree-plot": "unsure", "noise-caveat": "missed"},
    }


def test_the_outputs_agree(marked):
    with (marked / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
        rows = {row["name"]: row for row in csv.DictReader(table)}
    second = rows["student-02.md"]
    assert (second["earned"], second["possible"], second["percent"]) == ("5", "8", "62.5")
    results = json.loads((marked / "gradescope/student-02-md/results.json").read_text("utf-8"))
    assert results["score"] == 0.625 * 20
    assert [test.get("status") for test in results["tests"]].count("failed") == 2
    page = (marked / "class.html").read_text("utf-8")
    assert "unofficial" in page and "&#34;student-05.html&#34;.&#34;scree-plot&#34;" in page


def test_the_queue_asks_once_for_the_missing_table():
    shares = (
        "## 4.1 Reduce the data\nWith PCA, the first two components explain {}% of the variance."
    )
    page = outputs(one=shares.format(61), two=shares.format(72))[Path("class.html")].decode()
    queue = page[page.index('id="queue"') : page.index('id="submissions"')]
    assert queue.count("Give --data") == 1 and "2 submissions" in queue


def test_feedback_shows_nothing_of_the_others(marked):
    page = (marked / "feedback/student-02-md.html").read_text("utf-8")
    assert page.count("student-0") == page.count("student-02") > 0


def test_overrides_and_the_rubric_are_respected_and_kept(tmp_path):
    check(CLASS[1:2], tmp_path)
    assert (tmp_path / "results.json").exists()
    files = {
        tmp_path / "overrides.toml": '"student-02.md".style = { status = "met", note = "Clear." }',
        tmp_path
        / "rubric.toml": "[criteria]\nprojection.points = 1\nstyle = {points=3, manual=true}",
    }
    for path, text in files.items():
        path.write_text(text)
    check(CLASS[1:2], tmp_path)
    assert statuses(tmp_path) == {"student-02.md": {"projection": "missed", "style": "met"}}
    assert json.loads((tmp_path / "results.json").read_text("utf-8"))["score"] == 3
    assert {path: path.read_text() for path in files} == files


def test_partial_points_and_a_comment_reach_every_output(tmp_path):
    (tmp_path / "overrides.toml").write_text(
        '["student-02.md"]\nprojection = 1.5\ntrain-only = {points = 1}\ncomment = "Be <brief>."'
    )
    (record,) = kddreport.check(CLASS[1], output=tmp_path).to_dict()["submissions"]
    marks = {one["code"]: (one["status"], one["earned"]) for one in record["criteria"]}
    assert (marks["projection"], marks["train-only"]) == (("missed", 1.5), ("met", 1))
    assert record["possible"] - record["earned"] == 0.5
    read = {path.name: path.read_text("utf-8") for path in tmp_path.rglob("*.*")}
    assert '"partial: 1.5"' in read["grades.csv"] and "1.5 / 2" in read["student-02-md.html"]
    assert '"score": 1.5' in read["results.json"] and ">1.5<" in read["class.html"]
    shown = {name for name, text in read.items() if re.search("Be (<|&lt;)brief", text)}
    assert shown >= {
        "grades.csv",
        "grades.json",
        "results.json",
        "class.html",
        "student-02-md.html",
    }


def test_a_criterion_may_be_called_comment(tmp_path):
    (tmp_path / "r.toml").write_text("[criteria.comment]\npoints = 1\nmanual = true")
    (tmp_path / "o.toml").write_text('a.comment = "met"')
    decided = read_overrides(tmp_path / "o.toml", read_rubric(tmp_path / "r.toml"))["a"]
    assert (decided.overrides["comment"].status, decided.comment) == ("met", "")


def test_gradescope_neither_passes_an_undecided_criterion_nor_shows_it_at_once():
    shares = (
        "## 4.1 Reduce the data\nWith PCA, the first two components explain 61% of the variance."
    )
    results = json.loads(outputs(a=shares)[Path("results.json")])
    waiting = [test for test in results["tests"] if test["output"].startswith("[unsure]")]
    assert {(test["status"], test["score"] < test["max_score"]) for test in waiting} == {
        ("failed", True)
    }
    assert results["visibility"] == "after_published"


def test_the_library_takes_a_frame_writes_nothing_and_shows_itself(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    frame = pd.read_csv(REGIONS)
    kddreport.build(frame, "health_goal").save("a.html")
    grades = kddreport.check("a.html", data=frame)
    assert (grades.submissions[0].percent, grades.submissions[0].having("unsure")) == (100, [])
    assert "Feedback: a.html" in grades._repr_html_() and len(list(tmp_path.iterdir())) == 1
    grades.save("g")
    assert grades.to_dict() == json.loads(Path("g/grades.json").read_text("utf-8"))


@pytest.mark.slow
def test_a_repeat_line_that_asks_too_much_costs_only_its_own_numbers(tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(3000, 12))).add_prefix("v")
    frame["y"] = frame["v0"] > 0.2 * frame["v1"]
    kddreport.build(frame, "y").save(tmp_path / "c.md")
    greedy = "seed=42; polynomial=3; method=fa; components=400"
    for name in ("a.md", "b.md"):
        (tmp_path / name).write_text(
            (tmp_path / "c.md").read_text("utf-8").replace("seed=42", greedy), "utf-8"
        )
    before = psutil.Process().children(recursive=True)
    grades = kddreport.check(sorted(tmp_path.glob("*.md")), frame).submissions
    # Whether the greedy run ends in time depends on the machine. If it does, its numbers differ.
    assert [one.found["numbers"].status == "met" for one in grades] == [False, False, True]
    assert psutil.Process().children(recursive=True) == before


def test_numbers_that_take_too_long_are_given_up_and_the_rest_is_marked(tmp_path, monkeypatch):
    def hurried(work, seconds, megabytes):
        return Worker(work, seconds if work is marking.examine else 0.01, megabytes)

    monkeypatch.setattr(marking, "Worker", hurried)
    regions_report().save(tmp_path / "a.md")
    (grade,) = kddreport.check(tmp_path / "a.md", REGIONS).submissions
    assert (grade.found["numbers"].status, grade.percent) == ("unsure", 100)
    assert "given up" in grade.found["numbers"].reason


def test_one_override_does_not_give_an_unread_submission_full_marks(tmp_path):
    (tmp_path / "a.pdf").write_text("damaged")
    (tmp_path / "overrides.toml").write_text('"a.pdf".route = "met"')
    check([tmp_path / "a.pdf"], tmp_path)
    grades = json.loads((tmp_path / "grades.json").read_text("utf-8"))
    assert grades["submissions"][0]["percent"] is None


def test_a_script_does_not_stand_in_for_a_report_that_cannot_be_read():
    files = (Upload("a.pdf", b"damaged"), Upload("a.py", b"import pandas as pd\nx = 1"))
    (grade,) = mark_class([Submission("a", files)], RUBRIC, {})
    assert (grade.percent, grade.points("met")) == (None, 0)
    assert "a.pdf cannot be read" in grade.error


def test_there_is_no_mark_while_most_points_are_undecided():
    files = outputs(a="## 4.1 Reduce the data\n![](one.png)\n## 4.2 Project the data\n![](two.png)")
    assert json.loads(files[Path("grades.json")])["submissions"][0]["percent"] is None
    results = json.loads(files[Path("results.json")])
    assert results["score"] <= 1 and "not final" in results["output"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[criteria.scree]\npoints = 1", "Did you mean 'scree-plot'"),
        ("[criteria.route]\npoints = -1", "0 or more"),
        ("[criteria.route]\ntitle = 'x'", "lacks 'points'"),
        ("[criteria]", "no criteria"),
        ("criteria = ", "Cannot read"),
    ],
)
def test_a_faulty_rubric(tmp_path, text, message):
    (tmp_path / "r.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_rubric(tmp_path / "r.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('a.route = "yes"', "Use: met"),
        ('a.pdf.route = "met"', "in quotes"),
        ("a = 1", "the form"),
        ("a.route = 3", "the rubric has 2"),
        ("a.route = -1", "0 or more"),
        ("a.route = true", "0 or more"),
        ("a.route = {status = 'unsure', points = 1}", "Remove one"),
        ("a.route = {note = 'x'}", "lacks 'status'"),
        ("a.coment = 'x'", "'comment'"),
        ("a.comment = []", "text in quotes"),
    ],
)
def test_faulty_overrides(tmp_path, text, message):
    (tmp_path / "o.toml").write_text(text)
    with pytest.raises(InputError, match=message):
        read_overrides(tmp_path / "o.toml", RUBRIC)


def test_students_text_stays_text():
    files = outputs(**{"=1+1<b>": LOG + " &lt;script&gt; is a log.", "../../x": LOG, "X": LOG})
    assert {path.name for path in files if path.parts[0] == "feedback"} == {
        "1-1-b.html",
        "x.html",
        "X-2.html",
    }
    assert b'"\'=1+1<b>"' in files[Path("grades.csv")]
    assert not any(b"1<b>" in data for path, data in files.items() if path.suffix == ".html")


@pytest.mark.slow
def test_a_spreadsheet_runs_no_name_as_a_formula(tmp_path, program):
    program("soffice")
    (tmp_path / "grades.csv").write_bytes(outputs(**{"=1+1": LOG, "学生": LOG})[Path("grades.csv")])
    # Without its dialogue, LibreOffice must be told that the file is UTF-8.
    libreoffice("xlsx", tmp_path, "--infilter=CSV:44,34,76", tmp_path / "grades.csv")
    _, first, second = openpyxl.load_workbook(tmp_path / "grades.xlsx").active.rows
    assert (first[0].data_type, first[1].data_type, second[0].value) == ("s", "n", "学生")


@pytest.mark.slow
@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs a file that blocks its reader")
def test_a_submission_that_hangs_or_is_damaged_does_not_stop_the_rest(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    holders = {"a.md": tmp_path / "pipe", "b.pdf": b"junk", "c.md": LOG.encode()}
    given = [Submission(name, (Upload(name, holder),)) for name, holder in holders.items()]
    hung, damaged, sound = mark_class(given, RUBRIC, {}, seconds=4)
    assert "more than 4 seconds" in hung.error and "damaged" in damaged.error
    assert (hung.percent, damaged.percent, sound.error) == (None, None, None)


def test_without_data_no_numerical_library_is_loaded(tmp_path):
    code = f"""import sys, pathlib, kddreport.cli.check as command
command.check([pathlib.Path({str(CLASS[0])!r})], pathlib.Path({str(tmp_path)!r}))
sys.exit(bool({{"pandas", "sklearn", "matplotlib"}} & sys.modules.keys()))"""
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
