import os
import subprocess
import sys
from pathlib import Path

import pytest

from kddreport import InputError
from kddreport.core.folder import write_folder

CHECKSUMS = ".exported.sha256"


def write(folder, inputs=(), **files):
    pieces = {f"{name}.csv": text and [text.encode()] for name, text in files.items()}
    return [path.name for path in write_folder(folder, pieces, inputs)]


def contents(folder):
    return {path.name: path.read_text() for path in folder.iterdir() if path.name != CHECKSUMS}


def test_an_untouched_export_is_replaced_and_its_stale_files_go(tmp_path):
    write(tmp_path, a="1", b="1")
    assert write(tmp_path, a="2", b=None) == ["a.csv"]
    assert contents(tmp_path) == {"a.csv": "2"}


@pytest.mark.parametrize("spelling", ["out", "out/../out", "link"])
def test_stale_files_go_however_the_folder_is_named(spelling, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(Path("out"), a="1", b="1")
    if spelling == "link":
        Path("link").symlink_to("out")
    write(Path(spelling), a="2", c="2")
    assert contents(tmp_path / "out") == {"a.csv": "2", "c.csv": "2"}


def test_each_edit_is_kept_beside_the_new_file(tmp_path):
    write(tmp_path, a="1", b="1")
    (tmp_path / "a.csv").write_text("mine")
    (tmp_path / "b.csv").write_text("also mine")
    assert write(tmp_path, a="2", b=None) == ["a.csv", "a.yours-1.csv", "b.yours-1.csv"]
    (tmp_path / "a.csv").write_text("mine again")
    write(tmp_path, a="3", b=None)
    assert contents(tmp_path) == {
        "a.csv": "3",
        "a.yours-1.csv": "mine",
        "a.yours-2.csv": "mine again",
        "b.yours-1.csv": "also mine",
    }


def test_files_that_no_export_wrote_are_not_lost(tmp_path):
    for name in ("a.csv", "b.csv", "notes.txt"):
        (tmp_path / name).write_text("mine")
    write(tmp_path, a="1", b=None)
    kept = dict.fromkeys(["a.yours-1.csv", "b.csv", "notes.txt"], "mine")
    assert contents(tmp_path) == {"a.csv": "1", **kept}


def test_an_input_is_neither_replaced_nor_cleared_away(tmp_path):
    write(tmp_path, a="1", b="1")
    with pytest.raises(InputError, match="is an input"):
        write(tmp_path, (tmp_path / "b.csv",), a="2", b="2")
    write(tmp_path, (tmp_path / "b.csv",), a="3", b=None)
    assert contents(tmp_path) == {"a.csv": "3", "b.csv": "1"}


def test_a_failure_half_way_changes_nothing(tmp_path):
    def failing():
        yield b"2"
        raise InputError("A bad row.")

    write(tmp_path, a="1", b="1", c="1")
    with pytest.raises(InputError, match="bad row"):
        write_folder(tmp_path, {"a.csv": [b"2"], "b.csv": failing(), "c.csv": None}, ())
    assert contents(tmp_path) == {"a.csv": "1", "b.csv": "1", "c.csv": "1"}


def test_a_file_is_no_folder(tmp_path):
    (tmp_path / "out").write_text("mine")
    with pytest.raises(InputError, match="is a file"):
        write(tmp_path / "out", a="1")


@pytest.mark.parametrize("has_links", [True, False])
@pytest.mark.parametrize("held", ["a.csv", "b.csv", "c.csv", CHECKSUMS])
def test_a_file_that_another_program_holds_changes_nothing(tmp_path, monkeypatch, held, has_links):
    def refusing(name, is_refused):
        def call(*paths):
            if is_refused(Path(paths[-1])):
                raise PermissionError(13, "Permission denied")
            return real(*paths)

        real = getattr(Path, name)
        monkeypatch.setattr(Path, name, call)

    write(tmp_path, a="1", b="1", c="1")
    (tmp_path / "a.csv").write_text("mine")
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    refusing("replace", lambda path: path.name == held)
    refusing("unlink", lambda path: path.name == held)
    refusing("hardlink_to", lambda path: not has_links)
    with pytest.raises(InputError, match=f"{held}: Permission denied. Close it"):
        write(tmp_path, new="2", a="2", b="2")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_the_drafts_of_a_killed_run_go_and_those_of_a_running_one_stay(tmp_path):
    code = f"""from pathlib import Path
from kddreport.core.folder import write_folder
write_folder(Path({str(tmp_path)!r}), dict(a=b"1", b=iter(lambda: input("ready\\n"), None)))"""
    pipe = subprocess.PIPE
    with subprocess.Popen([sys.executable, "-c", code], stdin=pipe, stdout=pipe) as other:
        other.stdout.readline()
        write(tmp_path, a="1")
        drafts = len(list(tmp_path.glob(".*.part")))
        other.kill()
    (tmp_path / f".{os.getpid():08x}ffff.part").touch()
    (tmp_path / ".notes.part").write_text("mine")
    write(tmp_path, a="2")
    assert (drafts, contents(tmp_path)) == (2, {"a.csv": "2", ".notes.part": "mine"})


def test_sets_of_two_kinds_share_a_folder(tmp_path):
    write(tmp_path, a="1")
    write_folder(tmp_path, {"sub/old.png": b"1"}, kind="figures")
    write_folder(tmp_path, {"sub/new.png": b"1"}, kind="figures")
    assert write(tmp_path, a="2") == ["a.csv"]
    assert [path.name for path in (tmp_path / "sub").iterdir()] == ["new.png"]


def test_a_listing_reaches_nothing_outside_its_folder(tmp_path):
    write(tmp_path, a="1")
    (tmp_path / "out").mkdir()
    listing = (tmp_path / CHECKSUMS).read_text().replace("a.csv", "../a.csv")
    (tmp_path / "out" / CHECKSUMS).write_text(listing)
    write(tmp_path / "out", b="1")
    assert (tmp_path / "a.csv").read_text() == "1"
