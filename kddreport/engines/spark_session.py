"""Finding or starting Spark, and sending it this package."""

import atexit
import logging
import os
import shutil
import signal
import sys
import tempfile
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import Any

from kddreport.core.options import Options
from kddreport.core.version import VERSION
from kddreport.errors import InputError

PACKAGE = Path(__file__).parents[1]


def session_for(options: Options, given: Any = None) -> Any:
    """The session of the caller's DataFrame, else their running one, else a new one."""
    try:
        from pyspark.sql import SparkSession
    except ImportError:
        raise InputError(
            "--engine spark needs PySpark. Run 'pip install pyspark', or leave the option out: "
            "the local engine streams tables of any size."
        ) from None
    spark = given or SparkSession.getActiveSession() or _start(SparkSession.builder, options.master)
    if type(spark).__module__.startswith("pyspark.sql.connect"):
        raise InputError(
            "The Spark engine needs RDDs, and Spark Connect has none; Databricks' serverless and "
            "shared clusters use it. Pass frame.toPandas(), or the path of a CSV or Parquet file "
            "of any size, without --engine spark. Or attach to a dedicated cluster."
        )
    context = spark.sparkContext
    if options.master not in (None, context.master):
        raise InputError(
            f"Spark is already running on {context.master}. Leave out --master, or stop it first."
        )
    _send_package(context)
    return spark


def _start(builder: Any, master: str | None) -> Any:
    home = os.environ.get("JAVA_HOME")
    if not shutil.which("java", path=str(Path(home, "bin")) if home else None):
        raise InputError(
            "--engine spark needs Java 17 or later, and none was found. Install it (on Debian or "
            "Ubuntu: sudo apt install default-jre-headless) or mend JAVA_HOME."
        )
    settings = {
        "spark.ui.enabled": "false",
        "spark.ui.showConsoleProgress": "false",
    }
    if (master or "local").startswith("local"):
        os.environ.setdefault("PYSPARK_PYTHON", sys.executable)
        os.environ.setdefault("SPARK_LOCAL_IP", "127.0.0.1")
        settings |= {"spark.driver.host": "127.0.0.1", "spark.driver.memory": "2g"}
    # Under spark-submit, the master is the one that it was given.
    builder = builder.master(master) if master else builder
    on_interrupt = signal.getsignal(signal.SIGINT)
    try:
        with _without_banner():
            spark = builder.appName("kddreport").config(map=settings).getOrCreate()
    except Exception as error:
        cause = next((line for line in str(error).splitlines() if "Exception" in line), error)
        raise InputError(
            f"Spark did not start ({str(cause).strip(': ')}). It needs Java 17 or later, and a "
            "--master that can be reached."
        ) from None
    # PySpark's own handler talks to a Java that the same Ctrl-C has just stopped.
    with suppress(ValueError):  # Only the main thread may set a handler.
        signal.signal(signal.SIGINT, on_interrupt)
    logging.getLogger("py4j").setLevel(logging.CRITICAL)
    logging.getLogger().addFilter(lambda record: "py4j" not in record.pathname)
    return spark


@contextmanager
def _without_banner() -> Iterator[None]:
    """Java inherits standard error, and would fill it with logs. Its errors reach us anyway."""
    kept = os.dup(2)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 2)
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)


@cache
def _send_package(context: Any) -> None:
    """Executors need the dependencies, but no install of this package."""
    folder = tempfile.mkdtemp(prefix="kddreport-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    archive = Path(folder, f"kddreport-{VERSION}.zip")
    with zipfile.ZipFile(archive, "w") as bundle:
        for path in PACKAGE.rglob("*.py"):
            bundle.write(path, path.relative_to(PACKAGE.parent))
    context.addPyFile(str(archive))
