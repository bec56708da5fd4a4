"""Marks and feedback on their way back to Canvas and Moodle."""

# ruff: noqa: E501

import csv
import io
import json
import zipfile
from dataclasses import replace

import docx
import pypdfium2
import pytest

from kddreport import InputError
from kddreport.grading.gradebook import Gradebook
from kddreport.grading.marking import Grade
from kddreport.grading.outputs import render
from kddreport.grading.overrides import Decisions, Override
from kddreport.grading.rubric import read_rubric
from kddreport.grading.submissions import collect
from kddreport.grading.verdict import Verdict

CANVAS = """Student,ID,SIS User ID,Section,Essay (7),Step 4 (12),Current Score
,,,,,Manual Posting,
    Points Possible,,,,10.00,"1,500.00",(read only)
"Student, A",101,007,S1,9.00,,90
"Student, B",102,008,S1,8.00,3.00,80
"Student, C",103,009,S1,,EX,
"""
MOODLE = """Identifier,Full name,Email address,Status,Grade,Maximum Grade,Grade can be changed,\
Last modified (submission),Last modified (grade),Feedback comments
Participant 11,Student A,a@example.org,Submitted,20.00,20.00,Yes,-,-,
Participant 111,学生乙,b@example.org,Submitted,20.00,20.00,Yes,-,-,Earlier
"""
TEAMS = """Identificador;Nombre completo;Estado;Grupo;Calificación;Calificación máxima;Última
Participante7;A;Enviado;Equipo: 2;;10,00;-
Participante8;B;Enviado;Equipo 1;;10,00;-
Participante9;C;Enviado;Equipo 1;;10,00;-
"""


@pytest.fixture
def graded(tmp_path):
    """Grades of 75% for the owners of these files, with the comment "=Good"."""
    (tmp_path / "r.toml").write_text("[criteria.route]\npoints = 4")
    decided = Decisions({"route": Override("missed", "Why 主成分?", 3)}, "=Good")

    def grades(*names):
        with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
            for name in names:
                archive.writestr(name, "")
        rubric, found = read_rubric(tmp_path / "r.toml"), {"route": Verdict("unsure")}
        submissions = collect([tmp_path / "class.zip"])
        return [Grade(one.name, rubric, found, decided, owner=one.owner) for one in submissions]

    return grades


def changes(tmp_path, sheet, grades, assignment=None, encoding="utf-8-sig"):
    """The cells that differ after filling, by row and heading."""
    (tmp_path / "book.csv").write_text(sheet, encoding)
    filled = Gradebook.read(tmp_path / "book.csv", assignment).filled(grades).decode("utf-8-sig")
    delimiter = ";" if ";" in sheet else ","
    old, new = (list(csv.reader(io.StringIO(t), delimiter=delimiter)) for t in (sheet, filled))
    return {
        (before[0], title): b
        for before, after in zip(old, new, strict=True)
        for title, a, b in zip(old[0], before, after, strict=True)
        if a != b
    }


def test_canvas_gets_only_the_marks_that_are_known(graded, tmp_path):
    a, b, c, d = graded(*(f"{one}_9001_r.pdf" for one in ("a_LATE_101", "b_102", "c_103", "d_104")))
    grades = [a, replace(b, decisions=Decisions()), c, d]
    for name in ("step 4", "Step 4 (12)"):
        assert changes(tmp_path, CANVAS, grades, name) == {("Student, A", "Step 4 (12)"): "1125.00"}
    assert changes(tmp_path, CANVAS, [a, replace(a, name="again")], "Step 4") == {}
    only = CANVAS.replace("Essay (7)", "Notes")
    assert changes(tmp_path, only, [b]) == {("Student, B", "Step 4 (12)"): "1125.00"}


def test_moodle_gets_the_mark_and_the_comment(graded, tmp_path):
    assert changes(tmp_path, MOODLE, graded("Student A_11_assignsubmission_file/r.pdf")) == {
        ("Participant 11", "Grade"): "15.00",
        ("Participant 11", "Feedback comments"): "'=Good",
    }
    assert changes(tmp_path, MOODLE, graded("a_111_9001_r.pdf")) == {}


def test_a_moodle_groups_mark_goes_to_its_members_and_not_to_its_id(graded, tmp_path):
    grades = graded("Equipo 1_7_assignsubmission_file/r.pdf")
    assert changes(tmp_path, TEAMS, grades, encoding="cp1252") == {
        ("Participante8", "Calificación"): "7,50",
        ("Participante9", "Calificación"): "7,50",
    }


@pytest.mark.parametrize(
    ("sheet", "assignment", "message"),
    [
        (CANVAS, None, r"--assignment.*Essay \(7\); Step 4 \(12\)"),
        (CANVAS, "Step4", "Did you mean 'Step 4'"),
        ("name,mark\na,1", None, "neither"),
        ("", None, "Cannot read"),
    ],
)
def test_a_sheet_that_cannot_be_filled(tmp_path, sheet, assignment, message):
    with pytest.raises(InputError, match=message):
        changes(tmp_path, sheet, [], assignment)


def test_feedback_has_the_name_and_the_format_that_its_platform_takes(graded):
    grades = graded(
        "a_LATE_101_9001_code.py", "a_LATE_101_9002_r.pdf", "team_1_102_9003_r.docx",
        "LATE_anon_aB3x9_9004_r.ipynb", "c_103_text.html", "D d_11_assignsubmission_file/r.pdf",
    )  # fmt: skip
    files = render(grades, grades[0].rubric, ())
    assert files == render(grades, grades[0].rubric, ())
    read = zipfile.ZipFile(io.BytesIO(files["feedback.zip"])).read
    texts = [
        pypdfium2.PdfDocument(read("a_LATE_101_9002_feedback.pdf"))[0].get_textpage().get_text_range(),
        str([p.text for p in docx.Document(io.BytesIO(read("team_1_102_9003_feedback.docx"))).paragraphs]),
        str(json.loads(read("anon_aB3x9_9004_feedback.ipynb"))),
        read("D d_11_assignsubmission_file_/feedback.html").decode(),
    ]  # fmt: skip
    assert all("75%" in text and "=Good" in text and "Why 主成分?" in text for text in texts)
    assert len(zipfile.ZipFile(io.BytesIO(files["feedback.zip"])).namelist()) == 4
    rows = csv.DictReader(io.StringIO(files["grades.csv"].decode("utf-8-sig")))
    assert [(row["id"], row["late"]) for row in rows][:3] == [("11", ""), ("101", "yes"), ("anon_aB3x9", "yes")]  # fmt: skip
