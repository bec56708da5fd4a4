"""Work on several cores, in bounded memory."""

import os
import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from functools import lru_cache
from threading import Lock
from typing import TypeVar

from threadpoolctl import ThreadpoolController

_CORES = len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count()
WORKERS = min(_CORES or 1, 8)
THREADED_COLUMNS = 1_000

Item = TypeVar("Item")
Result = TypeVar("Result")

_LIMITING_BLAS = Lock()


def threads_for(columns: int) -> AbstractContextManager[object]:
    """Small products gain nothing from threads, and on a busy machine each waits for them all."""
    return one_thread() if columns < THREADED_COLUMNS else nullcontext()


@contextmanager
def one_thread() -> Iterator[None]:
    """It binds only the libraries that are loaded, so import scikit-learn's parts first."""
    libraries = _libraries(len(sys.modules))
    with ExitStack() as limits:
        limits.enter_context(libraries.select(user_api="openmp").limit(limits=1))
        # That limit is each thread's own. This one is shared: a second run would restore it to 1.
        if _LIMITING_BLAS.acquire(blocking=False):
            limits.callback(_LIMITING_BLAS.release)
            limits.enter_context(libraries.select(user_api="blas").limit(limits=1))
        yield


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
