"""Work on several cores, in bounded memory."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, nullcontext
from functools import lru_cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

WORKERS = min(os.cpu_count() or 1, 8)
THREADED_COLUMNS = 1_000

Item = TypeVar("Item")
Result = TypeVar("Result")


def threads_for(columns: int) -> AbstractContextManager[object]:
    """Small products gain nothing from threads, and on a busy machine each waits for them all."""
    return one_thread() if columns < THREADED_COLUMNS else nullcontext()


def one_thread() -> AbstractContextManager[object]:
    """It binds only the libraries that are loaded, so import scikit-learn's parts first."""
    limits: AbstractContextManager[object] = _libraries(len(sys.modules)).limit(limits=1)
    return limits


@lru_cache(maxsize=1)
def _libraries(modules: int) -> ThreadpoolController:
    """Finding them takes milliseconds, and only an import adds one."""
    return ThreadpoolController()


def spread(work: Callable[[Item], Result], items: Iterable[Item], count: int) -> Iterator[Result]:
    """Map over `count` items of numerical work, in order."""
    if count == 1:
        yield from map(work, items)
        return
    # Each item has a core to itself, so the linear algebra must not ask for more.
    with one_thread():
        yield from map_in_order(work, items, WORKERS)


def map_in_order(
    work: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """Map in order. `Executor.map` would take in every item before it gave the first result."""
    with ThreadPoolExecutor(workers) as pool:
        running: deque[Future[Result]] = deque()
        for item in items:
            running.append(pool.submit(work, item))
            if len(running) > workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
