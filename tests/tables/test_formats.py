import subprocess

import numpy as np
import openpyxl
import pandas as pd
import pyreadstat
import pytest
import xlwt
from reading import read, saved

from kddreport.core.dtypes import TEXT
from kddreport.errors import InputError
from kddreport.tables import frames

CELLS = {"size": [1.234, None, 3.5, 7.0], "n": [5, 9, 2, 4], "y": ["None", "b", "b", "ñ"]}
FRAME = pd.DataFrame(CELLS)


def to_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("Data")
    for column, (name, cells) in enumerate(CELLS.items()):
        for row, cell in enumerate([name, *cells]):
            sheet.write(row, column, cell)
    book.save(path)


WRITERS = {
    "xlsx": lambda path: FRAME.to_excel(path, index=False, startrow=2, startcol=1),
    "xls": to_xls,
    "parquet": FRAME.to_parquet,
    "records.json": lambda path: FRAME.to_json(path, orient="records"),
    "columns.json": FRAME.to_json,
    "split.json": lambda path: FRAME.to_json(path, orient="split"),
    "jsonl": lambda path: FRAME.to_json(path, orient="records", lines=True),
    "sav": lambda path: pyreadstat.write_sav(FRAME, path),
    "dta": lambda path: pyreadstat.write_dta(FRAME, path),
}


@pytest.mark.parametrize("suffix", WRITERS)
def test_every_format_reads_back_equal_and_half_a_file_is_refused(tmp_path, suffix):
    path = tmp_path / f"table.{suffix}"
    WRITERS[suffix](path)
    assert read(path).cells == CELLS
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2 - 3])
    with pytest.raises(InputError, match="cannot be read"):
        read(path)


def test_the_table_may_be_on_a_later_sheet(tmp_path):
    path = tmp_path / "book.xlsx"
    with pd.ExcelWriter(path) as book:
        about = pd.DataFrame({"variable": list(CELLS), "meaning": "something"})
        about.to_excel(book, sheet_name="About", index=False)
        FRAME.to_excel(book, sheet_name="Data", index=False)
    assert read(path).cells == read(path, target="y").cells == CELLS
    assert list(read(path, sheet="about").frame) == ["variable", "meaning"]
    with pytest.raises(InputError, match="--sheet 'About' or 'Data'"):
        read(path, sheet="Dades")


def merged_book(path):
    """Two sites, each written once, and a last record that is two rows tall."""
    book = openpyxl.Workbook()
    rows = [["Survey"], ["site", "area", "x"], ["north", 7.5, 1], [None, None, 2], [None, 3, None]]
    for row in [*rows, ["south", 4, 5], [None, None, 6], ["west", 8, 9]]:
        book.active.append(row)
    for cells in ("A1:C1", "A3:A5", "B3:B4", "A6:A7", "A8:A9", "B8:B9", "C8:C9"):
        book.active.merge_cells(cells)
    book.save(path)
    return {
        "site": ["north", "north", "north", "south", "south", "west"],
        "area": [7.5, 7.5, 3, 4, None, 8],
        "x": [1, 2, None, 5, 6, 9],
    }


def test_a_cell_merged_over_rows_holds_for_each(tmp_path):
    cells = merged_book(tmp_path / "book.xlsx")
    assert read(tmp_path / "book.xlsx").cells == cells


@pytest.mark.slow
@pytest.mark.parametrize("suffix", ["xls", "ods"])
def test_merged_cells_as_libreoffice_saves_them(tmp_path, suffix, program):
    cells = merged_book(tmp_path / "book.xlsx")
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    convert = [program("soffice"), profile, "--headless", "--convert-to", suffix, "book.xlsx"]
    subprocess.run(convert, cwd=tmp_path, check=True)
    assert read(tmp_path / f"book.{suffix}").cells == cells


def test_a_csv_file_left_in_one_column_of_a_sheet(tmp_path):
    lines = pd.Series(FRAME.to_csv(index=False).splitlines())
    lines.to_excel(tmp_path / "book.xlsx", index=False, header=False)
    assert read(tmp_path / "book.xlsx").cells == CELLS


def test_one_far_cell_does_not_take_all_the_memory(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = 1
    book.save(tmp_path / "far.xlsx")
    with pytest.raises(InputError, match="stray cells"):
        read(tmp_path / "far.xlsx")


@pytest.mark.parametrize(
    "body",
    ["\t1.5,1,'a b'\n% note\n2,2,\tc,\n\n4,,3,c\n", "{0 1.5}\n{0 2,1 2,2 c}\n{0 4,1 3,2 c}\n"],
)
def test_arff(tmp_path, body):
    header = "@relation r\n@attribute 'x 1' real\n@attribute k {1,2,3}\n@attribute y {'a b',c}\n"
    table = read(saved(tmp_path, f"% about\n{header}@data\n{body}"))
    assert table.cells == {"x 1": [1.5, 2, 4], "k": ["1", "2", "3"], "y": ["a b", "c", "c"]}


def test_arff_with_ranges(tmp_path):
    header = "@relation r\n@attribute x real [1.0, 4.0]\n@attribute y {a, b}\n@outputs y\n"
    table = read(saved(tmp_path, f"{header}@data\n1.5, a\n<null>, b\n"))
    assert table.cells == {"x": [1.5, None], "y": ["a", "b"]}


def test_json_under_a_comment_is_not_taken_for_delimited_text(tmp_path):
    path = saved(tmp_path, "// saved\n" + FRAME.to_json(orient="records", indent=1), "a.json")
    with pytest.raises(InputError, match="line 1"):
        read(path)


def test_spss_keeps_ratings_as_numbers_and_honours_declared_missing_values(tmp_path):
    pyreadstat.write_sav(
        pd.DataFrame({"shop": [1.0, 2, 3, 1], "rating": [1.0, 5, 3, 6]}),
        tmp_path / "a.sav",
        variable_value_labels={"shop": {1: "A", 2: "B", 3: "C"}, "rating": {1: "bad", 5: "good"}},
        missing_ranges={"rating": [6]},
    )
    cells = read(tmp_path / "a.sav", target="shop").cells
    assert cells == {"shop": ["A", "B", "C", "A"], "rating": [1, 5, 3, None]}


def test_parquet_streams(tmp_path, monkeypatch):
    monkeypatch.setattr(frames, "CELLS_IN_A_PART", 1000)
    frame = pd.DataFrame({"x": np.arange(2000) / 4, "y": ["a", "b"] * 1000})
    frame.to_parquet(tmp_path / "a.parquet")
    table = read(tmp_path / "a.parquet")
    assert len(list(table.source.blocks())) == 4
    pd.testing.assert_frame_equal(table.frame, frame.astype({"y": TEXT}))


def test_a_dataframe_of_every_type_is_read_and_left_unchanged():
    frame = pd.DataFrame(
        {
            0: [-0.0, np.inf, 2.5, 1],
            "nullable": pd.array([1, None, 3, 7], "Int64"),
            "long": np.array([1, 2, 3, 4]) + 2**60,
            "yes": [True, False, True, True],
            "kind": pd.Categorical([1, 2, 3, 1]),
            "when": pd.to_datetime(["2020-01-02", None, "2020-01-03", "2020-01-04"]),
            "mixed": [1, "2,5", None, 4.5],
        },
        index=pd.Index([30, 10, 50, 20], name="plot"),
    )
    before = frame.copy()
    table = read(frame)
    assert table.cells == {
        "plot": [30, 10, 50, 20],
        "0": [0, None, 2.5, 1],
        "nullable": [1, None, 3, 7],
        "long": [str(2**60 + n) for n in (1, 2, 3, 4)],
        "yes": ["True", "False", "True", "True"],
        "kind": ["1", "2", "3", "1"],
        "when": ["2020-01-02", None, "2020-01-03", "2020-01-04"],
        "mixed": [1, 2.5, None, 4.5],
    }
    assert table.roles["plot"] == "id"
    assert not np.signbit(table.frame["0"][0])
    pd.testing.assert_frame_equal(frame, before)
