"""The routes' way to an open class."""

import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from flask import Blueprint, abort, current_app, request

from kddreport.app.grader.classes import remembered
from kddreport.app.grader.desk import Desk
from kddreport.core.files import writing

routes = Blueprint("grader", __name__, url_prefix="/grader")


class Desks:
    """One for each class, shared by all its tabs."""

    def __init__(self) -> None:
        self._open: dict[str, Desk] = {}
        self._lock = threading.Lock()

    def of(self, id: str) -> Desk:
        with self._lock:
            if id not in self._open:
                course = next((one for one in remembered() if one.id == id), None)
                self._open[id] = Desk(course or abort(404))
            return self._open[id]

    def remove(self, id: str) -> None:
        """With the app's own copies. A folder that was opened where it lies is not touched."""
        desk = self.of(id)
        desk.close()
        with self._lock, writing(desk.course.home):
            del self._open[id]
            shutil.rmtree(desk.course.home)

    def close(self) -> None:
        for desk in self._open.values():
            desk.close()


routes.record(lambda state: state.app.extensions.update(grader=Desks()))


@contextmanager
def at_desk(id: str) -> Iterator[Desk]:
    """The class as its files now stand, which nothing else changes meanwhile."""
    desk: Desk = current_app.extensions["grader"].of(id)
    with desk.lock:
        desk.refresh()
        yield desk


def sent(name: str) -> str:
    """A field of the form or the address, with the line ends that a text area had."""
    return request.values.get(name, "").replace("\r\n", "\n")
