import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from reading import read, saved

from kddreport.errors import InputError
from kddreport.tables.cleaning import clean
from kddreport.tables.dates import read_date, read_dates
from kddreport.tables.numbers import read_number
from kddreport.tables.styles import ColumnStyle, Styles, has_unit


def column_file(folder, cells, delimiter=",", name="x"):
    frame = pd.DataFrame({"row": range(len(cells)), name: cells})
    return saved(folder, frame.to_csv(index=False, sep=delimiter))


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["$1,200.50 ", "($3.00)", "-$4", "7"], [1200.5, -3, -4, 7]),
        (["1,200", "35", "12,000,000"], [1200, 35, 12e6]),
        (["1.200", "35,5", "12.000.000"], [1200, 35.5, 12e6]),
        (["1 200,5 €", "3\xa0000 €", "7 €"], [1200.5, 3000, 7]),
        (["58.1%", "3 %", "0"], [58.1, 3, 0]),
        (["−2", "3.", "１２", "5-"], [-2, 3, 12, -5]),
        (["12.5 p", ": c", "7 be", "..", "?", "-", "4"], [12.5, None, 7, None, None, None, 4]),
        (["00202", "00000", "00043", "00000", "00000"], [202, 0, 43, 0, 0]),
        (["4.5 [3.1-6.0]", "1,200[2]", "7 ± 0.5", "3 s", "2 @C"], [4.5, 1200, 7, 3, 2]),
        (["4", "Unknown", "2", "No data", "Unknown", "1"], [4, None, 2, None, None, 1]),
        ([f"{n}.5/10" for n in range(7)], [n + 0.5 for n in range(7)]),
        (["950", "2M", *(f"{n}K" for n in range(1, 13))], [950, 2e6, *range(1000, 13000, 1000)]),
        (["1.5万", "300", "2亿"], [15000, 300, 2e8]),
        (["€1.5M", "€300K", "€0"], [1.5e6, 3e5, 0]),
        ([f"{n} kg" for n in (9, 3, 8, 4, 7, 5)], [9, 3, 8, 4, 7, 5]),
    ],
)
def test_numbers_as_people_write_them(tmp_path, cells, values):
    table = read(column_file(tmp_path, cells))
    assert table.cells["x"] == values
    assert not table.unreadable


@pytest.mark.parametrize(
    "cells",
    [
        ["0", "1", "2", "3+"] * 5,
        ["1st", "2nd", "3rd", "4th", "5th", "6th", "7th"],
        ["126/83", "125/80", "140/90"],
        ["08001", "17820", "25007"],
        ["9007199254740993", "9007199254740992", "9007199254740995"],
        ["None", "Apnea", "NA"],
        ["+", "-", "+"],
    ],
)
def test_labels_that_resemble_numbers_or_gaps_stay_as_written(tmp_path, cells):
    assert read(column_file(tmp_path, cells)).cells["x"] == cells


def test_stray_cells_are_counted_and_the_column_stays_numeric(tmp_path):
    table = read(column_file(tmp_path, ["14.6 9", "inf", *(f"{n}.5" for n in range(30))]))
    assert table.cells["x"][:3] == [None, None, 0.5]
    assert table.unreadable == {"x": 2}


def test_a_lone_percentage_among_fractions_is_not_taken_at_face_value(tmp_path):
    assert read(column_file(tmp_path, ["0.1", "0.2", "0.4", "0.5", "30%"])).unreadable == {"x": 1}


def test_doubtful_marks_follow_the_file_or_the_option(tmp_path):
    assert read(saved(tmp_path, "a;b\n1.234;0,5\n987;2\n12;3\n")).cells["a"] == [1234, 987, 12]
    path = column_file(tmp_path, ["1.234", "987", "12"], ";")
    assert read(path, decimal="comma").cells["x"] == [1234, 987, 12]
    assert read(path, decimal="point").cells["x"] == [1.234, 987, 12]


def test_a_long_column_shows_what_its_points_mean(tmp_path):
    cells = [f"{n}.{n}0" for n in range(10, 40)]
    assert read(column_file(tmp_path, [*cells, "987"], ";")).cells["x"][0] == 10_100
    table = read(column_file(tmp_path, cells, ";"))
    assert table.cells["x"][0] == 10.1
    assert table.source.styles.columns["x"].remark() == "10.100 read as a fraction"
    with pytest.raises(InputError, match="--decimal comma"):
        read(column_file(tmp_path, cells, ";", "Población"))


def test_na_is_missing_only_where_the_file_uses_it_so(tmp_path):
    text = "x,region\n1.5,NA\n2.5,EU\n{},AS\n"
    assert read(saved(tmp_path, text.format(3))).cells["region"][0] == "NA"
    assert read(saved(tmp_path, '"x","region"\n1,NA\n2,"EU"\n')).cells["region"][0] is None
    path = saved(tmp_path, text.format("NA"))
    assert read(path).cells["region"][0] is None
    assert read(path, not_missing="region=NA").cells["region"][0] == "NA"


@pytest.mark.parametrize(
    ("cells", "dates"),
    [
        (["01/02/2020", "13/02/2020"], ["2020-02-01", "2020-02-13"]),
        (["1/2/20 3:05 PM", "1/13/20 12:00 AM"], ["2020-01-02 15:05:00", "2020-01-13"]),
        (["5 de marzo de 2021", "Jan 7, 1999"], ["2021-03-05", "1999-01-07"]),
        (["2020年3月5日", "2020Q3"], ["2020-03-05", "2020-07-01"]),
        (["2020-01-01T01:30+02:00", "20141013T000000"], ["2019-12-31 23:30:00", "2014-10-13"]),
        (["18.00.00", "9:30"], ["18:00:00", "09:30:00"]),
    ],
)
def test_dates_become_sortable(tmp_path, cells, dates):
    table = read(column_file(tmp_path, cells))
    assert (table.cells["x"], table.roles["x"]) == (dates, "date")


def test_a_split_by_time_does_not_guess_day_and_month(tmp_path):
    with pytest.raises(InputError, match="day or the month"):
        read(column_file(tmp_path, ["01/02/2020", "02/01/2020", "03/04/2020"]), split="time:x")


def test_a_test_table_takes_the_names_kinds_and_spellings_of_the_training_table(tmp_path):
    train = read(saved(tmp_path, "Size,code,y\n1.5,7,low\n2.5,b,high\n3,c,low\n"), target="y")
    test = read(saved(tmp_path, "y;size ;code\nLow.;4,5;7\nhigh.;?;8\n", "test.csv"), like=train)
    assert test.cells == {"y": ["low", "high"], "Size": [4.5, None], "code": ["7", "8"]}
    with pytest.raises(InputError, match="unlike the training table"):
        read(saved(tmp_path, "Size,code,y\nbig,7,low\nsmall,8,high\n", "bad.csv"), like=train)


@pytest.mark.parametrize(
    "text",
    [
        '"x","region"\n1.5,"NA"\nNA,"EU"\n2.5,NA\n3.5,"say ""NA"""\n',
        'x,region\r\n1.5,"NA"\r\nNA,EU\r\n2.5,NA\r\n3.5,"say ""NA"""\r\n',
        '"region";"x"\n"NA";1,5\n"EU";4\nNA;2,5\n"say ""NA""";3,5\n',
        '"x" "region"\n1.5 "NA"\nNA "EU"\n2.5 NA\n3.5 "say ""NA"""\n',
    ],
    ids=["write.csv", "readr", "write.csv2", "write.table"],
)
def test_r_quotes_the_label_na_and_not_a_gap(tmp_path, text):
    path = saved(tmp_path, text)
    assert read(path).cells["region"] == ["NA", "EU", None, 'say "NA"']
    assert read(path, missing="NA").cells["region"] == [None, "EU", None, 'say "NA"']


def test_quotes_tell_nothing_where_gaps_among_numbers_have_them(tmp_path):
    table = read(saved(tmp_path, '"x","region"\n1.5,"NA"\n"NA","EU"\n2.5,"AS"\n3,"AS"\n'))
    assert table.cells == {"x": [1.5, None, 2.5, 3], "region": [None, "EU", "AS", "AS"]}


@pytest.mark.parametrize(
    ("name", "cells", "seconds"),
    [
        ("x", ["0:28:20", "1:02:03", "0:09:00"], [1700, 3723, 540]),
        ("x", ["28:20", "59:30", "1:02:10"], [1700, 3570, 3730]),
        ("x", ["1:02.5", "58.25", "1:10.0"], [62.5, 58.25, 70]),
        ("x", ["12:00:00", "36:30:00", "NA", "9:00:01"], [43200, 131400, None, 32401]),
        ("x", ["0 days 00:28:20", "1 day, 2:00:00", "-1 days +23:59:00"], [1700, 93600, -60]),
        ("x", ["2h 50m", "19h", "5m"], [10200, 68400, 300]),
        ("x", ["PT4M13S", "PT1H", "P1DT2S"], [253, 3600, 86402]),
        ("Sleep duration", ["07:30:00", "08:15:00", "09:00:10"], [27000, 29700, 32410]),
    ],
)
def test_durations_are_measures_in_seconds(tmp_path, name, cells, seconds):
    table = read(column_file(tmp_path, cells, name=name))
    assert (table.cells[name], table.roles[name]) == (seconds, "measure")
    assert not table.unreadable


@pytest.mark.parametrize(
    ("name", "cells", "seconds"),
    [
        ("x", ["09:30:00", "13:00:05", "18:15:00"], [34200, 46805, 65700]),
        ("x", ["1:30 AM", "12:05 am", "2:00 PM"], [5400, 300, 50400]),
        ("x", ["00:00:00", "00:10:00", "00:20:00"], [0, 600, 1200]),
        ("Start time", ["05:30:00", "06:10:00", "04:45:00"], [19800, 22200, 17100]),
    ],
)
def test_times_of_day_are_measures_only_on_request(tmp_path, name, cells, seconds):
    path = column_file(tmp_path, cells, name=name)
    assert read(path).roles[name] == "date"
    assert read(path, role=f"{name}=measure").cells[name] == seconds


@pytest.mark.parametrize("kind", [np.float64, np.float32])
def test_a_total_that_differs_by_rounding_is_constant(kind):
    random = np.random.default_rng(0)
    parts = random.random((200, 7)).astype(kind)
    frame = pd.DataFrame(
        {
            "total": (100 * parts / parts.sum(axis=1, keepdims=True)).sum(axis=1),
            "far": 1e9 + random.random(200) / 100,
            "tiny": random.random(200) * 1e-20,
            "large": 1e15 + 2 * random.integers(0, 2, 200),
        }
    )
    assert frame["total"].nunique() > 2
    roles = {"total": "constant", "far": "measure", "tiny": "measure", "large": "flag"}
    assert read(frame).roles == roles


@pytest.mark.parametrize("target", ["group", "age"])
@pytest.mark.parametrize("place", [0, 6])
@pytest.mark.parametrize("has_sample_names", [True, False])
def test_a_transposed_table_is_named_as_such(tmp_path, target, place, has_sample_names):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((12, 6)).round(2)).add_prefix("gene").add_prefix("s", axis=0)
    values = ["ctrl", "case"] * 6 if target == "group" else random.permutation(12) + 30
    frame.insert(place, target, values)
    assert read(saved(tmp_path, frame.to_csv()), target=target).schema.target == target
    with pytest.raises(InputError, match="seems to be transposed"):
        read(saved(tmp_path, frame.T.to_csv(header=has_sample_names)), target=target)


def test_a_target_that_names_the_rows_does_not_make_a_table_transposed(tmp_path):
    path = saved(tmp_path, "town,a,b,c,d\nVic,1,2,3,4\nReus,5,3,1,2\nOlot,2,8,4,9\n")
    assert read(path, target="town").schema.target == "town"


@pytest.mark.parametrize("decimal", ".,")
@pytest.mark.parametrize("unit", ["", "%", "$", "US$", "€", "Rs."])
def test_a_column_of_amounts_reads_as_its_cells_do_one_by_one(unit, decimal):
    amounts = "7 -7.5 7,5 .5 1e3 1,234 1.234 -1,234.50 1.234,50 1,234,567 12,34.5 0,123 +3".split()  # noqa: SIM905
    cells = [
        form.format(amount, unit)
        for amount in amounts
        for form in ("{0}", "{0}{1}", "{0} {1}", "{1}{0}", "-{1}{0}", "{1}{0}{1}", "{0} kg")
    ]
    styles = Styles({"x": ColumnStyle("number", decimal, unit)})
    expected = [
        number.value(decimal) if number and has_unit(number.unit, unit) else np.nan
        for number in map(read_number, cells)
    ]
    np.testing.assert_array_equal(clean(pa.table({"x": cells}), styles).frame["x"], expected)


@pytest.mark.parametrize("day_first", [True, False])
def test_a_column_of_moments_reads_as_its_cells_do_one_by_one(day_first):
    days = "2021-03-04", "3/4/2021", "13/04/21", "31.02.2021", "4-Mar-2021", "12.30.15", "1.2.3"
    times = "0:00", "9:05", "23:59:59Z", "12:00 AM", "1:02:03PM", "10:11:12.5", "25:00", "1:00+02"
    cells = [f"{day}{gap}{time}" for day in days for gap in " T" for time in times]
    read = read_dates(pa.array(cells, pa.large_string()), day_first).to_pylist()
    assert read == [read_date(cell, day_first) for cell in cells]


def test_a_fraction_of_a_second_after_midnight_keeps_its_time(tmp_path):
    stamps = ["2020-01-02 00:00:00.5", "2020-01-03 00:00:00", "2020-01-04 10:00:00"]
    found = read(column_file(tmp_path, stamps)).frame["x"].tolist()
    assert found == ["2020-01-02 00:00:00.500000", "2020-01-03", "2020-01-04 10:00:00"]
