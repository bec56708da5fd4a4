"""Long work, done beside the requests, which a page can follow and cancel."""

import logging
import secrets
import threading
from collections.abc import Callable
from typing import Generic, TypeVar
from weakref import WeakValueDictionary

from flask import Blueprint, abort

from kddreport.errors import InputError

Result = TypeVar("Result")
Progress = Callable[[str, float | None], None]
FAULT = "kddreport failed here through a fault of its own, which the terminal shows."
POLL_SECONDS = 0.25

routes = Blueprint("jobs", __name__, url_prefix="/jobs")


class Cancelled(BaseException):
    """Like Ctrl-C, it must pass any handler of errors."""


class Job(Generic[Result]):
    """Runs `work(progress)` at once. Once it is cancelled, `progress` raises `Cancelled`."""

    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.id = secrets.token_hex(8)
        self.stage = "Starting"
        self.share: float | None = None
        self.result: Result | None = None
        self.error: str | None = None
        self.is_cancelled = False
        self._ended = threading.Event()
        _JOBS[self.id] = self
        threading.Thread(target=self._run, args=[work], daemon=True).start()

    def wait(self, seconds: float | None = None) -> bool:
        """Whether it has ended, with a result, an error or neither."""
        return self._ended.wait(seconds)

    def cancel(self) -> None:
        self.is_cancelled = not self.wait(0) or self.is_cancelled

    def _progress(self, stage: str, share: float | None) -> None:
        if self.is_cancelled:
            raise Cancelled
        self.stage, self.share = stage, share

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            self.result = work(self._progress)
        except Cancelled:
            pass
        except InputError as error:
            self.error = error.with_flags
        except Exception:
            logging.getLogger(__name__).exception("A fault in kddreport")
            self.error = FAULT
        finally:
            self._ended.set()


# A job is known for as long as whoever started it holds on to it.
_JOBS: WeakValueDictionary[str, Job] = WeakValueDictionary()  # type: ignore[type-arg]


@routes.get("/<id>")
def state(id: str) -> dict[str, object]:
    """Answers as soon as the job ends, so that a page need not wait between its questions."""
    job = _JOBS.get(id)
    if job is None or job.wait(POLL_SECONDS):
        return {"ended": True}
    return {"ended": False, "stage": job.stage, "share": job.share}


@routes.post("/<id>/cancel")
def cancel(id: str) -> dict[str, object]:
    (_JOBS.get(id) or abort(404)).cancel()
    return {}
