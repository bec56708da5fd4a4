"""The local engine: blocks in memory while they are few, then in a nameless temporary file."""

import os
import pickle
import tempfile
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, reduce
from itertools import zip_longest
from typing import IO, Generic, Self

import pandas as pd
from threadpoolctl import threadpool_limits

from kddreport.core.options import Options
from kddreport.core.threads import Item, map_in_order
from kddreport.engines.rows import Census, IndexOf, ParsedTable, Progress, T
from kddreport.errors import InputError
from kddreport.tables.source import Block, Data, Source, open_source

CELLS_IN_MEMORY = 2_000_000
WORKERS = min(os.cpu_count() or 1, 8)


def read(
    data: Data, options: Options, progress: Progress, like: Source | None
) -> tuple[Source, ParsedTable]:
    source = open_source(data, options, like)

    def blocks() -> Iterator[Block]:
        done = 0
        for block in source.blocks():
            done += block.size
            progress("Reading the table", min(done / source.size, 1) if source.size else None)
            yield block

    return source, LocalTable(blocks())


class LocalTable:
    def __init__(self, blocks: Iterable[Block]) -> None:
        self.census, self._frames = Census(), _SpillingList[pd.DataFrame]()
        for block in blocks:
            self._frames.add(block.frame, block.frame.size)
            self.census = self.census.merge(Census.of(block))

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        return cls([Block(frame, Counter(), 0)])

    def map(self, work: Callable[[pd.DataFrame], T]) -> Iterator[T]:
        return _spread(work, self._frames, len(self._frames))

    def fold(self, summarise: Callable[[pd.DataFrame], T], merge: Callable[[T, T], T]) -> T:
        return reduce(merge, self.map(summarise))

    def indexed(self, index_of: IndexOf) -> ParsedTable:
        return _IndexedTable(self, index_of)


class _IndexedTable(LocalTable):
    """Keeps the indexes from its first pass, where they would be most of each later one's work."""

    def __init__(self, table: LocalTable, index_of: IndexOf) -> None:
        self.census, self._frames, self._index_of = table.census, table._frames, index_of
        self._indexes: _SpillingList[pd.Index[int]] | None = None

    def map(self, work: Callable[[pd.DataFrame], T]) -> Iterator[T]:
        def run(pair: "tuple[pd.DataFrame, pd.Index[int] | None]") -> "tuple[pd.Index[int], T]":
            frame, index = pair
            index = self._index_of(frame) if index is None else index
            return index, work(frame.set_axis(index))

        known, found = self._indexes, _SpillingList["pd.Index[int]"]()
        for index, result in _spread(
            run, zip_longest(self._frames, known or ()), len(self._frames)
        ):
            if known is None:
                found.add(index, len(index))
            yield result
        self._indexes = known or found


def _spread(work: Callable[[Item], T], items: Iterable[Item], count: int) -> Iterator[T]:
    if count == 1:
        yield from map(work, items)
        return
    # Each block has a core to itself, so the linear algebra must not ask for more.
    with threadpool_limits(1):
        yield from map_in_order(work, items, WORKERS)


class _SpillingList(Generic[Item]):
    """A list that moves on to disk once it holds many cells."""

    def __init__(self) -> None:
        self._cells = 0
        self._held: list[Item] = []
        self._offsets: list[int] = []

    def add(self, item: Item, cells: int) -> None:
        if self._cells < CELLS_IN_MEMORY:
            self._held.append(item)
            self._cells += cells
            return
        try:
            self._offsets.append(self._file.tell())
            pickle.dump(item, self._file, protocol=5)
        except OSError as error:
            raise InputError(
                f"The parsed rows cannot be kept in {tempfile.gettempdir()}: {error.strerror}. "
                "They need 8 bytes a cell. Free some space, or set TMPDIR to a larger disk."
            ) from error

    def __len__(self) -> int:
        return len(self._held) + len(self._offsets)

    def __iter__(self) -> Iterator[Item]:
        yield from self._held
        for offset in self._offsets:
            self._file.seek(offset)
            yield pickle.load(self._file)

    @cached_property
    def _file(self) -> IO[bytes]:
        # Having no name, it cannot outlive the process, however that ends.
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file
