"""Notebooks and scripts. Comments count as prose."""

import json
import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby
from typing import Any

from kddreport.errors import InputError
from kddreport.grading.leakage import Cell
from kddreport.grading.passages import Passage, Source, prose
from kddreport.grading.readers.listings import with_listings
from kddreport.grading.readers.markup import markdown
from kddreport.grading.readers.plain import decode
from kddreport.grading.readers.typesetting import NOTEBOOK, png_size

LONGEST_OUTPUT = 4000
_DISABLED_CODE = re.compile(r"[\w\])]\.\w+[(\[]|^\w+\(|^[\w.,\[\]'\" ]{1,60}= ?\S|^(from|import) ")


def read_notebook(name: str, data: bytes) -> Source:
    match json.loads(data):
        case {"cells": list(listed)} | {"worksheets": [{"cells": list(listed)}, *_]} if all(
            isinstance(cell, dict) and "cell_type" in cell for cell in listed
        ):
            pass
        case _:
            raise InputError("It is not a notebook. Save it again from Jupyter.")
    passages: list[Passage] = []
    cells = []
    for number, cell in enumerate(listed, 1):
        text = "".join(cell.get("source") or cell.get("input") or "")
        if cell["cell_type"] == "code":
            cells.append(Cell(text, number))
            found = [*_code(text), *(p for one in cell.get("outputs") or () for p in _output(one))]
        else:
            found = list(_markdown(text))
        passages += (replace(passage, place=f"cell {number}") for passage in found)
    return Source(name, tuple(passages), tuple(cells), is_program=True)


def read_script(name: str, data: bytes) -> Source:
    text = decode(data)
    return Source(name, tuple(_code(text)), (Cell(text, None),), is_program=True)


def _markdown(text: str) -> Iterator[Passage]:
    return with_listings(markdown(text, NOTEBOOK))


def _code(text: str) -> Iterator[Passage]:
    lines = enumerate(text.splitlines(), 1)
    for is_comment, run in groupby(lines, key=lambda line: line[1].lstrip().startswith("#")):
        numbers, texts = zip(*run, strict=True)
        place = f"line {numbers[0]}"
        if is_comment:
            comments = (line.strip("#%=-* \t") for line in texts)
            for comment in _joined([c for c in comments if not _DISABLED_CODE.search(c[:200])]):
                yield from prose(comment, place)
        elif any(line.strip() for line in texts):
            code = "\n".join(texts)
            yield Passage("code", code, place, height=NOTEBOOK.for_code().room(code))


def _joined(comments: list[str]) -> list[str]:
    """Comments seldom end in a full stop, so only a lower-case line continues the one above."""
    return re.split(r"\n(?![a-z])", "\n".join(comments))


def _output(output: dict[str, Any]) -> Iterator[Passage]:
    shown = output.get("data", {})
    if "text/markdown" in shown:
        yield from _markdown("".join(shown["text/markdown"]))
    elif any(kind.startswith("image/") or "plotly" in kind for kind in shown):
        natural = png_size("".join(shown.get("image/png", "")[:32]))
        yield Passage("picture", "", "", height=NOTEBOOK.picture(natural=natural))
    elif text := "".join(output.get("text") or shown.get("text/plain") or ""):
        text = text[:LONGEST_OUTPUT]
        yield Passage("output", text, "", height=NOTEBOOK.for_code().room(text))
