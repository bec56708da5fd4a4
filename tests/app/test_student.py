"""The student's side through its requests, with the real worker and no browser."""

import html
import io
import re
import shutil
import subprocess
import sys
import zipfile
from contextlib import closing

import numpy as np
import pandas as pd
import pypdfium2
import pytest
from lxml import html as markup
from samples import ROOT

import kddreport
from kddreport.app.student import opening
from kddreport.app.student.studio import Studio
from kddreport.app.workspace import Workspace

PENGUINS = ROOT / "examples" / "penguins.csv"
JSON = {"Accept": "application/json"}


@pytest.fixture(scope="module")
def studio():
    """One worker for all, since each takes seconds to load."""
    with closing(Studio()) as studio:
        yield studio


@pytest.fixture
def restart(connect, studio):
    def restart():
        client = connect()
        studio.sessions.clear()
        client.application.extensions["studio"] = studio
        return client

    return restart


class Student:
    def __init__(self, client, address):
        self.client, self.address = client, address

    def settled(self, state):
        while state["job"]:
            state = self.client.get(f"{self.address}state").json
        self.state, self.panel = state, markup.fromstring(state["html"])
        return self

    def look(self):
        return self.settled(self.client.get(f"{self.address}state").json)

    def edit(self, *edits):
        return self.settled(self.client.post(f"{self.address}edit", json={"edits": edits}).json)

    def act(self, action):
        return self.settled(self.client.post(self.address + action).json)

    def press(self, title):
        button = next(one for one in self.panel.iter("button") if one.text_content() == title)
        body = f'{{"edits": {button.get("data-edits")}, "answers": "{button.get("data-answers")}"}}'
        answer = self.client.post(f"{self.address}edit", data=body, content_type="application/json")
        return self.settled(answer.json)

    def text(self, selector):
        found = self.panel.xpath(f"//*[@id='{selector}' or @class='{selector}']")
        return " ".join(" ".join(one.text_content() for one in found).split())

    def page(self):
        return markup.fromstring(self.client.get(f"{self.address}page").text).find(".//main")

    def download(self, kind):
        job = self.client.post(f"{self.address}download/{kind}").json["job"]
        while not self.client.get(f"/jobs/{job}").json["ended"]:
            pass
        assert self.client.get(f"{self.address}download").json["file"]
        return self.client.get(f"{self.address}download/file").data


@pytest.fixture
def drop(restart):
    def drop(table=PENGUINS, name="table.csv"):
        if isinstance(table, pd.DataFrame):
            table = table.to_csv(index=False).encode()
        content, client = table if isinstance(table, bytes) else table.read_bytes(), restart()
        answer = client.post("/report", data={"table": (io.BytesIO(content), name)})
        return Student(client, answer.json["next"]).look()

    return drop


def words(main):
    return " ".join(main.text_content().split())


def measures(rows=200):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.normal(size=(rows, 4)).round(3), columns=list("abcd"))
    return frame.assign(outcome=np.where(frame.a + random.normal(size=rows) > 0, "yes", "no"))


def test_a_suggested_target_gives_the_librarys_own_page(drop, tmp_path):
    student = drop()
    assert student.text("suggestions").startswith("species") and student.state["page"] is None
    student.edit(["target", "species"])
    kddreport.build(PENGUINS, "species").save(tmp_path / "step4.html")
    theirs = markup.fromstring((tmp_path / "step4.html").read_text("utf-8")).find(".//main")
    assert words(student.page()) == words(theirs)
    for picture in student.page().iter("img"):
        assert b"<svg" in student.client.get(student.address + picture.get("src")).data


@pytest.mark.parametrize("answer, role", [("Yes, set it aside", "date"), ("No", "measure")])
def test_either_answer_settles_a_question_on_the_page_too(drop, answer, role):
    table = measures()
    student = drop(table.assign(year=1990 + (4 * table.a).round())).edit(["target", "outcome"])
    assert "Is year only a date?" in student.text("question")
    student.press(answer)
    assert student.state["choices"]["role"] == {"year": role} and not student.text("question")
    assert f"role=year={role}" in words(student.page())
    assert "year" in student.act("undo").text("question")


def test_a_leak_that_is_kept_is_not_asked_about(drop):
    table = measures()
    student = drop(table.assign(verdict=table.outcome.str.upper())).edit(["target", "outcome"])
    assert "verdict" in student.text("about-columns") and "leak" in student.text("about-columns")
    student.press("Keep it anyway")
    assert "Always keep: verdict" in student.text("changes") and not student.text("question")


def test_a_split_by_subject_can_be_overruled_and_restored(drop):
    table = measures().assign(patient_id=np.repeat(np.arange(40), 5))
    student = drop(table.assign(b=table.b + table.patient_id % 7)).edit(["target", "outcome"])
    assert "split=group:patient_id" in words(student.page())
    student.press("Split at random")
    assert "split=plain" in words(student.page()) and not student.text("question")
    assert "split=group:patient_id" in words(student.press("Split by subject").page())


def test_a_reading_error_is_mended_by_its_own_button(drop):
    table = measures().to_csv(index=False) + "\nmean,of,the,four,columns\n1,2,3,4,5\n"
    student = drop(table.encode())
    assert "Set Last row to 201" in student.text("mend") and "--" not in student.text("mend")
    student.press("Last row: 201")
    assert not student.text("mend") and "200 rows" in student.text("preview")


def test_an_error_keeps_the_page_in_view_but_offers_no_download(drop):
    student = drop().edit(["target", "species"]).edit(["components", "99"])
    assert "Fixed K: 99 is more than" in student.text("mend")
    assert student.panel.xpath("//input[@id='mend-components']/@value") == ["99"]
    assert student.state["page"] and not student.text("docx")
    assert student.edit(["criterion", "kaiser"]).text("docx")


def test_a_name_outlives_the_axis_that_it_names(drop):
    student = drop().edit(["target", "species"]).edit(["axis", "the calendar", "PC2"])
    assert not student.text("reread")
    student.edit(["plane", "1,3"])
    assert "the calendar" not in words(student.page()) and not student.text("mend")
    assert "the calendar" in words(student.act("undo").page())
    assert student.edit(["exclude", "year"]).text("reread")
    assert not student.act("vouch").text("reread")


def test_the_config_repeats_the_page_from_the_command_line(drop, tmp_path):
    table = pd.read_csv(PENGUINS).rename(columns={"bill_depth_mm": 'bill.depth = "mm"'})
    student = drop(table, "企鹅 1.csv").edit(
        ["target", "species"], ["role", "date", "year"], ["seed", "7"], ["components", "3"],
        ["keep_column", "sex"], ["label", "depth \\ é", 'bill.depth = "mm"'], ["lang", "es"],
        ["axis", "size", "PC1"], ["axis", "gone", "PC4"], ["class_label", "Adélie", "Adelie"],
        ["route_note", 'One "line".\n\nAnother.'], ["tool_statement", "true"],
    )  # fmt: skip
    (folder := tmp_path / "elsewhere").mkdir()
    (folder / "kddreport.toml").write_bytes(student.download("toml"))
    (folder / "企鹅 1.csv").write_bytes(student.client.get(f"{student.address}table").data)
    subprocess.run([sys.executable, "-m", "kddreport", "build"], cwd=folder, check=True)
    assert (folder / "step4.docx").read_bytes() == student.download("docx")
    assert "Adélie" in words(student.page()) and "depth \\ é" in words(student.page())


@pytest.mark.parametrize(
    "kind, holds",
    [
        ("tex", "step4.tex"),
        ("md", "step4.md"),
        ("figures", "scree.png"),
        ("python", "step4.ipynb"),
        ("spark", "reproduce.py"),
        ("spss", "step4.sps"),
    ],
)
def test_several_files_come_as_a_zip_that_names_no_folder_of_the_app(drop, kind, holds):
    archive = zipfile.ZipFile(io.BytesIO(drop().edit(["target", "species"]).download(kind)))
    assert holds in archive.namelist()
    assert not [name for name in archive.namelist() if b"kddreport-app" in archive.read(name)]
    assert (b"pyspark" in archive.read(holds)) == (kind == "spark")


@pytest.mark.slow
def test_the_pdf_is_one_page(drop, pango):
    assert len(pypdfium2.PdfDocument(drop().edit(["target", "species"]).download("pdf"))) == 1


def test_a_table_of_test_rows_takes_the_place_of_the_split(drop):
    student = drop(measures()).edit(["target", "outcome"])
    test = io.BytesIO(measures(33).to_csv(index=False).encode())
    student.client.post(f"{student.address}test", data={"test": (test, "table.csv")})
    assert "200 training, 33 test" in student.look().text("about-split")
    assert b'test = "test-table.csv"' in student.download("toml")
    assert "160 training, 40 test" in student.act("untest").text("about-split")


def test_the_config_names_a_table_by_the_whole_of_a_long_name(drop):
    name = "Estimated levels of an outcome, from habits and physical condition (cleaned).csv"
    student = drop(measures(), name).edit(["target", "outcome"])
    assert f'data = "{name}"'.encode() in student.download("toml")


def test_a_mended_table_keeps_the_choices_and_casts_doubt_on_the_words(drop):
    student = drop(measures()).edit(["target", "outcome"]).edit(["route_note", "Mine."])
    mended = io.BytesIO(measures(150).to_csv(index=False).encode())
    student.client.post(f"{student.address}data", data={"data": (mended, "table.csv")})
    assert student.look().text("reread")
    assert "150 rows" in words(student.page()) and "Mine." in words(student.page())
    assert "200 rows" in words(student.act("undo").page())


def test_a_restart_loses_nothing_and_removing_leaves_nothing(drop, restart, tmp_path):
    student = drop().edit(["target", "species"]).edit(["reading_note", "My own reading."])
    student.client = restart()
    assert student.address in student.client.get("/").text
    assert "My own reading." in words(student.look().page())
    student.client.post(f"{student.address}remove")
    assert not list((tmp_path / "kddreport-app" / "student").iterdir())
    assert student.client.get(student.address).status_code == 404


def test_a_named_table_is_followed_where_it_lies_and_never_removed(restart, tmp_path):
    table = shutil.copy(PENGUINS, tmp_path)
    space = Workspace(tmp_path / "kddreport-app", tmp_path / PENGUINS.name)
    student = Student(restart(), opening(space)).edit(["target", "species"])
    pd.read_csv(table).iloc[::2].to_csv(table, index=False)
    assert opening(space) == student.address and "172 rows" in words(student.look().page())
    student.client.post(f"{student.address}remove")
    assert space.opened.exists()


@pytest.mark.parametrize("option", ["templates", "master", "engine", "config", "test", "export"])
def test_no_request_names_a_path_or_a_host(drop, option):
    student = drop()
    answer = student.client.post(
        f"{student.address}edit", json={"edits": [[option, "x"]]}, headers=JSON
    )
    assert answer.status_code == 400 and student.look().state["choices"] == {}


@pytest.mark.parametrize("body", [[], {"edits": [["seed", 1]]}, {"edits": ["ab"]}, {"edits": 1}])
def test_a_malformed_edit_is_refused(drop, body):
    student = drop()
    assert student.client.post(f"{student.address}edit", json=body).status_code == 400


def test_markup_in_a_table_or_in_ones_words_stays_text(drop):
    tag = "<q id='x'>\"&"
    table = measures().rename(columns={"a": tag}).replace({"outcome": {"yes": f"{tag}y"}})
    student = drop(table)
    assert tag in student.text("preview") and not student.panel.xpath("//q")
    student.edit(["target", "outcome"], ["title", tag], ["route_note", f"</textarea>{tag}"])
    assert not student.page().xpath("//q") and tag in words(student.page())
    student.edit(["keep_column", tag], ["seed", tag])
    assert html.escape("<q") in student.state["html"] and not student.panel.xpath("//q")
    policy = student.client.get(f"{student.address}page").headers["Content-Security-Policy"]
    assert policy.startswith("default-src 'none'") and "script" not in policy


def test_a_wide_table_keeps_the_panel_small_and_can_be_searched(drop):
    table = pd.DataFrame(np.random.default_rng(0).normal(size=(30, 400))).add_prefix("gene")
    student = drop(table.assign(kind=["a", "b"] * 15)).edit(["target", "kind"])
    assert len(student.state["html"]) < 200_000
    found = student.client.get(f"{student.address}state?search=GENE399").json["html"]
    assert set(re.findall(r'data-key="(gene\d+)"', found)) == {"gene399"}
