"""The local engine: blocks in memory while they are few, then in a nameless temporary file."""

import pickle
import tempfile
import weakref
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import cached_property, reduce
from itertools import accumulate, zip_longest
from typing import IO, Generic, Self

import numpy as np
import pandas as pd

from kddreport.core.options import Options
from kddreport.core.threads import Item, spread
from kddreport.engines.rows import Census, IndexOf, Operation, ParsedTable, Progress, T
from kddreport.errors import InputError
from kddreport.tables.source import Block, Data, Source, open_source

BYTES_IN_MEMORY = 96 * 2**20
ALIGNMENT = 64
SMALL_ARRAY = 2**16

_Prepared = tuple["pd.Index[int]", pd.DataFrame | None]
"""A block's index, and its rows if the operation changed them."""


def read(
    data: Data, options: Options, progress: Progress, like: Source | None
) -> tuple[Source, ParsedTable]:
    source = open_source(data, options, like)

    def blocks() -> Iterator[Block]:
        done = 0
        for block in source.blocks(coded=True):
            done += block.size
            progress("Reading the table", min(done / source.size, 1) if source.size else None)
            yield block

    return source, LocalTable(blocks())


class LocalTable:
    def __init__(self, blocks: Iterable[Block]) -> None:
        self.census, self._frames = Census(), _SpillingList[pd.DataFrame]()
        for block in blocks:
            self._frames.add(block.frame)
            self.census = self.census.merge(Census.of(block))

    @classmethod
    def of(cls, frame: pd.DataFrame) -> Self:
        return cls([Block(frame, Counter(), 0)])

    def map(self, work: Callable[[pd.DataFrame], T]) -> Iterator[T]:
        return spread(work, self._frames, len(self._frames))

    def fold(self, summarise: Callable[[pd.DataFrame], T], merge: Callable[[T, T], T]) -> T:
        return reduce(merge, self.map(summarise))

    def prepared(self, operation: Operation, index_of: IndexOf) -> ParsedTable:
        return _PreparedTable(self, operation, index_of)


class _PreparedTable(LocalTable):
    """Keeps what its first pass made, which would be most of each later one's work."""

    def __init__(self, table: LocalTable, operation: Operation, index_of: IndexOf) -> None:
        self.census, self._frames = table.census, table._frames
        self._operation, self._index_of = operation, index_of
        self._kept: _SpillingList[_Prepared] | None = None

    def map(self, work: Callable[[pd.DataFrame], T]) -> Iterator[T]:
        def run(pair: tuple[pd.DataFrame, _Prepared | None]) -> tuple[_Prepared, T]:
            block, kept = pair
            index, changed = kept = kept or self._prepare(block)
            return kept, work((block if changed is None else changed).set_axis(index))

        known, found = self._kept, _SpillingList[_Prepared]()
        pairs = zip_longest(self._frames, known or ())
        for kept, result in spread(run, pairs, len(self._frames)):
            if known is None:
                found.add(kept)
            yield result
        self._kept = known or found

    def _prepare(self, block: pd.DataFrame) -> _Prepared:
        frame = self._operation(block)
        return self._index_of(frame), None if frame is block else frame


class _SpillingList(Generic[Item]):
    """A list that moves on to disk once it is large. Arrays are mapped from there, not copied."""

    def __init__(self) -> None:
        self._bytes = 0
        self._held: list[Item] = []
        self._spilt: list[tuple[int, list[int]]] = []
        """Where each item starts in the file, and the sizes of its pickle and its arrays."""

    def add(self, item: Item) -> None:
        arrays: list[pickle.PickleBuffer] = []

        def stays_inside(array: pickle.PickleBuffer) -> bool:
            """The columns' names outlive their block, and would keep all of it mapped."""
            if not (is_small := array.raw().nbytes < SMALL_ARRAY):
                arrays.append(array)
            return is_small

        pickled = pickle.dumps(item, protocol=5, buffer_callback=stays_inside)
        parts = [memoryview(pickled), *(array.raw() for array in arrays)]
        if self._bytes < BYTES_IN_MEMORY:
            self._held.append(item)
            self._bytes += sum(map(len, parts))
            return
        try:
            self._spilt.append((self._file.tell(), list(map(len, parts))))
            for part in parts:
                self._file.writelines([part, bytes(-len(part) % ALIGNMENT)])
            self._file.flush()
        except OSError as error:
            raise InputError(
                f"The parsed rows cannot be kept in {tempfile.gettempdir()}: {error.strerror}. "
                "They need 8 to 16 bytes a cell. Free some space, or set TMPDIR to a larger disk."
            ) from error

    def __len__(self) -> int:
        return len(self._held) + len(self._spilt)

    def __iter__(self) -> Iterator[Item]:
        yield from self._held
        for offset, sizes in self._spilt:
            *starts, end = accumulate((size + -size % ALIGNMENT for size in sizes), initial=0)
            mapped = np.memmap(self._file, mode="c", offset=offset, shape=end).data
            pickled, *arrays = (mapped[at : at + n] for at, n in zip(starts, sizes, strict=True))
            yield pickle.loads(pickled, buffers=arrays)

    @cached_property
    def _file(self) -> IO[bytes]:
        # Having no name, it cannot outlive the process, however that ends.
        file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, file.close)
        return file
