import builtins
import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest
import typer
from samples import REGIONS, factor_table

from kddreport.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run the command in a folder that holds data.csv; give its status and what it printed."""
    shutil.copy(REGIONS, tmp_path / "data.csv")
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["kddreport", *line.split()])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


@pytest.fixture
def no_pango(monkeypatch):
    def without_pango(name, *arguments, real=builtins.__import__, **keywords):
        if name.startswith("weasyprint"):
            raise OSError("cannot load library 'libpango-1.0-0'")
        return real(name, *arguments, **keywords)

    monkeypatch.setattr(builtins, "__import__", without_pango)


def test_build_writes_html_and_sums_up(run, tmp_path):
    status, out, _ = run("build data.csv --target health_goal")
    assert status == 0
    assert "84.2%" in (tmp_path / "step4.html").read_text(encoding="utf-8")
    for part in ("region: id", "noise-column: The column spend", "--exclude", "Wrote step4.html"):
        assert part in out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("build data.csv", "health_goal"),
        ("build data.csv --target helth_goal", "health_goal"),
        ("build nothing.csv --target y", "nothing.csv"),
        ("build --target y", "Name the table"),
        ("build data.csv --target health_goal -o step4.odt", ".docx"),
        ("build data.csv --target health_goal --components 9", "the 7 components"),
        ("build data.csv --target health_goal --label nothing=x", "nothing"),
        ("build data.csv --target health_goal --config none.toml", "none.toml"),
        ("build data.csv --target health_goal --test data.csv --test-size 0.3", "--test-size"),
    ],
)
def test_bad_input_gives_status_2_and_no_file(line, message, run, tmp_path):
    status, _, error = run(line)
    assert status == 2
    assert message in error
    assert [path.name for path in tmp_path.iterdir()] == ["data.csv"]


def test_an_output_never_replaces_an_input(run, tmp_path):
    factor_table().to_json(tmp_path / "rows.json", orient="records")
    before = (tmp_path / "rows.json").read_bytes()
    assert run("build rows.json --target y -o rows.json")[0] == 2
    assert (tmp_path / "rows.json").read_bytes() == before


def test_the_command_line_wins_over_the_config_file(run, tmp_path):
    (tmp_path / "kddreport.toml").write_text(
        'data = "data.csv"\ntarget = "health_goal"\n'
        'output = "out/r.json"\ntest-size = 0.5\nseed = 1\n'
    )
    assert run("build --test-size 0.2")[0] == 0
    results = json.loads((tmp_path / "out/r.json").read_text(encoding="utf-8"))
    assert (results["split"]["test"], results["options"]["seed"]) == (48, 1)


def test_names_cannot_steer_the_terminal(run, tmp_path):
    factor_table().assign(**{"[red]a\x1b[2J": 1}).to_csv(tmp_path / "odd.csv", index=False)
    _, out, _ = run("build odd.csv --target y -o r.json")
    assert "[red]a" in out
    assert "\x1b" not in out


def test_without_pango_html_is_still_written(run, tmp_path, no_pango):
    status, _, error = run("build data.csv --target health_goal -o a.pdf -o a.html")
    assert (status, (tmp_path / "a.html").exists()) == (2, True)
    assert "Install it with" in error
    assert run("demo -o demo")[0] == 0
    assert {path.name for path in (tmp_path / "demo").glob("[!.]*")} == {
        "regions.html",
        "penguins.html",
        "iris.html",
    }


def test_open_shows_the_first_output(run, monkeypatch):
    opened = []
    monkeypatch.setattr(typer, "launch", opened.append)
    run("build data.csv --target health_goal -o a.json -o b.json --open")
    assert opened == ["a.json"]


def test_copied_templates_give_the_same_page(run, tmp_path):
    assert run("templates mine")[0] == 0
    run("build data.csv --target health_goal -o a.html")
    run("build data.csv --target health_goal -o b.html --templates mine")
    assert (tmp_path / "a.html").read_bytes() == (tmp_path / "b.html").read_bytes()


@pytest.mark.parametrize(
    ("command", "name"),
    [
        ("templates out", "page.html.j2"),
        ("demo -o out", "iris.html"),
        ("build data.csv --target health_goal --figures out", "scree.png"),
        ("build data.csv --target health_goal --export out", "model.json"),
    ],
)
def test_every_command_that_fills_a_folder_keeps_the_users_file(
    run, tmp_path, no_pango, command, name
):
    (tmp_path / "out").mkdir()
    (path := tmp_path / "out" / name).write_bytes(b"mine")
    copy = path.with_stem(f"{path.stem}.yours-1")
    status, out, _ = run(command)
    assert (status, copy.read_bytes(), copy.name in out) == (0, b"mine", True)
    assert path.read_bytes() != b"mine"


def test_help_leads_with_the_essentials_and_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "kddreport", "build", "--help"]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    assert done.stdout.index("--target", done.stdout.index("Start here")) < done.stdout.index(
        "--include"
    )
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in imported
    assert not imported & {"numpy", "pandas", "sklearn", "matplotlib", "jinja2"}


def test_shell_completion():
    asked = {
        "_KDDREPORT_COMPLETE": "complete_bash",
        "COMP_WORDS": "kddreport build --route s",
        "COMP_CWORD": "3",
    }
    done = subprocess.run(
        [sys.executable, "-m", "kddreport"], env=os.environ | asked, capture_output=True, text=True
    )
    assert done.stdout.split() == ["select"]


@pytest.mark.slow
def test_watch_rebuilds_and_outlasts_a_mistake(tmp_path):
    data, config, page = tmp_path / "data.csv", tmp_path / "kddreport.toml", tmp_path / "step4.html"
    template = tmp_path / "mine" / "en" / "terms.j2"
    template.parent.mkdir(parents=True)
    factor_table().to_csv(data, index=False)
    command = [
        sys.executable,
        "-m",
        "kddreport",
        "build",
        "data.csv",
        "--target=y",
        "--templates=mine",
        "--watch",
    ]

    def eventually(text, path=page):
        for _ in range(600):
            if path.exists() and text in path.read_text(encoding="utf-8"):
                return True
            time.sleep(0.1)
        return False

    log = tmp_path / "errors.txt"
    with log.open("w") as errors, subprocess.Popen(command, cwd=tmp_path, stderr=errors) as watcher:
        try:
            assert eventually("300 rows")
            config.write_text("title = ")
            assert eventually("not valid", log)
            config.write_text('title = "Watched"')
            assert eventually("Watched")
            factor_table(rows=123).to_csv(data, index=False)
            assert eventually("123 rows")
            template.with_suffix(".toml").write_text('figure = "Picture"')
            assert eventually("Picture 1")
            template.write_text("{% macro figure() %}Plate{% endmacro %}")
            assert eventually("Plate 1")
        finally:
            watcher.kill()


def test_one_output_never_replaces_another(run, tmp_path):
    assert run("build data.csv --target health_goal --export out -o out/model.json")[0] == 2
    assert run("apply out/model.json data.csv -o scores.csv")[0] == 0


def test_a_pdf_leaves_no_temporary_files(run, tmp_path, monkeypatch, pango):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path / "temporary"))
    assert run("build data.csv --target health_goal -o step4.pdf")[0] == 0
    assert list((tmp_path / "temporary").iterdir()) == []


@pytest.mark.parametrize("is_closed", [False, True])
def test_the_report_is_written_whatever_the_pipe_can_take(is_closed, tmp_path):
    command = [
        sys.executable,
        "-m",
        "kddreport",
        "build",
        REGIONS,
        "--target=health_goal",
        "-or.json",
    ]
    narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
    with subprocess.Popen(command, cwd=tmp_path, env=narrow, stdout=subprocess.PIPE) as process:
        if is_closed:
            process.stdout.close()
        else:
            assert b"r\xa0=\xa0?0.096" in process.stdout.read()
    assert (tmp_path / "r.json").exists()


def test_a_misspelt_macro_is_named_once_and_the_report_is_written(run, tmp_path):
    (tmp_path / "course" / "en").mkdir(parents=True)
    (tmp_path / "course" / "en" / "terms.j2").write_text("{% macro titel() %}Ours{% endmacro %}")
    status, _, errors = run("build data.csv --target health_goal --templates course")
    (line,) = errors.splitlines()
    assert line.startswith("Warning: Nothing uses the macro 'titel'")
    assert line.endswith("Did you mean 'title'?")
    assert status == 0
    assert (tmp_path / "step4.html").exists()


def test_another_track_takes_the_folder_and_keeps_the_edited_notebook(run, tmp_path):
    run("build data.csv --target health_goal --export out -o a.json")
    (tmp_path / "out" / "step4.ipynb").write_text("mine")
    code, *said = run("build data.csv --target health_goal --export out --track spss -o a.json")
    assert code == 0
    assert "Kept your own file as out/step4.yours-1.ipynb" in "".join(said).replace("\\", "/")
    assert (tmp_path / "out" / "step4.yours-1.ipynb").read_text() == "mine"
    assert not (tmp_path / "out" / "reproduce.py").exists()


@pytest.mark.parametrize("ending", ["", '"never closed\n'])
def test_a_file_that_is_read_ahead_gives_the_same_result_or_error(run, monkeypatch, ending):
    with Path("data.csv").open("a", encoding="utf-8") as table:
        table.write(ending)
    line = "build data.csv --target health_goal -o out.json"
    expected = run(line), ending or Path("out.json").read_bytes()
    monkeypatch.setattr("kddreport.engines.ahead.WORTHWHILE_BYTES", 0)
    assert (run(line), ending or Path("out.json").read_bytes()) == expected
    assert bool(expected[0][0]) == bool(ending)
