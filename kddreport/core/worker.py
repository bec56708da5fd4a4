"""A process for work on untrusted input, which is stopped when it takes too much."""

import faulthandler
import gc
import os
import pickle
import signal
import subprocess
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from typing import Any, Generic, Self, TypeVar

import psutil

Result = TypeVar("Result")

POLL_SECONDS = 0.25
"""Each look at the memory lists every process of the machine, so a usual call ends before it."""
_ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"), "1")


class Stopped(Exception):
    """The work went past a limit, or crashed its process. The message is a predicate."""


class Fault(Exception):
    """The work raised an exception that it was not meant to. The message names it and its place."""


class Worker(Generic[Result]):
    """Calls `work` in a process that keeps its state from call to call, and is replaced if stopped.

    It is a plain subprocess, since `multiprocessing` would run the user's script again, and it is
    watched from outside, since only Linux enforces a process's own limit on memory.
    """

    def __init__(self, work: Callable[..., Result], seconds: float, megabytes: int) -> None:
        self._work, self._seconds, self._megabytes = work, seconds, megabytes
        self._calls, self._exchanges = ThreadPoolExecutor(1), ThreadPoolExecutor(1)
        self._process: subprocess.Popen[bytes] | None = None
        self._is_closed = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._is_closed = True
        self._calls.shutdown(cancel_futures=True)
        self._stop()
        self._exchanges.shutdown()

    def submit(self, *arguments: object) -> Future[Result]:
        """Its result raises `Stopped` or `Fault` if there is none."""
        return self._calls.submit(self._call, arguments)

    def _call(self, arguments: tuple[object, ...]) -> Result:
        request = pickle.dumps((None if self._process else self._work, arguments, self._seconds))
        process = self._process = self._process or _start()
        answer = self._exchanges.submit(_exchange, process, request)
        deadline = time.monotonic() + self._seconds
        try:
            while not self._is_closed:
                with suppress(TimeoutError):
                    result: Result = answer.result(POLL_SECONDS)
                    return result
                if time.monotonic() > deadline:
                    raise Stopped(f"took more than {self._seconds:g} seconds")
                if _megabytes(process) > self._megabytes:
                    raise Stopped(f"took more than {self._megabytes} MB of memory")
            raise Stopped("was cancelled")
        except Stopped:
            self._stop()
            raise

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            for member in reversed(_family(process)):
                with suppress(psutil.NoSuchProcess):
                    member.kill()
            with suppress(OSError), process:  # Closes its pipes, and waits for it.
                pass


def _start() -> "subprocess.Popen[bytes]":
    # With -P, no file in the current folder is imported: it may be a student's.
    command = [sys.executable, "-P", "-c", f"import {__name__} as w; w._serve({os.getpid()})"]
    environment = os.environ | _ONE_THREAD | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))}
    return subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=environment)


def _exchange(process: "subprocess.Popen[bytes]", request: bytes) -> Any:
    assert process.stdin and process.stdout
    try:
        process.stdin.write(request)
        process.stdin.flush()
        answer = pickle.load(process.stdout)
    except (OSError, EOFError, pickle.UnpicklingError):
        answer = Stopped("crashed")
    if isinstance(answer, Stopped | Fault):
        raise answer
    return answer


def _family(process: "subprocess.Popen[bytes]") -> list[psutil.Process]:
    """On Windows, a virtual environment's Python is a launcher, and its child does the work."""
    try:
        started = psutil.Process(process.pid)
        return [started, *started.children(recursive=True)]
    except psutil.NoSuchProcess:
        return []


def _megabytes(process: "subprocess.Popen[bytes]") -> float:
    try:
        return float(sum(member.memory_info().rss for member in _family(process))) / 2**20
    except psutil.Error:  # It has just ended.
        return 0


def _serve(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # The parent answers Ctrl-C, and stops us.
    threading.Thread(target=_exit_after, args=[psutil.Process(parent)], daemon=True).start()
    gc.set_threshold(1_500_000)  # Searching the libraries' objects for garbage slows their loading.
    answers, nowhere = os.fdopen(os.dup(1), "wb"), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 1)
    work: Any = None
    while True:
        try:
            given, arguments, seconds = pickle.load(sys.stdin.buffer)
        except EOFError:
            return
        work = given or work
        # Ends an orphan even while it is stuck in code that lets no other thread run.
        faulthandler.dump_traceback_later(seconds + 5, exit=True, file=nowhere)
        try:
            answer = pickle.dumps(work(*arguments))
        except MemoryError:
            answer = pickle.dumps(Stopped("asked for more memory than there is"))
        except Exception as error:
            answer = pickle.dumps(Fault(_describe(error)))
        faulthandler.cancel_dump_traceback_later()
        answers.write(answer)
        answers.flush()


def _exit_after(parent: psutil.Process) -> None:
    with suppress(psutil.NoSuchProcess):
        while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
            time.sleep(2 * POLL_SECONDS)
    os._exit(1)


def _describe(error: Exception) -> str:
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} in {place.name}, line {place.lineno}: {str(error)[:200]}"
