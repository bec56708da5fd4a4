from pathlib import Path

import pytest

from kddreport import InputError
from kddreport.core.config import overlaid, read_config
from kddreport.core.options import Options


def config(folder, text):
    (folder / "kddreport.toml").write_text(text, encoding="utf-8")
    return read_config(folder / "kddreport.toml")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("export = false", "path in quotes"),
        ('watch = "false"', "true or false"),
        ('author = ["A", "B"]', "one value"),
        ('[label]\nSepal.Length = "length"', "dot in quotes"),
        ('[label]\na = "x"\nb = "x"', "of its own"),
        ('[axis]\nPC1 = ""', "of its own"),
    ],
)
def test_a_value_of_the_wrong_kind_is_refused(text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        Options.of(config(tmp_path, text))


def test_paths_start_from_the_file_or_from_home(tmp_path):
    assert config(tmp_path, 'output = ["a.pdf", "~/b.pdf"]')["output"] == [
        tmp_path / "a.pdf",
        Path.home() / "b.pdf",
    ]


def test_given_options_win_but_add_to_tables():
    stored = {"label": {"a": "A", "b": "B"}, "criterion": "kaiser", "seed": 1}
    merged = overlaid(stored, {"label": ["b=Bee"], "components": 2, "seed": None})
    assert merged == {"label": {"a": "A", "b": "Bee"}, "components": 2, "seed": 1}


def test_the_command_line_adds_to_every_table_of_names():
    merged = overlaid({"class_label": {"0": "stayed"}}, {"class_label": ["1=left"]})
    assert merged == {"class_label": {"0": "stayed", "1": "left"}}
