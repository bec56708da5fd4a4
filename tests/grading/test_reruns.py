"""A second run into the same folder loses nothing."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import kddreport

LOG = "## 4.2 Project the data\nWe took the log of income."
STORED = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture
def check(tmp_path):
    def run(*names, text=LOG, **options):
        for name in names:
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        return kddreport.check([tmp_path / one for one in names], output=tmp_path / "g", **options)

    return run


def column(folder, title):
    with (folder / "g" / "grades.csv").open(encoding="utf-8-sig", newline="") as table:
        return {row["name"]: row[title] for row in csv.DictReader(table)}


def test_a_rerun_updates_those_it_is_given_and_keeps_the_rest(check, tmp_path):
    (tmp_path / "mine.toml").write_text('"Li Wei.md".route = 1\n"Li Wei.md".comment = "Good."')
    first = check("Li Wei.md", "b.md", overrides=tmp_path / "mine.toml").to_dict()
    page = (tmp_path / "g/feedback/Li-Wei-md.html").read_bytes()
    check("Li-Wei.md")
    last = check("b.md", text="## 4.2 Project the data\nThe table is ready for the next step.")
    assert column(tmp_path, "projection") == {
        "Li Wei.md": "met",
        "b.md": "missed",
        "Li-Wei.md": "met",
    }
    assert last.to_dict()["submissions"][0] == first["submissions"][0]
    assert (tmp_path / "g/feedback/Li-Wei-md.html").read_bytes() == page
    assert "Li-Wei.md" in (tmp_path / "g/feedback/Li-Wei-md-2.html").read_text("utf-8")
    assert (tmp_path / "g/results.json").read_bytes() == (
        tmp_path / "g/gradescope/b-md/results.json"
    ).read_bytes()
    assert not list((tmp_path / "g").rglob("*yours*"))


def test_two_files_of_one_name_stay_two_students(check, tmp_path):
    assert check("a/r.md").marked == ("r.md",)
    assert check("b/r.md").marked == ("b/r.md",)
    assert check("b/r.md", "a/r.md").marked == ("b/r.md", "r.md")
    shutil.rmtree(tmp_path / "a")
    assert [one.name for one in check("moved/r.md").submissions] == ["r.md", "b/r.md"]


def test_a_forgotten_rubric_does_not_change_the_others_marks(check, tmp_path):
    (tmp_path / "mine.toml").write_text("[criteria.projection]\npoints = 5")
    check("a.md", rubric=tmp_path / "mine.toml")
    with pytest.raises(kddreport.InputError, match="another rubric"):
        check("b.md")
    assert column(tmp_path, "earned") == {"a.md": "5"}


def test_a_late_student_joins_the_gradebook_that_was_filled(check, tmp_path):
    header = "Student,ID,Section,Essay (7),Step 4 (12)\nPoints Possible,,,5,10\n"
    (book := tmp_path / "export.csv").write_text(f"{header}A,101,S,4,\nB,102,S,3,\n")
    check("a_101_9001_r.md", gradebook=book, assignment="Step 4")
    book.unlink()
    a, b = (f"{one.percent / 10:.2f}" for one in check("b_LATE_102_9002_r.md").submissions)
    filled = (tmp_path / "g/gradebook.csv").read_text("utf-8-sig")
    assert filled == f"{header}A,101,S,4,{a}\nB,102,S,3,{b}\n"
    assert not list((tmp_path / "g").rglob("*yours*"))


def test_files_that_it_did_not_write_are_kept(check, tmp_path):
    (tmp_path / "g").mkdir()
    mine = {"grades.csv": "name,mark", "results.json": "{}", "grades.json": '{"format": 1}'}
    for name, text in mine.items():
        (tmp_path / "g" / name).write_text(text)
    check("a.md")
    copies = (tmp_path / "g").glob("*.yours-1.*")
    assert {path.name.replace(".yours-1", ""): path.read_text() for path in copies} == mine


def test_stored_grades_and_overrides_open_whole(check, tmp_path):
    (tmp_path / "g").mkdir()
    for name in ("grades.json", "overrides.toml"):
        shutil.copy(STORED / name, tmp_path / "g")
    (then,) = json.loads((STORED / "grades.json").read_text("utf-8"))["submissions"]
    now = check("late.md").to_dict()["submissions"][0]
    for old, new in zip(then.pop("criteria"), now.pop("criteria"), strict=True):
        assert old.items() <= new.items()
    assert then.items() <= now.items()
