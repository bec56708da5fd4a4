"""Step 4 of a KDD project, written from a table."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from kddreport.core.version import VERSION as __version__
from kddreport.errors import ExportWarning, InputError

if TYPE_CHECKING:
    from kddreport.api import Report, build
    from kddreport.export import load_model
    from kddreport.export.transformer import Reducer
    from kddreport.grading.grades import Grades, check

__all__ = [
    "ExportWarning",
    "Grades",
    "InputError",
    "Reducer",
    "Report",
    "__version__",
    "build",
    "check",
    "load_model",
]

# Loaded on first use: pandas and scikit-learn take seconds, which `--help` should not pay.
_HOMES = {
    "build": "api",
    "Report": "api",
    "load_model": "export",
    "Reducer": "export.transformer",
    "check": "grading.grades",
    "Grades": "grading.grades",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'kddreport' has no attribute '{name}'")
    return getattr(import_module(f"kddreport.{_HOMES[name]}"), name)
