"""A file that is parsed while the rest of the program is still being imported."""

from pathlib import Path
from queue import SimpleQueue
from threading import Thread

from kddreport.core.options import Options
from kddreport.engines import local
from kddreport.engines.rows import ParsedTable, Progress
from kddreport.tables.source import Source

WORTHWHILE_BYTES = 2**24


class ReadAhead:
    """It stands for its path wherever a path is taken."""

    def __init__(self, path: str, options: Options, progress: Progress) -> None:
        self._path, self._parsed = path, SimpleQueue[tuple[Source, ParsedTable] | Exception]()
        # An executor's thread would read on after Ctrl-C.
        Thread(target=self._read, args=(options, progress), daemon=True).start()

    def __fspath__(self) -> str:
        return self._path

    def take(self) -> tuple[Source, ParsedTable]:
        """Once only, so that the rows are not held here when their taker lets them go."""
        if isinstance(parsed := self._parsed.get(), Exception):
            raise parsed
        return parsed

    def _read(self, options: Options, progress: Progress) -> None:
        try:
            self._parsed.put(local.read(self._path, options, progress, None))
        except Exception as error:
            self._parsed.put(error)


def read_ahead(path: str, options: Options, progress: Progress) -> str | ReadAhead:
    is_large = Path(path).is_file() and Path(path).stat().st_size > WORTHWHILE_BYTES
    return ReadAhead(path, options, progress) if is_large and options.engine != "spark" else path
