"""Telling a file's format by its content, and the readers for JSON, ARFF, SPSS and Stata."""

import io
import json
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import pandas as pd

from kddreport.core.encoding import find_encoding
from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.tables.cells import cell_text, filled, text_table
from kddreport.tables.delimited import read_delimited
from kddreport.tables.dialect import Dialect
from kddreport.tables.files import File, check_size, check_width, damaged
from kddreport.tables.frames import read_frame, read_parquet
from kddreport.tables.layout import Layout
from kddreport.tables.mending import rectangular
from kddreport.tables.names import matching, unique_names
from kddreport.tables.numbers import number_text
from kddreport.tables.ratings import label_a_rating
from kddreport.tables.raw import Hint, Part, RawTable
from kddreport.tables.records import RowSpan
from kddreport.tables.styles import FormatDefaults, Styles, wanted_kinds

_NO_TABLE = {
    rb"%PDF-": "a PDF document",
    rb"\x89PNG|\xff\xd8\xff|GIF8": "a picture",
    rb"Rar!|7z\xbc\xaf|\x28\xb5\x2f\xfd|.{257}ustar": "an archive that must be unpacked first",
    rb"SQLite format": "a database",
    rb"RD[XA]\d\n|X\n\0\0": "R's own data file",
    rb"HEADER RECORD\*{7}": "a SAS transport file",
    rb"version https://git-lfs": "a Git LFS pointer, not the data that it points to",
    rb"(?i:(\xef\xbb\xbf)?\s*<(!doctype|html|\?xml|table|head|meta))": "a web page or XML",
}
_JSON = re.compile(rb'\s*(\[\s*[\[{\]]|\{\s*["}])')
_ARFF = re.compile(rb"(?im)^\s*@relation\s")


def read_file(file: File, options: Options, like: Styles | None) -> RawTable:
    start = file.start(2**16)
    # Without the marks and the zero bytes of Unicode, any encoding starts as ASCII would.
    letters = start.lstrip(b"\xef\xbb\xbf\xff\xfe").replace(b"\0", b"")
    if start.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
        from kddreport.tables.workbooks import read_workbook

        return read_workbook(file, options, like)
    if start.startswith(b"PAR1\x15"):
        return read_parquet(file)
    if start.startswith((b"$FL2", b"$FL3", b"<stata_dta>")) or file.name.lower().endswith(".dta"):
        return _read_spss_or_stata(file, options, like)
    for signature, what in _NO_TABLE.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{file.name} is {what}. Save the table itself as CSV or xlsx.")
    if _JSON.match(letters) or (file.name.endswith((".json", ".jsonl")) and _JSON.search(letters)):
        return _read_json(file, _text(file, options))
    if b"@" in letters and _ARFF.search(letters):
        return _read_arff(file, _text(file, options))
    return read_delimited(file, options, like)


def _text(file: File, options: Options) -> str:
    content = file.whole()
    try:
        text = content.decode(find_encoding(content, options.encoding))
    except UnicodeError as error:
        raise damaged(file.name, error) from None
    return text.removeprefix("\ufeff")


def _read_json(file: File, text: str) -> RawTable:
    decoder, values, end = json.JSONDecoder(strict=False), [], 0
    try:
        while start := re.compile(r"\S").search(text, end):
            value, end = decoder.raw_decode(text, start.start())
            values.append(value)
        records = [_flat(record) for record in _records(values[0] if len(values) == 1 else values)]
    except (ValueError, RecursionError) as error:
        raise damaged(file.name, error) from None
    names = list(dict.fromkeys(key for record in records for key in record))
    check_width(file.name, len(names))
    check_size(file.name, cells=len(names) * len(records))
    rows = [[cell_text(record.get(name)) for name in names] for record in records]
    part = Part(text_table(rows, len(names)), file.size)
    return RawTable([cell_text(name) for name in names], part, {"format": "JSON"})


def _records(value: Any) -> list[dict[str, Any]]:
    """The rows in a list of records or of lists, or in any of the forms that pandas writes."""
    if isinstance(value, list):
        if all(isinstance(row, dict) for row in value):
            return value
        if all(isinstance(row, list) for row in value):
            if all(isinstance(cell, str) for cell in value[0]):
                return _named(value[0], value[1:])
            return _named(range(1, len(value[0]) + 1), value)
        raise ValueError("its list holds more than records")
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return _named(value["columns"], value["data"])
    parts = list(value.values())
    lists = [part for part in parts if isinstance(part, list) and part]
    if nested := [part for part in lists if isinstance(part[0], dict | list)]:
        return _records(max(nested, key=len))
    if lists and len(lists) == len(parts):
        return _named(value, zip(*lists, strict=True))
    if parts and all(isinstance(part, dict) for part in parts):
        if all(map(str.isdigit, value)) and not all(map(str.isdigit, parts[0])):
            return parts
        keys = dict.fromkeys(key for part in parts for key in part)
        return _named(value, ([part.get(key) for part in parts] for key in keys))
    return [value]


def _named(names: Any, rows: Any) -> list[dict[str, Any]]:
    columns = unique_names(map(cell_text, names))
    try:
        return [dict(zip(columns, row, strict=True)) for row in rows]
    except (TypeError, ValueError):
        raise ValueError("its rows differ in length") from None


def _flat(record: dict[str, Any], prefix: str = "") -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in record.items():
        flat |= (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
        )
    return flat


def _read_arff(file: File, text: str) -> RawTable:
    import arff

    text = re.sub(r"\r\n?", "\n", text)
    marker = re.search(r"(?im)^[ \t]*@data\b.*\n?", text)
    header, body = (text[: marker.end()], text[marker.end() :]) if marker else (text, "")
    body = re.sub(r"(?m)^[ \t]*%.*", "", body)
    is_sparse = body.lstrip().startswith("{")
    # The library knows no dates, and gives up on the stray tabs and commas of real files.
    header = re.sub(r"(?im)^(\s*@attribute\s.*\s)date(\s+[\"'y].*)?\s*$", r"\1string", header)
    # KEEL adds each number's range, and lists the inputs and outputs.
    header = re.sub(r"(?im)(?<=real|eger)[ \t]*\[.*\][ \t]*$|^@(in|out)puts?\b.*", "", header)
    try:
        loaded = arff.loads(header.replace("\t", " ") + "\n" + body * is_sparse)
    except (arff.ArffException, ValueError, IndexError) as error:
        # Its messages cannot be formatted when the faulty line holds a percent sign.
        raise damaged(file.name, ValueError(f"ARFF fault: {type(error).__name__}")) from None
    names = unique_names(name for name, _ in loaded["attributes"])
    kinds = [kind for _, kind in loaded["attributes"]]
    numeric = tuple(at for at, kind in enumerate(kinds) if kind in ("NUMERIC", "REAL", "INTEGER"))
    rows: Sequence[Sequence[str]] = [list(map(cell_text, row)) for row in loaded["data"]]
    if not is_sparse:
        delimiter = "," if "," in body else " "
        quote = "'" if body.count("'") > body.count('"') else '"'
        rows = list(Dialect(delimiter, quote, padded=True, escape="\\").rows(body))
    where = RowSpan(file.name, header.count("\n"))
    table, repairs = rectangular(rows, Layout(names, 0, 0, (), numeric), where, ",")
    table = table.filter([bool(filled(row)) for row in rows]) if rows else table
    labels = frozenset(name for name, kind in zip(names, kinds, strict=True) if type(kind) is list)
    return RawTable(
        names, Part(table, file.size, repairs), {"format": "ARFF"}, FormatDefaults(labels=labels)
    )


def _read_spss_or_stata(file: File, options: Options, like: Styles | None) -> RawTable:
    """Declared missing values are missing. Ratings stay numbers, though labelled."""
    import pyreadstat

    content = file.whole()
    is_spss = content.startswith(b"$FL")
    read: Any = pyreadstat.read_sav if is_spss else pyreadstat.read_dta
    try:
        frame, about = read(io.BytesIO(content), encoding=options.encoding)
    except (pyreadstat.ReadstatError, pyreadstat.PyreadstatError, UnicodeError) as error:
        raise damaged(file.name, error) from None
    names = list(frame.columns)
    kinds = wanted_kinds(names, options, frozenset(), like)
    target = matching(options.target or "", names)
    hints: dict[str, Hint] = {}
    for name, labels in about.variable_value_labels.items():
        values = frame[name].dropna().unique()
        words = {labels.get(value, "") for value in values} - {""}
        if len(words) < len(values) and kinds.get(name) != "text":
            continue
        is_nominal = about.variable_measure.get(name) == "nominal"
        is_class = name in target and (is_nominal or len(values) <= 5)
        is_code = is_nominal and len(values) > 2 and not label_a_rating(words)
        if kinds.get(name, "text" if is_class or is_code or len(values) == 2 else "") == "text":
            texts = {
                v: labels.get(v) or (v if isinstance(v, str) else number_text(v)) for v in values
            }
            frame[name] = pd.Categorical(frame[name].map(texts))
        if is_code and name not in kinds:
            hints[name] = "code"
    raw = read_frame(frame, "SPSS" if is_spss else "Stata")
    return replace(raw, head=replace(raw.head, size=file.size), hints=hints)
