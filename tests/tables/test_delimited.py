import csv
import gzip
import io
import pickle
import zipfile

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from reading import read, saved

from kddreport.core.dtypes import TEXT
from kddreport.core.encoding import find_encoding
from kddreport.errors import InputError
from kddreport.tables import delimited, files, slices

HEADER = "town,size,rate\n"
BODY = "Vic,12,0.5\nOlot,7,1.25\nReus,30,2.5\nSort,4,3.75\n"
CLEAN = HEADER + BODY
CELLS = {
    "town": ["Vic", "Olot", "Reus", "Sort"],
    "size": [12, 7, 30, 4],
    "rate": [0.5, 1.25, 2.5, 3.75],
}
SAME_TABLE = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "runs of spaces": CLEAN.replace(",", "   ").replace("Vic   ", "  Vic\t"),
    "names padded with no-break spaces": "town \xa0 size\xa0\xa0rate\n" + BODY.replace(",", " "),
    "names parted by no-break spaces": HEADER.replace(",", "\xa0") + BODY.replace(",", " "),
    "one no-break space among the gaps": "town size\xa0rate\n" + BODY.replace(",", " "),
    "names parted by wide spaces": HEADER.replace(",", "\u3000") + BODY.replace(",", " "),
    "runs of spaces from a web page": CLEAN.replace(",", " \xa0 \xa0"),
    "sep line": "sep=;\r\n" + CLEAN.replace(",", ";"),
    "old Mac line ends": CLEAN.replace("\n", "\r"),
    "a blank line after each row": CLEAN.replace("\n", "\r\r\n"),
    "titles": "Towns of the north\nUpdated:,2024\n\n" + CLEAN,
    "prose as wide as the table": "Free to use, copy, and share\n\n" + CLEAN,
    "padded titles": "Towns,,\n,,\n" + CLEAN,
    "comments": "# made by hand, twice\n" + CLEAN.replace("Reus", "# checked\nReus"),
    "commented header": "# " + CLEAN,
    "footer": CLEAN + "\nSource: the census, 2020, table 3, revised\nAll rights reserved\n",
    "total": CLEAN + "Total,53,8\n",
    "blank rows": CLEAN.replace("Reus", ",,\n   \nReus") + ",,\n",
    "repeated header": CLEAN.replace("Reus", "\nSouth,,\n" + HEADER + "Reus"),
    "units": HEADER + ",km,%\n" + BODY,
    "placeholders above the names": "X1,X2,Y\n" + CLEAN,
    "trailing separators": CLEAN.replace("\n", ",\n"),
    "trailing separator on the header": HEADER.replace("\n", ",\n") + BODY,
    "trailing separators on the rows": HEADER + BODY.replace("\n", ",\n"),
    "padding": CLEAN.replace(",", " , "),
    "padded quotes": CLEAN.replace(",0.5", ', "0.5"').replace(",12", ', "12"'),
    "single quotes": "'town','size','rate'\n" + BODY.replace("Vic", "'Vic'"),
    "whole lines quoted": "".join(f'"{line}"\n' for line in CLEAN.splitlines()),
    "doubled separator": CLEAN.replace("Olot,", "Olot,,"),
    "byte-order mark": "\ufeff" + CLEAN,
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "footer as wide as the table": CLEAN + "Source: the census, 2020, table 3\n",
    "dashes for units": HEADER + ",-,-\n" + BODY,
    "dashes for every unit": HEADER + "-,-,-\n" + BODY,
    "a mean and its spread": CLEAN + "Mean,13,2\nSD,11,1.4\nMax,30,3.75\n",
    "survey export": HEADER + "Where?,How big?,How fast?\n" + '"{""ImportId"":""a""}",b,c\n' + BODY,
    "types and roles": HEADER + "string,c,c\nmeta,,\n" + BODY,
    "name of the labels": HEADER + "GEO (Labels),,\n" + BODY,
    "prose above runs of spaces": "Gaps are marked by dashes\n" + CLEAN.replace(",", "  "),
    "gzip": gzip.compress(CLEAN.encode(), mtime=0),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_reads_like_the_clean_file(tmp_path, form):
    table = read(saved(tmp_path, SAME_TABLE[form], "table.dat"))
    assert table.cells == CELLS
    assert not table.unreadable


@pytest.mark.parametrize(
    ("word", "encoding"),
    [
        ("Año", "cp1252"),
        ("T (°C)", "cp1252"),
        ("Sí", "utf-8"),
        ("Añón", "utf-8"),
        ("€€ 5½", "utf-8"),
        ("Û\x9d ÿ", "latin-1"),
        ("类别", "utf-16"),
    ],
)
def test_one_word_far_down_tells_the_encoding(tmp_path, word, encoding):
    text = HEADER + BODY * 200 + f"{word},1,2\n" + BODY * 300
    assert read(saved(tmp_path, text.encode(encoding))).cells["town"][800] == word


def test_chinese_names_tell_gbk(tmp_path):
    text = "城市,人口,比率\n" + BODY * 200
    assert list(read(saved(tmp_path, text.encode("gbk"))).frame) == ["城市", "人口", "比率"]


def test_chinese_names_above_numbers_alone_tell_gbk(tmp_path):
    text = "类别,序号,体重\n" + "".join(f"{at % 3},{at},{at / 7}\n" for at in range(200))
    assert list(read(saved(tmp_path, text.encode("gbk"))).frame) == ["类别", "序号", "体重"]


@pytest.mark.parametrize("labels", [("男", "女"), ("是", "否"), ("优", "差")])
@pytest.mark.parametrize("rows", [6, 600])
def test_two_chinese_labels_tell_gbk(tmp_path, labels, rows):
    text = "id,group,age\n" + "".join(f"{at},{labels[at % 2]},{at % 7}\n" for at in range(rows))
    assert set(read(saved(tmp_path, text.encode("gbk"))).cells["group"]) == set(labels)


@pytest.mark.parametrize("encoding", ["utf-8", "gb18030", "utf-16", "utf-16-be"])
@pytest.mark.parametrize("shift", range(4))
def test_a_head_cut_inside_a_character_keeps_its_encoding(tmp_path, small_slices, encoding, shift):
    label = "北京市朝阳区建国门外大街" * 4
    text = f"{'x' * shift}a,place\n" + "".join(f"{at % 7},{label}\n" for at in range(1000))
    assert set(read(saved(tmp_path, text.encode(encoding))).cells["place"]) == {label}


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(st.text(st.characters(codec="utf-8"), max_size=12), st.integers(1, 50))
def test_valid_utf_8_is_never_taken_for_anything_else(word, times):
    text = CLEAN + f"{word},1,2\n" * times
    assert find_encoding(text.replace("\0", "").encode(), None) == "utf-8"


def test_reads_standard_input_and_a_zip_with_one_table(tmp_path, monkeypatch):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("README.txt", "About")
        archive.writestr("__MACOSX/._towns.csv", "")
        archive.writestr("towns.csv", CLEAN)
    assert read(tmp_path / "a.zip").cells == CELLS
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(CLEAN.encode())))
    assert read("-").cells == CELLS
    with zipfile.ZipFile(tmp_path / "a.zip", "a") as archive:
        archive.writestr("more.csv", CLEAN)
    with pytest.raises(InputError, match=r"'towns\.csv' and 'more\.csv'"):
        read(tmp_path / "a.zip")


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        (BODY, ["1", "2", "3"], 4),
        ("|junk\n" + BODY, ["1", "2", "3"], 4),
        ("1,5;2,5\n3,5;4,5\n1,25;7,5\n", ["1", "2"], 3),
        ("a,x,p\nb,x,q\na,y,q\nb,y,p\n", ["1", "2", "3"], 4),
        ("cap,ring,kind\nb,x,q\na,y,q\nb,y,p\n", ["cap", "ring", "kind"], 3),
        ("Ann,red\nBo,blue\nCy,red\nDi,red\nEd,blue\n", ["1", "2"], 5),
        ("Ann,1/2/2020\nBo,13/2/2020\nCy,9/11/2021\n", ["1", "2"], 3),
        ("yes,no\nno,yes\n" * 9, ["1", "2"], 18),
        ("name,colour\nAnn,red\nBo,blue\nCy,red\n" * 3, ["name", "colour"], 9),
        ("name,Cat,Dog\nAnn,Cat,\nBo,,Dog\nCy,Cat,Dog\nDi,Cat,\n", ["name", "Cat", "Dog"], 4),
        ("word,gloss\nsol,sun\nword,mot\nmar,sea\n", ["word", "gloss"], 3),
        ("Q1,kind\n" + "Q2,a\nQ3,b\nQ4,a\n" * 3, ["Q1", "kind"], 9),
        ("town,2019,2020\n" + BODY, ["town", "2019", "2020"], 4),
        (",size,rate\n\n" + BODY, ["Unnamed: 0", "size", "rate"], 4),
        ("size,rate\n" + BODY * 2, ["Unnamed: 0", "size", "rate"], 8),
        (",2020,2019\n" + BODY, ["Unnamed: 0", "2020", "2019"], 4),
        ("0,1,2\n4.5,1.5,3\n2.5,7,1\n9,2.5,4\n", ["0", "1", "2"], 3),
        ('"size","rate"\n' + BODY, ["Unnamed: 0", "size", "rate"], 4),
        (' a ,a,"b\nc"\n' + BODY, ["a", "a.1", "b c"], 4),
        (
            ",2019,,2020,\ntown,men,women,men,women\nVic,1,5,3,2\nOlot,7,2,9,4\nReus,3,1,8,2\n",
            ["town", "2019 men", "2019 women", "2020 men", "2020 women"],
            3,
        ),
        ("bag,side,n\n1 and 2,left,34\n" + "3,left,11\n4,left,9\n" * 5, ["bag", "side", "n"], 11),
        ("40,2,oak\n" + "1.5,2.5,0\n3.5,0.5,1\n" * 20, ["1", "2", "3"], 40),
        ("0,1,2,label\n" + "4.5,1.5,3,1\n2.5,7,1,0\n" * 5, ["0", "1", "2", "label"], 10),
        ("lat,lon,height\n41.9,2.25,484\n\n" + HEADER + BODY * 5, list(CELLS), 20),
        ("Tremp,north,,,\n" * 2 + "Vic,south,1.5,2,7\n" * 9, ["1", "2", "3", "4", "5"], 11),
        (HEADER + "Tremp,secret,secret\n" + (BODY + "Seu,secret,secret\n") * 4, list(CELLS), 21),
        (
            "secs,Q1,Q2\nDuration,Your age?,Your town?\n" + "51,young,Vic\n70,old,Olot\n" * 9,
            ["secs", "Q1", "Q2"],
            18,
        ),
        (
            "id,Rate us,,Age\n,Price,Staff,Open-Ended Response\n" + "7,1,5,20\n9,2,3,31\n" * 3,
            ["id", "Rate us Price", "Rate us Staff", "Age"],
            6,
        ),
        ("weight\n3.5\n4.5\n7\n", ["weight"], 3),
        ("note\nred apple\npear\nold green plum\n", ["note"], 3),
    ],
)
def test_finds_the_names(tmp_path, text, names, rows):
    frame = read(saved(tmp_path, text)).frame
    assert (list(frame), len(frame)) == (names, rows)


def test_a_lone_no_break_space_stays_in_its_cell(tmp_path):
    text = "town size\xa0km rate\nLa\xa0Seu 1\xa0200 4.5\n" + BODY.replace(",", " ")
    first = read(saved(tmp_path, text)).frame.iloc[0].to_dict()
    assert first == {"town": "La\xa0Seu", "size km": 1200, "rate": 4.5}


def test_the_header_can_be_given(tmp_path):
    assert len(read(saved(tmp_path, CLEAN), header=0).frame) == 5
    assert list(read(saved(tmp_path, "a,b,c\n" + CLEAN), header=2).frame) == list(CELLS)


def test_the_target_shows_which_row_is_the_header_but_a_class_does_not(tmp_path):
    assert list(read(saved(tmp_path, "town,10%,90%\n" + BODY), target="90%").frame)[1] == "10%"
    assert list(read(saved(tmp_path, "X1,X2,Y\n" + CLEAN), target="y").frame) == ["X1", "X2", "Y"]
    with pytest.raises(InputError, match="no column 'Vic'"):
        read(saved(tmp_path, BODY * 2), target="Vic")
    with pytest.raises(InputError, match="no column '12'"):
        read(saved(tmp_path, BODY), target="12")


def test_a_case_without_values_is_still_a_row(tmp_path):
    assert read(saved(tmp_path, CLEAN + "Monaco,,\n")).cells["town"][-1] == "Monaco"


def test_an_unquoted_separator_in_text_leaves_the_numbers_in_place(tmp_path):
    cells = read(saved(tmp_path, CLEAN + "Seu, La,9,4.5\n")).cells
    assert [column[-1] for column in cells.values()] == ["Seu, La", 9, 4.5]


@pytest.mark.parametrize(
    ("line", "cells"),
    [
        ("Seu,north,9 4.5,low", ["Seu", "north", 9, 4.5, "low"]),
        ("Seu,9,4.5,low", ["Seu", None, 9, 4.5, "low"]),
        ("Seu,north,9,low", ["Seu", "north", 9, None, None]),
    ],
)
def test_a_lost_separator_is_restored_only_where_it_is_certain(tmp_path, line, cells):
    rows = "Vic,south,12,0.5,high\nOlot,north,7,1.5,low\n" * 8
    table = read(saved(tmp_path, f"town,side,size,rate,y\n{rows}{line}\n"))
    assert [column[-1] for column in table.cells.values()] == cells


def test_unlabelled_sums_below_a_gap_are_left_out_but_a_person_called_max_is_not(tmp_path):
    text = HEADER + BODY * 2 + "Max,1,2\n"
    assert read(saved(tmp_path, text + "\n,107,18\n")).cells["town"][-1] == "Max"
    assert read(saved(tmp_path, text + "Total,107,18\n")).cells["town"][-1] == "Max"


def test_a_column_without_a_name_answers_to_its_number(tmp_path):
    path = saved(tmp_path, "size,rate\n" + BODY * 2)
    assert read(path, target="1").schema.target == "Unnamed: 0"


def test_a_second_table_is_refused_with_the_row_that_settles_it(tmp_path):
    path = saved(tmp_path, CLEAN + "\nRegions,,\nNorth,19,1.5\nSouth,34,6.5\n")
    with pytest.raises(InputError, match="--last-row 5 to stop there, or --last-row 9"):
        read(path)
    assert read(path, last_row=5).cells == CELLS
    assert len(read(path, last_row=9).frame) == 6


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "is empty"),
        (HEADER, "no rows of data"),
        (CLEAN + "Tremp,1,234,0.5\n", "Row 6 .* has 4 cells"),
        (CLEAN + '"Tremp,1,2\n' + BODY, "never closed"),
        ("a;b\n1.234;987\n2.500;12\n", "--decimal comma"),
        ("<!DOCTYPE html><html>", "web page"),
        (b"%PDF-1.7", "PDF"),
        ("HEADER RECORD*******LIBRARY HEADER RECORD!!!!!!!", "SAS"),
        (bytes(range(256)) * 4, "not a table"),
        (gzip.compress(CLEAN.encode(), mtime=0)[:30], "cannot be read"),
        pytest.param("1," * 100_001, "limit is 100,000", id="wide"),
    ],
)
def test_refusals_name_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=cause):
        read(saved(tmp_path, content))


def test_a_misspelt_path_gets_a_suggestion(tmp_path):
    saved(tmp_path, CLEAN, "towns.csv")
    with pytest.raises(InputError, match=r"Did you mean 'towns\.csv'"):
        read(tmp_path / "town.csv")


@pytest.fixture
def small_slices(monkeypatch):
    monkeypatch.setattr(delimited, "SLICE", 4096)


def test_limits_hold_while_streaming(tmp_path, small_slices, monkeypatch):
    monkeypatch.setattr(files, "FREELY_UNPACKED", 10_000)
    monkeypatch.setattr(slices, "LONGEST_LINE", 10_000)
    with pytest.raises(InputError, match="unpacks to more than"):
        read(saved(tmp_path, gzip.compress((HEADER + BODY * 20_000).encode())))
    with pytest.raises(InputError, match="is longer than"):
        read(saved(tmp_path, HEADER + BODY * 200 + "x" * 50_000))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "gb18030"])
def test_slices_are_never_cut_inside_a_cell(tmp_path, small_slices, encoding):
    notes = [f'北京市第{row}行\n"a, b"\n' * (row % 3) + "end" for row in range(2000)]
    frame = pd.DataFrame({"x": np.arange(2000) / 8, "note": notes})
    table = read(saved(tmp_path, frame.to_csv(index=False).encode(encoding)))
    blocks = list(table.source.blocks())
    assert len(blocks) > 3
    assert sum(block.size for block in blocks) == table.source.size
    pd.testing.assert_frame_equal(table.frame, frame.astype({"note": TEXT}))


def test_a_column_that_changes_far_down_is_read_right_or_refused(tmp_path, small_slices):
    start = "x,late\n" + "1.5,\n" * 5000
    assert read(saved(tmp_path, start + "2.5,7\n"), role={"late": "measure"}).frame.late.sum() == 7
    path = saved(tmp_path, start + "2.5,yes\n")
    with pytest.raises(InputError, match="--role 'late=category'"):
        read(path)
    assert read(path, role={"late": "category"}).cells["late"][-1] == "yes"


def test_a_stray_cell_far_down_is_counted_and_its_row_kept(tmp_path, small_slices):
    rows = "1.5,2,3,4,5,6\n2.5,3,1,9,7,4\n" * 500
    table = read(saved(tmp_path, f"a,b,c,d,e,f\n{rows}9.5,oops,1,2,3,4\n{rows}"))
    assert (len(table.frame), table.unreadable, table.cells["a"][1000]) == (2001, {"b": 1}, 9.5)


def test_what_was_decided_is_plain_data(tmp_path):
    table = read(saved(tmp_path, CLEAN))
    decided = (table.source.styles, table.schema)
    assert pickle.loads(pickle.dumps(decided)) == decided


WORDS = st.sampled_from(
    ["red", "dark blue", "a,b", "c;d", 'say "x"', "two\nlines", "Cataluña", "None"]
)
ROWS = st.tuples(WORDS, st.integers(-(10**9), 10**9), st.integers(-(10**6), 10**6))


@settings(derandomize=True, max_examples=120, deadline=None, database=None)
@given(
    rows=st.lists(ROWS, min_size=3, max_size=12),
    delimiter=st.sampled_from(",;\t|"),
    decimal=st.sampled_from(".,"),
    quoting=st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ending=st.sampled_from(["\n", "\r\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    title=st.sampled_from(["", "A title\n\n"]),
)
def test_any_dialect_reads_back_equal(
    tmp_path_factory, rows, delimiter, decimal, quoting, ending, encoding, title
):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter, quoting=quoting, lineterminator=ending)
    writer.writerow(["label", "amount", "size"])
    writer.writerows(
        [word, n, f"{cents / 100:.2f}".replace(".", decimal)] for word, n, cents in rows
    )
    path = saved(tmp_path_factory.getbasetemp(), (title + text.getvalue()).encode(encoding))
    frame = next(read(path).source.blocks()).frame
    assert list(frame) == ["label", "amount", "size"]
    assert frame.to_numpy().tolist() == [[word, n, cents / 100] for word, n, cents in rows]


PIECES = [
    *(bytes([byte]) for byte in b",;\t \n\r\"'\\#.-1029ae{}[]:\0\xff"),
    *(b"NA", b"1e999", b"Total", b"2020", b"1,2,3\n", b"a,b,c\n", b"sep=", b"PK\x03\x04"),
    *(b"@relation r\n", b"@attribute a real\n", b"@data\n", b'{"a":', b"\x1f\x8b", b"PAR1\x15"),
    *(b"$FL2", b"\xd0\xcf\x11\xe0", b"\xff\xfe", "é".encode(), b"1/2/2020"),
]


@settings(derandomize=True, max_examples=300, deadline=None, database=None)
@given(st.binary(max_size=60) | st.lists(st.sampled_from(PIECES), max_size=50).map(b"".join))
def test_any_bytes_give_a_table_or_an_input_error(tmp_path_factory, content):
    try:
        frame = read(saved(tmp_path_factory.getbasetemp(), content)).frame
    except InputError as error:
        assert str(error).endswith((".", "?"))
    else:
        assert len(frame) and frame.columns.is_unique
        assert all(dtype in ("float64", TEXT) for dtype in frame.dtypes)
        assert not np.isinf(frame.select_dtypes("number").to_numpy(float)).any()


def test_a_wide_table_may_have_its_first_gaps_far_down(tmp_path, monkeypatch):
    monkeypatch.setattr(delimited, "MANY_COLUMNS", 1)
    rows = [f"{row}.5,{row}.25" for row in range(3000)] + [",?", "1.5, "]
    table = read(saved(tmp_path, "\n".join(["a,b", *rows])))
    assert table.cells["a"][-3:] == [2999.5, None, 1.5]
    assert table.cells["b"][-3:] == [2999.25, None, None]
    assert not table.unreadable
