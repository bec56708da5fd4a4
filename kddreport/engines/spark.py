"""The Spark engine: the same blocks and the same functions as the local one, on executors."""

import copy
import pickle
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial, reduce
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from kddreport.core.options import Options
from kddreport.engines.rows import Census, IndexOf, Operation, ParsedTable, Progress, T
from kddreport.engines.spark_session import session_for
from kddreport.errors import InputError
from kddreport.tables.dialect import DELIMITER_NAMES
from kddreport.tables.frames import CELLS_IN_A_PART, Conversion
from kddreport.tables.slices import PIECES_IN_THE_FIRST
from kddreport.tables.source import Block, Data, Source, open_source

HEAD_CELLS = 2_000_000
BLOCKS_PER_TASK = 8


def read(
    data: Data, options: Options, progress: Progress, like: Source | None
) -> tuple[Source, ParsedTable]:
    progress("Starting Spark", None)
    is_path = isinstance(data, str | Path)
    if str(data if is_path else "") == "-":
        raise InputError("Spark's executors cannot read a pipe. Save the table to a file.")
    if is_path and "://" not in str(data) and not Path(data).is_dir():  # type: ignore[arg-type]
        data = Path(data).resolve()  # type: ignore[arg-type]
    elif not isinstance(data, pd.DataFrame):
        frame = _spark_read(str(data), options) if is_path else data
        progress("Reading the table", None)
        return _from_frame(frame, options, like)
    source = open_source(data, options, like)
    spark = session_for(options)
    progress("Reading the table", None)
    return source, SparkTable(_blocks_of(source, spark))


def _blocks_of(source: Source, spark: Any) -> Any:
    """One task cuts the file between rows, as only a pass from its start can; all parse it."""
    context, clean = spark.sparkContext, source.cleaner()
    head = context.parallelize([source.raw.head], 1)
    blocks = head.map(_guarded(partial(clean, foreseen=not source.inherited, coded=True)))
    if source.raw.rest is None:
        return blocks

    def cut(rest: Any) -> Iterator[tuple[int, Any]]:
        try:
            yield from enumerate(rest())
        except InputError as error:
            yield 0, error

    jobs = context.parallelize([partial(source.raw.rest, source.styles)], 1).flatMap(cut)
    # Neighbours stay together, and so the blocks keep their order.
    expected = max(PIECES_IN_THE_FIRST * (source.size or 0) // max(source.raw.head.size, 1), 1)
    each = min(-(-expected // context.defaultParallelism), BLOCKS_PER_TASK)
    tasks = -(-expected // each)
    spread = jobs.partitionBy(tasks, lambda place: min(place // each, tasks - 1)).values()
    return blocks + spread.map(_guarded(lambda job: clean(job(), foreseen=False, coded=True)))


def _spark_read(path: str, options: Options) -> Any:
    """A folder of parts, or a URL of Spark's file systems. CSV cells arrive as text."""
    spark = session_for(options)
    from pyspark.errors import PySparkException

    try:
        names = spark.read.format("binaryFile").load(path).inputFiles()
        if "parquet" in path.lower() or any(".parquet" in name for name in names):
            return spark.read.parquet(path)
        delimiter = DELIMITER_NAMES.get(options.delimiter or "", options.delimiter) or ","
        has_header = options.header != 0
        frame = spark.read.csv(path, sep=delimiter, header=has_header, escape='"', multiLine=True)
        return frame if has_header else frame.toDF(*map(str, range(1, len(frame.columns) + 1)))
    except PySparkException as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"Spark cannot read {path}: {cause} Check the path.") from None


def _from_frame(frame: Any, options: Options, like: Source | None) -> tuple[Source, ParsedTable]:
    session_for(options, frame.sparkSession)
    conversion, raw = Conversion.of(_head(frame), "DataFrame")
    source = open_source(raw, options, like)
    clean = source.cleaner()

    block_of = _guarded(lambda table: clean(conversion.part(table), foreseen=False, coded=True))
    return source, SparkTable(_map_tables(frame, block_of))


def _head(frame: Any) -> pa.Table:
    """The first rows. Spark 3.5 has no `toArrow`."""
    rows = max(HEAD_CELLS // max(len(frame.columns), 1), 500)
    tables = _map_tables(frame.limit(rows), lambda table: table).collect()
    return pa.concat_tables(tables) if tables else pa.table({})


def _map_tables(frame: Any, work: Callable[[pa.Table], object]) -> Any:
    """Run `work` on a DataFrame's rows as Arrow tables, and return an RDD of the results."""

    def pickled(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.RecordBatch]:
        for table in _gathered(batches):
            yield pa.record_batch([pa.array([pickle.dumps(work(table))])], ["result"])

    return frame.mapInArrow(pickled, "result binary").rdd.map(lambda row: pickle.loads(row.result))


def _gathered(batches: Iterable[pa.RecordBatch]) -> Iterator[pa.Table]:
    """Join Spark's small batches into blocks of the size that the local engine uses."""
    held: list[pa.RecordBatch] = []
    for batch in batches:
        held.append(batch)
        if sum(one.num_rows for one in held) * batch.num_columns >= CELLS_IN_A_PART:
            yield pa.Table.from_batches(held)
            held = []
    if held:
        yield pa.Table.from_batches(held)


class SparkTable:
    _parent: "SparkTable"

    def __init__(self, blocks: Any) -> None:
        from pyspark import StorageLevel

        self._blocks = blocks.persist(StorageLevel.MEMORY_AND_DISK)
        weakref.finalize(self, _release, blocks).atexit = False
        self.census = self._fold(Census.of, Census.merge)

    def map(self, work: Callable[[pd.DataFrame], T]) -> Iterator[T]:
        results = self._blocks.map(_guarded(lambda block: work(block.frame)))
        return map(_raised, results.toLocalIterator(prefetchPartitions=True))

    def fold(self, summarise: Callable[[pd.DataFrame], T], merge: Callable[[T, T], T]) -> T:
        return self._fold(lambda block: summarise(block.frame), merge)

    def prepared(self, operation: Operation, index_of: IndexOf) -> ParsedTable:
        def prepare(block: Block) -> Block:
            frame = operation(block.frame)
            return replace(block, frame=frame.set_axis(index_of(frame)))

        table = copy.copy(self)
        table._blocks = self._blocks.map(_guarded(prepare))
        table._parent = self  # Its cached blocks must last as long.
        return table

    def _fold(self, summarise: Callable[[Block], T], merge: Callable[[T, T], T]) -> T:
        def of_partition(blocks: Iterable[Block | InputError]) -> Iterator[T | InputError]:
            summaries = (summarise(_raised(block)) for block in blocks)
            with suppress(StopIteration):
                yield _guarded(lambda rest: reduce(merge, rest, next(rest)))(summaries)

        # Merging in the partitions' order, not as they finish, keeps the last digits repeatable.
        summaries = self._blocks.mapPartitions(of_partition)
        context, parts = summaries.context, range(summaries.getNumPartitions())
        wave = 4 * context.defaultParallelism
        waves = (context.runJob(summaries, list, parts[at : at + wave]) for at in parts[::wave])
        merged: T = reduce(merge, (_raised(summary) for done in waves for summary in done))
        return merged


def _guarded(work: Callable[[Any], T]) -> Callable[[Any], T | InputError]:
    """An `InputError` travels as a value. Raised on an executor, it would arrive as Java's."""

    def run(item: Any) -> T | InputError:
        try:
            return work(_raised(item))
        except InputError as error:
            return error

    return run


def _raised(result: T | InputError) -> T:
    if isinstance(result, InputError):
        raise result
    return result


def _release(blocks: Any) -> None:
    with suppress(Exception):  # The caller may have stopped their Spark already.
        blocks.unpersist()
