"""The grader's side through the test client. Whatever it saves, `check` must read the same."""

import csv
import io
import json
import shutil
import tomllib
import zipfile
from pathlib import Path

import pytest

import kddreport
from kddreport.app.grader import desk as desk_module

EXAMPLES = Path(__file__).parents[2] / "examples/class"
JSON = {"Accept": "application/json"}
DOUBTFUL = (EXAMPLES / "student-05.html").read_bytes()
CANVAS = {
    "ana_101_9001_step4.html": DOUBTFUL,
    "bo_LATE_102_9002_step4.html": DOUBTFUL,
    "cy_103_9003_step4.md": (EXAMPLES / "student-02.md").read_bytes(),
    "di_104_9004_step4.pdf": b"not a PDF",
}
BOOK = (
    b"Student,ID,Section,Quiz (6),Step 4 (7)\r\nPoints Possible,,,5,10\r\n"
    b"Ana,101,A,4,\r\nBo,102,A,3,\r\nCy,103,A,2,\r\nDi,104,A,1,\r\n"
)
ANA, BO, CY, DI = "ana_101", "bo_102", "cy_103", "di_104"


def zipped(files):
    with zipfile.ZipFile(saved := io.BytesIO(), "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return saved.getvalue()


class Grader:
    def __init__(self, client, id="submissions"):
        self.client, self.url = client, f"/grader/{id}/"
        with client.application.app_context():
            self.desk = client.application.extensions["grader"].of(id)
        self.folder = self.desk.course.folder
        self.overrides = self.folder / "overrides.toml"
        self.wait()

    @classmethod
    def drops(cls, client, files=CANVAS, **form):
        upload = {"submissions": (io.BytesIO(zipped(files)), "submissions.zip")} if files else {}
        answer = client.post("/grader/", data=upload | form, headers=JSON)
        assert answer.status_code == 200, answer.json
        return cls(client, answer.json["next"].split("/")[2])

    def wait(self):
        assert not self.desk.job or (self.desk.job.wait(120) and not self.desk.job.error)

    def get(self, path="", **query):
        return self.client.get(self.url + path, query_string=query)

    def post(self, path, student=ANA, criterion="scree-plot", **form):
        form |= {"student": student, "criterion": criterion}
        return self.client.post(self.url + path, data=form, headers=JSON).json

    def download(self, name):
        return self.client.post(f"{self.url}download/{name}").data

    def decided(self):
        return tomllib.loads(self.overrides.read_text("utf-8"))

    def mark(self, name, code):
        self.get("revision")
        return next(one for one in self.desk.grades[name].marks if one.criterion.code == code)


_MARKED = {}


@pytest.fixture
def grader(connect, tmp_path, tmp_path_factory):
    """The class is read once, and each test finds a copy of it, as after a restart."""
    if not _MARKED:
        Grader.drops(connect())
        _MARKED["root"] = tmp_path_factory.mktemp("marked") / "app"
        shutil.copytree(tmp_path / "kddreport-app", _MARKED["root"])
    shutil.copytree(_MARKED["root"], tmp_path / "kddreport-app", dirs_exist_ok=True)
    return Grader(connect())


@pytest.fixture
def read(monkeypatch):
    """The names of the submissions that are read from here on."""
    names, mark_class = [], desk_module.mark_class

    def counted(submissions, *arguments):
        names.extend(one.name for one in submissions)
        return mark_class(submissions, *arguments)

    monkeypatch.setattr(desk_module, "mark_class", counted)
    return names


def spot(state):
    return state["student"], state["criterion"]


def test_each_doubt_takes_one_action_and_no_reading(grader, read):
    met = [spot(grader.get("panel", student=ANA).json)]
    while not (state := grader.post("verdict", *met[-1], status="met"))["finished"]:
        met.append(spot(state))
    assert met == [(name, code) for name in (ANA, BO) for code in ("scree-plot", "numbers")]
    assert grader.decided() == {n: {"scree-plot": "met", "numbers": "met"} for n in (ANA, BO)}
    assert "Nothing is in doubt" in grader.get().text
    assert read == []


def test_by_criterion_the_next_is_another_students(grader):
    assert spot(grader.post("verdict", status="missed", by="criterion")) == (BO, "scree-plot")


def test_a_changed_verdict_moves_on_by_one_and_the_missed_can_be_looked_over(grader):
    assert spot(grader.post("verdict", ANA, "route", status="missed")) == (ANA, "selection")
    state = grader.post("verdict", status="met", stop="missed")
    assert grader.mark(*spot(state)).verdict.status == "missed"


def test_a_report_that_was_not_read_waits_until_it_is_opened(grader):
    assert "Could not be read" in grader.get().text
    assert spot(grader.post("verdict", DI, "route", status="met")) == (DI, "selection")
    assert "damaged" in grader.get("view", student=DI).text


def test_one_doubt_of_several_students_is_decided_and_undone_at_once(grader):
    grader.post("verdict", ANA, "numbers", status="not-applicable", alike="yes")
    assert grader.decided() == {name: {"numbers": "not-applicable"} for name in (ANA, BO)}
    assert spot(grader.post("undo", CY)) == (ANA, "numbers")
    assert grader.decided() == {}


def test_pictures_of_one_name_are_not_one_doubt(grader):
    grader.post("verdict", status="met", alike="yes")
    assert list(grader.decided()) == [ANA]


def test_check_gives_the_same_grades_from_the_files(grader):
    grader.post("text", note='Say "which" \\ axis\x7f 碎石图')
    grader.post("verdict", points="1,5")
    grader.post("text", BO, comment="Clear.\r\nThank you.")
    grader.post("rubric/field", criterion="route", field="points", value="5")
    grader.download("grades.csv")
    shown = json.loads((grader.folder / "grades.json").read_text("utf-8"))
    (archive,) = grader.desk.course.home.glob("upload/*.zip")
    assert kddreport.check(archive, output=grader.folder).to_dict() == shown
    assert grader.mark(ANA, "scree-plot").earned == 1.5
    assert "碎石图" in grader.get("feedback", student=ANA).text
    assert shown["submissions"][1]["comment"] == "Clear.\nThank you."


@pytest.mark.parametrize("points", ["", "many", "-1", "2.5", "nan"])
def test_points_out_of_range_are_refused(grader, points):
    assert grader.post("verdict", points=points) == {"error": "Give from 0 to 2 points."}
    assert grader.decided() == {}


def test_undo_goes_back_step_by_step_and_typing_is_one_step(grader):
    before = grader.overrides.read_text()
    grader.post("verdict", status="met")
    grader.post("text", comment="Go")
    grader.post("text", comment="Good", continues="yes")
    grader.post("reset")
    states = [(grader.decided().get(ANA), grader.post("undo"))[0] for _ in range(3)]
    met = {"scree-plot": "met"}
    assert states == [{"comment": "Good"}, met | {"comment": "Good"}, met]
    assert grader.overrides.read_text() == before
    assert "nothing to undo" in grader.post("undo")["error"]


def test_a_note_alone_leaves_the_doubt_and_goes_without_trace(grader):
    grader.post("text", note="Which plot?")
    assert grader.mark(ANA, "scree-plot").verdict.status == "unsure"
    grader.post("text", note="")
    assert grader.decided() == {}


def test_two_tabs_that_write_one_comment_keep_both_texts(grader):
    grader.post("text", comment="Clear.", was="")
    assert grader.post("text", comment="Late.", was="") == {"kept": "Clear. "}
    assert grader.decided() == {ANA: {"comment": "Clear. Late."}}
    grader.post("text", comment="Late.", was="Clear. Late.")
    assert grader.decided() == {ANA: {"comment": "Late."}}


@pytest.mark.parametrize("name", ["late.zip", "export.csv"])
def test_a_late_file_of_no_use_is_refused_and_the_class_opens_as_before(grader, connect, name):
    assert "error" in grader.post("files", submissions=(io.BytesIO(b"a,b"), name))
    assert len(Grader(connect()).desk.files) == 4


def test_an_edit_by_hand_is_shown_and_kept(grader):
    own = f'# Ask Bo.\n[{BO}]  # late\nscree-plot = "missed" # no axes\n'
    grader.overrides.write_text(own)
    assert grader.mark(BO, "scree-plot").verdict.status == "missed"
    grader.post("verdict", status="met")
    grader.post("verdict", BO, points="1")
    # Versions of tomlkit differ in the blank line that they leave above a table.
    written = grader.overrides.read_text().replace("\n\n", "\n")
    assert written == own.replace('"missed"', "1").replace("[", f'{ANA}.scree-plot = "met"\n[')


def test_a_mistyped_name_in_the_overrides_is_pointed_out(grader):
    grader.overrides.write_text('ana.route = "met"')
    assert "of no submission: ana<" in grader.get().text


def test_a_broken_file_is_left_alone_until_it_is_mended(grader, connect):
    grader.overrides.write_text(broken := f"{BO}.route = met\n")
    assert "Nothing was saved" in grader.post("verdict", status="met")["error"]
    assert "line 1" in Grader(connect()).get().text
    assert grader.overrides.read_text() == broken
    base = grader.get("text/overrides.toml").text.partition('name="base" value="')[2][:64]
    assert "meanwhile" in grader.post("text/overrides.toml", text="", base="old")["error"]
    grader.post("text/overrides.toml", text=f'{BO}.route = "missed"\n', base=base)
    assert grader.mark(BO, "route").verdict.status == "missed"


def test_the_next_start_finds_the_class_and_reads_nothing(grader, connect, read):
    grader.post("verdict", status="met")
    client = connect()
    assert 'href="/grader/submissions/"' in client.get("/grader/").text
    assert Grader(client).mark(ANA, "scree-plot").is_overridden
    assert read == []


def test_correcting_the_pages_reads_that_submission_alone(grader, read):
    assert "runs from line" in grader.post("pages", CY, pages="lines 900-901")["error"]
    assert grader.decided() == {}
    assert grader.mark(CY, "selection").verdict.status == "met"
    grader.post("pages", CY, pages="lines 1-3")
    assert grader.decided() == {CY: {"pages": "lines 1-3"}}
    assert grader.mark(CY, "selection").verdict.status == "missed"
    grader.post("undo")
    grader.wait()
    assert grader.mark(CY, "selection").verdict.status == "met"
    assert set(read) == {CY}


def test_the_marks_follow_the_rubrics_points_unread(grader, read):
    rubric = grader.folder / "rubric.toml"
    rubric.write_text(own := rubric.read_text() + "# Agreed on Monday.\n")
    grader.post("verdict", points="1.5")
    grader.post("rubric/field", field="points", value="1")
    assert grader.mark(ANA, "scree-plot").earned == 0.75
    assert rubric.read_text() == own.replace('Scree plot"\npoints = 2', 'Scree plot"\npoints = 1')
    assert "0 or more" in grader.post("rubric/field", field="points", value="-1")["error"]
    grader.post("rubric/remove", criterion="length")
    grader.post("rubric/add", shipped="length")
    assert grader.mark(ANA, "length").verdict.status == "met"
    assert read == []


def test_a_new_criterion_is_the_graders_until_it_has_phrases(grader):
    grader.post("rubric/add", title="Comment", points="2")
    assert grader.mark(ANA, "comment-2").verdict.status == "unsure"
    grader.post("rubric/field", criterion="comment-2", field="phrases", value="z-scores; principal")
    grader.wait()
    assert [grader.mark(n, "comment-2").verdict.status for n in (ANA, CY)] == ["met", "missed"]
    grader.post("verdict", CY, "comment-2", status="met")
    grader.post("rubric/remove", criterion="comment-2")
    assert f'# {CY}.comment-2 = "met"' in grader.overrides.read_text()
    assert "Comment" not in grader.get("rubric").text


def test_another_rubric_keeps_a_copy_of_the_last(grader):
    before = (grader.folder / "rubric.toml").read_text()
    grader.post("rubric/replace", rubric="pca")
    grader.wait()
    assert grader.mark(ANA, "loadings").verdict.status != "unsure"
    assert (grader.folder / "rubric.yours-1.toml").read_text() == before


def test_the_gradebook_asks_for_its_column_and_takes_the_latest_marks(grader):
    assert "neither" in grader.post("files", gradebook=(io.BytesIO(b"a,b"), "x.csv"))["error"]
    grader.post("files", gradebook=(io.BytesIO(BOOK), "export.csv"))
    assert "<option>Step 4 (7)</option>" in grader.get().text
    grader.post("files", assignment="Step 4 (7)")
    grader.download("gradebook.csv")
    grader.post("verdict", status="missed")
    rows = list(csv.reader(io.StringIO(grader.download("gradebook.csv").decode())))[2:]
    percents = [grader.desk.grades[name].percent for name in (ANA, BO, CY)]
    assert percents[0] < percents[1]
    assert [row[4] for row in rows] == [*(f"{one / 10:.2f}" for one in percents), ""]
    for name in ("feedback.zip", "feedback-pages.zip"):
        assert len(zipfile.ZipFile(io.BytesIO(grader.download(name))).namelist()) == 4


def test_a_late_file_replaces_its_students_and_keeps_the_decisions(grader, read):
    grader.post("verdict", DI, "route", status="missed")
    grader.post("files", submissions=(io.BytesIO(DOUBTFUL), f"di_104_9009_{'x' * 70}.html"))
    grader.wait()
    assert read == [DI]
    assert grader.desk.grades[DI].error is None
    assert grader.mark(DI, "route").is_overridden


def test_a_table_that_is_added_later_settles_the_numbers(connect, tmp_path):
    table = EXAMPLES.parent / "regions.csv"
    kddreport.build(table, target="health_goal").save(page := tmp_path / "step4.html")
    moodle = {"陈 Núria_7_assignsubmission_file/step4.html": page.read_bytes()}
    grader = Grader.drops(connect(), moodle)
    assert (
        "the table on the page of the class"
        in grader.get("panel", student="陈 Núria_7").json["panel"]
    )
    grader.post("files", tables=(io.BytesIO(table.read_bytes()), table.name))
    grader.wait()
    assert grader.mark("陈 Núria_7", "numbers").verdict.status == "met"


def test_a_cancelled_reading_keeps_what_was_read_and_can_go_on(connect, monkeypatch, read):
    mark_class, client = desk_module.mark_class, connect()

    def cancelled_after_one(*arguments):
        for grade in mark_class(*arguments):
            client.application.extensions["grader"].of("submissions").job.cancel()
            yield grade

    with monkeypatch.context() as patch:
        patch.setattr(desk_module, "mark_class", cancelled_after_one)
        grader = Grader.drops(client)
    grader.post("verdict", status="met")
    assert "3 submissions still to be read" in grader.get().text
    read.clear()
    grader.post("files")
    grader.wait()
    assert read == [BO, CY, DI]


def test_a_plain_zip_holds_a_student_in_each_file_or_folder(connect):
    files = {"class/ana/a.html": DOUBTFUL, "class/ana/b.py": "", "class/bo.html": DOUBTFUL}
    grader = Grader.drops(connect(), files | {"class/README.md": "x"}, rubric="pca")
    assert {name: g.error for name, g in grader.desk.grades.items()} == {
        "ana": None,
        "bo.html": None,
    }
    state = grader.get("panel", student="ana", criterion="loadings").json
    assert (state["files"], state["criterion"]) == (["a.html", "b.py"], "loadings")


def test_an_opened_folder_carries_on_from_a_run_of_check(connect, tmp_path, read):
    shutil.copy(EXAMPLES / "student-05.html", tmp_path)
    kddreport.check(tmp_path / "student-05.html", output=tmp_path / "grades")
    grader = Grader.drops(connect(tmp_path), {})
    grader.post("verdict", "student-05.html", status="met")
    assert grader.overrides == tmp_path / "grades/overrides.toml"
    assert connect(tmp_path).get("/grader/?token=secret").location.startswith(grader.url)
    kddreport.check(EXAMPLES / "student-02.md", output=tmp_path / "grades")
    assert b"student-02.md" in grader.download("grades.csv")
    assert (sorted(grader.desk.grades), read) == (["student-02.md", "student-05.html"], [])
    grader.post("remove")
    assert grader.get().status_code == 404
    assert grader.decided() == {"student-05.html": {"scree-plot": "met"}}


@pytest.mark.parametrize(
    ("content", "rubric", "message"),
    [
        (None, b"", "Drop the class's zip"),
        (b"not a zip", b"", "damaged"),
        (zipped({"table.csv": "a"}), b"", "no submission"),
        (zipped(CANVAS), b"title = 1", "rubric.toml lacks 'criteria'"),
    ],
)
def test_a_bad_drop_is_refused_and_leaves_no_class(connect, tmp_path, content, rubric, message):
    files = {"submissions": (content, "class.zip"), "rubric_file": (rubric, "mine.toml")}
    form = {key: (io.BytesIO(data), name) for key, (data, name) in files.items() if data}
    assert message in connect().post("/grader/", data=form, headers=JSON).json["error"]
    assert not list(tmp_path.glob("kddreport-app/grader/*"))


def test_nothing_but_the_classs_own_files_is_served(grader):
    assert grader.get("original", student=ANA).data == DOUBTFUL
    policy = grader.get("view", student=ANA).headers["Content-Security-Policy"]
    assert policy.startswith("sandbox allow-same-origin; default-src 'none'")
    for path in (
        f"view?student={ANA}&file=1",
        "original?student=../class.json",
        "text/grades.json",
    ):
        assert grader.client.get(grader.url + path).status_code == 404
    assert grader.client.post(f"{grader.url}download/overrides.toml").status_code == 404
    assert grader.client.get("/grader/other/").status_code == 404
