"""Engines hold a table's rows and map functions over them. They know no statistics."""

from kddreport.core.options import Options
from kddreport.engines.rows import ParsedTable, Progress, no_progress
from kddreport.tables.source import Data, Source


def read_table(
    data: Data, options: Options, progress: Progress = no_progress, like: Source | None = None
) -> tuple[Source, ParsedTable]:
    """Parse a table on the chosen engine. `like` is the table that it holds more rows of."""
    from kddreport.engines.ahead import ReadAhead

    if isinstance(data, ReadAhead):
        return data.take()
    if options.engine == "spark" or is_spark_frame(data):
        from kddreport.engines.spark import read
    else:
        from kddreport.engines.local import read
    return read(data, options, progress, like)


def is_spark_frame(data: object) -> bool:
    """Tell by the class's name: in Spark 3.5, classic and Connect frames share no base class."""
    return any(
        kind.__name__ == "DataFrame" and kind.__module__.startswith("pyspark.sql.")
        for kind in type(data).__mro__
    )
