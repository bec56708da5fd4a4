import pytest

from kddreport import InputError
from kddreport.core.files import refuse_to_replace, replacing, spreadsheet_text, write_all


def test_an_interrupted_write_leaves_the_earlier_file_and_nothing_else(tmp_path):
    path = tmp_path / "report.html"
    path.write_text("earlier")
    with pytest.raises(KeyboardInterrupt), replacing(path) as sink:
        sink.write(b"half")
        raise KeyboardInterrupt
    assert [(one.name, one.read_text()) for one in tmp_path.iterdir()] == [
        ("report.html", "earlier")
    ]


def test_no_file_is_replaced_unless_all_can_be_written(tmp_path):
    first = tmp_path / "first"
    first.write_text("earlier")
    with pytest.raises(InputError, match="Cannot write"):
        write_all({first: b"new", first / "impossible": b"new"})
    assert first.read_text() == "earlier"


def test_an_input_is_recognised_under_another_name(tmp_path):
    data, alias = tmp_path / "data.json", tmp_path / "alias.json"
    data.write_text("[]")
    alias.hardlink_to(data)
    with pytest.raises(InputError, match="is an input"):
        refuse_to_replace([data], [alias])


@pytest.mark.parametrize("cell", ["=1+1", " @SUM(A1)", "+a", "-a", "\tx"])
def test_a_formula_becomes_text(cell):
    assert spreadsheet_text(cell) == "'" + cell
