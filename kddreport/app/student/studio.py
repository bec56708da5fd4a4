"""The student's projects, and the one worker process that serves them in turn."""

import json
import logging
import threading
import time
from collections.abc import Callable
from concurrent.futures import wait
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path
from typing import Any

import psutil

from kddreport.app.jobs import FAULT, Cancelled, Job, Progress
from kddreport.app.student.choices import numeric, wording
from kddreport.app.student.draft import Brief, Download, Draft, Page
from kddreport.app.student.project import Project
from kddreport.core.worker import Fault, Stopped, Worker
from kddreport.errors import InputError

LONGEST_SECONDS = 86_400
MEMORY_SHARE = 0.8
POLL_SECONDS = 0.05
RESTART_SECONDS = 3
"""Work that has been overtaken is stopped only after this long, about what a new worker costs."""
CANCELLED = "You stopped the work before it was done."


@cache
def _builder() -> Any:
    from kddreport.app.student.builder import Builder

    return Builder()


def _in_worker(*arguments: Any) -> Any:
    """Only the worker loads the library. A call without arguments does just that."""
    return _builder().run(*arguments) if arguments else _builder() and None


class Studio:
    def __init__(self) -> None:
        self.sessions: dict[str, Session] = {}
        self._turn = threading.Lock()
        self._running = ExitStack()
        self._worker: Worker[Any] | None = None

    def warm_up(self) -> None:
        """Load the library while the student is still looking for their file."""
        self._started().submit()

    def call(self, progress: Progress, folder: Path, task: str, *arguments: object) -> Any:
        """A method of `Builder`. If `progress` raises `Cancelled`, the worker is stopped."""
        while not self._turn.acquire(timeout=POLL_SECONDS):
            progress("Waiting for other work", None)
        status = folder / ".progress"
        try:
            future, stage = self._started().submit(task, status, *arguments), ["Starting", None]
            while not wait([future], POLL_SECONDS).done:
                with suppress(OSError, ValueError):  # It may be half written.
                    stage = json.loads(status.read_bytes())
                progress(*stage)  # type: ignore[arg-type]
            answer = future.result()
        except Cancelled:
            self.close()
            raise
        except Stopped as error:
            raise InputError(f"The work {error}. Try --sample, or fewer columns.") from error
        except Fault as error:
            logging.getLogger(__name__).error("A fault in kddreport: %s", error)
            raise InputError(FAULT) from error
        finally:
            with suppress(OSError):
                status.unlink()
            self._turn.release()
        if isinstance(answer, InputError):
            raise answer
        return answer

    def close(self) -> None:
        self._running.close()
        self._worker = None

    def _started(self) -> Worker[Any]:
        if self._worker is None:
            megabytes = int(MEMORY_SHARE * psutil.virtual_memory().total / 2**20)
            worker = Worker(_in_worker, LONGEST_SECONDS, megabytes)
            self._worker = self._running.enter_context(worker)
        return self._worker


@dataclass
class Session:
    """A project that is open, with its latest results. Hold `lock` to change it."""

    studio: Studio
    project: Project
    draft: Draft | None = None
    shown: Page | None = None
    """The last page that worked, which stays in view beside an error."""
    drafting: Job[None] | None = None
    downloading: Job[Download] | None = None
    checking: Job[dict[str, Any]] | None = None
    lock: threading.RLock = field(default_factory=threading.RLock)
    _is_drafting: bool = False

    @property
    def brief(self) -> Brief:
        state, data = self.project.state, self.project.table
        test = self.project.folder / state.test if state.test else None
        return Brief(
            data, test, state.choices, tuple(_modified(one) for one in (data, test) if one)
        )

    @property
    def is_current(self) -> bool:
        return self.draft is not None and self.draft.brief == self.brief

    def refresh(self) -> Job[None] | None:
        """The job that brings the draft up to date, unless it is."""
        with self.lock:
            if not self.is_current and not self._is_drafting:
                self._is_drafting, self.drafting = True, Job(self._catch_up)
            return None if self.is_current else self.drafting

    def start(self, task: str, *arguments: object) -> Job[Any]:
        folder, brief = self.project.folder, self.brief
        return Job(lambda progress: self.studio.call(progress, folder, task, brief, *arguments))

    def _catch_up(self, progress: Progress) -> None:
        """Changes that arrive meanwhile are taken together, in the next round."""
        while True:
            with self.lock:
                if self.is_current:
                    self._is_drafting = False
                    return None
                brief = self.brief
            try:
                draft = self.studio.call(
                    self._watching(progress, brief), self.project.folder, "draft", brief
                )
            except InputError as error:
                draft = self._failed(brief, str(error))
            except Cancelled:
                if self.drafting and self.drafting.is_cancelled:
                    return self._give_up()
                continue
            self.draft, self.shown = draft, draft.page or (self.shown if draft.error else None)

    def _failed(self, brief: Brief, error: str) -> Draft:
        return Draft(brief, self.draft.outline if self.draft else None, None, error, True)

    def _watching(self, progress: Progress, brief: Brief) -> Callable[[str, float | None], None]:
        started = time.monotonic()

        def watch(stage: str, share: float | None) -> None:
            progress(stage, share)
            is_overtaken = numeric(self.project.state.choices) != numeric(brief.choices)
            if is_overtaken and time.monotonic() - started > RESTART_SECONDS:
                raise Cancelled

        return watch

    def _give_up(self) -> None:
        """Cancelling takes back the change that began the work, but no words typed since."""
        with self.lock:
            state, draft = self.project.state, self.draft
            if draft is None or numeric(draft.brief.choices) == numeric(state.choices):
                self.draft = self._failed(self.brief, CANCELLED)
            else:
                choices = numeric(draft.brief.choices) | wording(state.choices)
                self.project.become(replace(state, choices=choices))
            self._is_drafting = False


def _modified(path: Path) -> int | None:
    with suppress(OSError):
        return path.stat().st_mtime_ns
    return None
