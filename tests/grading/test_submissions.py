# ruff: noqa: E501
import io
import zipfile

import pytest
from grading_corpus import KDD

from kddreport.errors import InputError
from kddreport.grading import submissions
from kddreport.grading.examine import examine
from kddreport.grading.readers import READERS
from kddreport.grading.submissions import Submission, Upload, collect

REPORT = "## 4.2 Project the data\nWe took the log of income."


def archive(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(saved := io.BytesIO(), "w", method) as made:
        for name, content in files.items():
            made.writestr(name, content)
    return saved.getvalue()


def collected(tmp_path, files, **options):
    (tmp_path / "class.zip").write_bytes(archive(files, **options))
    return {one.name: one for one in collect([tmp_path / "class.zip"])}


def test_canvas(tmp_path):
    found = collected(tmp_path, {
        "studenta_101_9001_report.md": REPORT,
        "studenta_101_9002_code_2.py": "x = 1",
        "studentb_LATE_102_9003_all.zip": archive({"work/report.md": REPORT}),
        "studentc_87_9004_report.md": REPORT,
        "studentc_87_9005_code.py": "x = 1",
        "__MACOSX/._studenta_101_9001_report.md": "",
    })  # fmt: skip
    assert {name: len(one.files) for name, one in found.items()} == {
        "studenta_101": 2,
        "studentb_102": 1,
        "studentc_87": 2,
    }
    assert examine(found["studentb_102"], KDD).verdicts["projection"].status == "met"


@pytest.mark.parametrize("students", [["a_101"], ["a_101", "b_102"]])
def test_stray_files_do_not_hide_a_class(tmp_path, students):
    names = [*(f"{one}_9001_report.md" for one in students), "../x.txt", "/y.txt", "z.md"]
    assert collected(tmp_path, dict.fromkeys(names, REPORT)).keys() > set(students)


def test_moodle_with_and_without_folders(tmp_path):
    found = collected(tmp_path, {
        "Student A_11_assignsubmission_file_/report.md": REPORT,
        "Student A_11_assignsubmission_onlinetext_/onlinetext.html": "<p>Hello",
        "学生乙_12_assignsubmission_file_report.md": REPORT,
    })  # fmt: skip
    assert list(found) == ["Student A_11", "学生乙_12"]


@pytest.mark.parametrize(
    "names",
    [
        "report.md code.py plot_1024_05_final.png",
        "report_2024_10_final.md code_2024_10_v2.py",
        "COURSE_722_4_Report.md code.py",
        "report_3_1_final.md step_3_1_code.py",
        "report.md step_3_1_a.py step_4_1_b.py",
        "report.md pca_2025_0412.py",
        "report.md net_128_256_relu.pkl my_run_log_2024-09-24-21-26-03.txt",
        "report.md model_100_10_rf.py",
        "report_20241015_1530_final.md code.py",
        "abc123_722_4_report.md iteration_3_20241001_code.py",
    ],
)
def test_a_students_own_zip_is_one_submission(tmp_path, names):
    assert list(collected(tmp_path, dict.fromkeys(names.split(), REPORT))) == ["class.zip"]


@pytest.mark.parametrize(
    ("names", "owners"),
    [
        (
            "anon_aB3x9_9001_r.md|anon_aB3x9_9002_c.py|LATE_anon_12345_9003_r.md|anon_Zq7Lm_text.html",
            {"anon_12345": ("12345", True), "anon_Zq7Lm": ("Zq7Lm", False), "anon_aB3x9": ("aB3x9", False)},
        ),
        (
            "team_1_401_9001_r.md|team_1_401_9002_c.py|team_12_402_9003_r.md|team_3_403_text.html",
            {"team_12_402": ("402", False), "team_1_401": ("401", False), "team_3_403": ("403", False)},
        ),
        (
            "team_2_LATE_402_9003_r.md|team_2_LATE_402_9004_c.py|the_a_team_LATE_87_9005_4_1.md",
            {"team_2_402": ("402", True), "the_a_team_87": ("87", True)},
        ),
        (
            "a_401_9001_20241234_r.md|b_87_9002_r.md|c_88_9003_1_r.md|group_722_403_9004_r.md",
            {"a_401": ("401", False), "b_87": ("87", False), "c_88": ("88", False), "group_722_403": ("403", False)},
        ),
        (
            "Default group_assignsubmission_file/r.md|Team 1_7_assignsubmission_file/r.md",
            {"Default group": ("", None), "Team 1_7": ("7", None)},
        ),
        (
            "index.html|71-900 - Student A - Sep 24, 2024 926 PM/r.md|72-900 - B-C - 3 May 2024 1015 - r.md",
            {"B-C_72": ("72", None), "Student A_71": ("71", None)},
        ),
        (
            "Step_4_ab1_attempt_2024-09-24-21-26-03_r.md|Step_4_cd2_intento_2024-09-25-08-00-00_r.md",
            {"Step_4_ab1": ("ab1", None), "Step_4_cd2": ("cd2", None)},
        ),
    ],
)  # fmt: skip
@pytest.mark.parametrize("is_unpacked", [False, True])
def test_each_platforms_owners(tmp_path, names, owners, is_unpacked):
    found = collected(tmp_path, dict.fromkeys(names.split("|"), REPORT)).values()
    if is_unpacked:
        zipfile.ZipFile(tmp_path / "class.zip").extractall(tmp_path / "class")
        found = collect([tmp_path / "class"])
    told = {one.name: (one.owner.id.removeprefix("anon_"), one.owner.is_late) for one in found}
    assert told == owners


def test_a_late_students_one_file_joins_the_download_that_was_marked(tmp_path):
    (path := tmp_path / "a_LATE_101_9007_r.md").write_text(REPORT)
    assert [(one.name, one.owner.id) for one in collect([path])] == [(path.name, "101")]
    assert [one.name for one in collect([path], known={"a_101": ""})] == ["a_101"]
    assert [one.name for one in collect([tmp_path])] == [tmp_path.name]


def test_a_later_attempt_replaces_the_report_and_keeps_the_code(tmp_path):
    first, second = "S4_a_b_attempt_2024-09-24-21-26-03", "S4_a_b_attempt_2024-10-01-09-00-00"
    receipt = "Name: Student A (a_b)\nAssignment: S4"
    files = {
        f"{first}.txt": receipt,
        f"{first}_old.md": "",
        f"{first}_c.py": "",
        f"{second}_new.md": "",
    }
    (one,) = collected(tmp_path, files).values()
    assert (one.owner.id, [file.name[35:] for file in one.files]) == ("a_b", ["c.py", "new.md"])
    times = ("Sep 24, 2024 126 PM/new.md", "Sep 24, 2024 1215 PM/old.md")
    (one,) = collected(tmp_path, {f"71-900 - A - {time}": "" for time in times}).values()
    assert [file.base for file in one.files] == ["new.md"]


@pytest.mark.parametrize(
    "files",
    [
        {"a/r.md": REPORT, "b/r.txt": REPORT},
        {"a.md": REPORT, "b.md": REPORT},
        {"a/r.md": REPORT, "b/r.md": "# Notes\n\nThe rest is still to be written."},
        {"a.zip": archive({"r.md": REPORT}), "b.zip": archive({"r.md": REPORT})},
        {"a/r.py": REPORT.replace("We", "# We"), "b/r.py": REPORT.replace("We", "# We")},
    ],
)
def test_an_archive_whose_owners_cannot_be_told_gets_no_mark(tmp_path, files):
    found = examine(collected(tmp_path, files)["class.zip"], KDD)
    assert ("do not tell whose" in found.error, found.verdicts) == (True, {})


def test_a_students_second_report_is_pointed_out_unless_it_is_an_export(tmp_path):
    two = collected(tmp_path, {"a_101_9001_r.md": REPORT, "a_101_9002_s.txt": REPORT})["a_101"]
    assert "also appears in a_101_9002_s.txt" in examine(two, KDD).notes[0]
    files = {"r.md": REPORT, "r.txt": REPORT, "main.tex": r"\input{r}"}
    assert examine(collected(tmp_path, files)["class.zip"], KDD).notes == ()


@pytest.mark.parametrize("suffix", ["pdf", "docx", "ipynb", "zip"])
@pytest.mark.parametrize(
    "content",
    [b"", b"\xff junk", b"[]", b'{"cells": [1]}', b"[" * 10**5, archive({"a": "b"})[:-9]],
    ids=range(6),
)
def test_a_damaged_file_is_named(suffix, content):
    found = examine(Submission("a", (Upload(f"a.{suffix}", content),)), KDD)
    assert found.error.startswith(f"a.{suffix} cannot be read.")


def test_a_fault_of_ours_is_not_blamed_on_the_file(monkeypatch):
    monkeypatch.setitem(READERS, ".md", lambda name, data: name + data)
    with pytest.raises(TypeError):
        examine(Submission("a", (Upload("a.md", b"text"),)), KDD)


def test_a_link_is_not_a_report(tmp_path):
    link = '<meta http-equiv="Refresh" content="0; url=https://example.org"><h1>Assignment</h1>'
    found = collected(tmp_path, {"a_101_link.html": link, "b_102_2002_r.md": REPORT})
    assert "only a link" in examine(found["a_101"], KDD).error


def test_paths_in_an_archive_are_only_names(tmp_path):
    files = {"../../a_101_1_r.md": REPORT, f"{tmp_path}/b_102_2_r.md": REPORT}
    found = collected(tmp_path, files)
    assert [examine(one, KDD).error for one in found.values()] == [None, None]
    assert [path.name for path in tmp_path.iterdir()] == ["class.zip"]


def test_sizes_are_bounded(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "LARGEST_FILE", 10_000)
    found = collected(tmp_path, {"a_101_1_r.md": "x" * 10**6, "b_102_2_r.md": REPORT})
    assert "larger than" in examine(found["a_101"], KDD).error
    assert examine(found["b_102"], KDD).error is None
    found = collected(tmp_path, {"a_101_1001_r.md": REPORT}, method=zipfile.ZIP_BZIP2)
    assert "unusually compressed" in examine(found["a_101"], KDD).error


def test_a_folder_leaves_out_links_and_clutter(tmp_path):
    folder = tmp_path / "student"
    (folder / ".ipynb_checkpoints").mkdir(parents=True)
    (folder / ".ipynb_checkpoints/old.md").write_text(REPORT)
    (folder / "report.md").write_text(REPORT)
    (tmp_path / "graders.md").write_text(REPORT)
    (folder / "link.md").symlink_to(tmp_path / "graders.md")
    (folder / "up").symlink_to(tmp_path)
    assert [file.name for file in collect([folder])[0].files] == ["report.md"]


def test_the_report_is_preferred_to_a_readme_and_to_code(tmp_path):
    (tmp_path / "README.md").write_text("Run the code like this. " * 50)
    (tmp_path / "code.py").write_text("# 4.1 Reduce the data\nx = 1")
    (tmp_path / "report.md").write_text(REPORT)
    assert examine(collect([tmp_path])[0], KDD).report.startswith("report.md")


def test_equal_names_are_told_apart(tmp_path):
    paths = [tmp_path / name / "report.md" for name in "ab"]
    for path in paths:
        path.parent.mkdir()
        path.write_text(REPORT)
    assert [one.name for one in collect(paths)] == ["a/report.md", "b/report.md"]


def test_a_missing_path(tmp_path):
    with pytest.raises(InputError, match="no file or folder"):
        collect([tmp_path / "absent.pdf"])
