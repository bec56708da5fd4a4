"""Engines hold a table's rows and map functions over them. They know no statistics."""

import sys

from kddreport.core.options import Options
from kddreport.engines.rows import ParsedTable, Progress, no_progress
from kddreport.tables.source import Data, Source


def read_table(
    data: Data, options: Options, progress: Progress = no_progress, like: Source | None = None
) -> tuple[Source, ParsedTable]:
    """Parse a table on the chosen engine. `like` is the table that it holds more rows of."""
    if options.engine == "spark" or is_spark_frame(data):
        from kddreport.engines.spark import read
    else:
        from kddreport.engines.local import read
    return read(data, options, progress, like)


def is_spark_frame(data: object) -> bool:
    # Whoever holds one has imported PySpark already.
    spark = sys.modules.get("pyspark.sql")
    return spark is not None and isinstance(data, spark.DataFrame)
