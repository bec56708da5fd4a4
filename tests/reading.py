"""Read a small file as a user would."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from kddreport.core.options import Options
from kddreport.screens.structure import read_structure
from kddreport.tables.schema import Schema
from kddreport.tables.source import Source, open_source


@dataclass(frozen=True)
class Read:
    source: Source
    schema: Schema
    frame: pd.DataFrame
    unreadable: Counter[str]

    @property
    def cells(self) -> dict[str, list]:
        """By column, with `None` for missing."""
        return self.frame.astype(object).where(self.frame.notna(), None).to_dict("list")

    @property
    def roles(self) -> dict[str, str]:
        return {column.name: column.role for column in self.schema.columns}


def read(data: Path | str | pd.DataFrame, like: Read | None = None, **given) -> Read:
    options = Options.of(given)
    source = open_source(data, options, like and like.source)
    blocks = list(source.blocks())
    frame = pd.concat([block.frame for block in blocks], ignore_index=True)
    schema = like.schema if like else read_structure(frame, source, options).schema
    unreadable = sum((block.unreadable for block in blocks), Counter())
    return Read(source, schema, schema.conform(frame), unreadable)


def saved(folder: Path, content: str | bytes, name: str = "table.csv") -> Path:
    path = folder / name
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path
