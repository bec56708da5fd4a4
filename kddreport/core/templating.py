"""Jinja's sandbox over our templates and a course's overrides."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any

from jinja2 import (
    BytecodeCache,
    FileSystemLoader,
    StrictUndefined,
    TemplateSyntaxError,
    select_autoescape,
)
from jinja2.bccache import Bucket
from jinja2.sandbox import ImmutableSandboxedEnvironment

from kddreport.core.files import write_all
from kddreport.core.languages import SHIPPED
from kddreport.core.version import VERSION
from kddreport.errors import InputError

_PLAIN_PACKAGES = frozenset({"builtins", "collections", "jinja2", "kddreport", "markupsafe"})
_ARRAY_METHODS = frozenset({"argmax", "argmin", "max", "mean", "min", "sum", "tolist"})


class Sandbox(ImmutableSandboxedEnvironment):
    """Jinja's own sandbox would let a template call an array's `tofile` or a path's `unlink`."""

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        package = type(obj).__module__.partition(".")[0]
        is_plain = package in _PLAIN_PACKAGES or (package == "numpy" and attr in _ARRAY_METHODS)
        return is_plain and super().is_safe_attribute(obj, attr, value)


def environment(overrides: str | None = None) -> Sandbox:
    """Templates by name, looked for in the folder `overrides` first. Edited files reload."""
    if overrides is not None and not Path(overrides).is_dir():
        raise InputError(
            f"There is no template folder '{overrides}'. Make one with: kddreport templates FOLDER"
        )
    return _environment(overrides, frozenset(Path(overrides).rglob("*.j2") if overrides else ()))


@lru_cache(maxsize=8)
def _environment(overrides: str | None, files: frozenset[Path]) -> Sandbox:
    """One for each set of `files`: Jinja would not notice that a new one hides one of ours."""
    return Sandbox(
        loader=FileSystemLoader([overrides, SHIPPED] if overrides else SHIPPED),
        bytecode_cache=None if overrides else _CompiledTemplates(),
        undefined=StrictUndefined,
        autoescape=select_autoescape(["html", "html.j2"]),
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )


class _CompiledTemplates(BytecodeCache):
    """They lie beside Python's own bytecode. Compiling them would be a tenth of a usual run.

    Jinja's own cache writes through `tempfile`, which on Windows retries for ever in a folder
    that the user may not write to.
    """

    def load_bytecode(self, bucket: Bucket) -> None:
        with suppress(OSError):
            bucket.bytecode_from_string(self._path(bucket).read_bytes())

    def dump_bytecode(self, bucket: Bucket) -> None:
        with suppress(InputError, OSError):
            write_all({self._path(bucket): bucket.bytecode_to_string()})

    def _path(self, bucket: Bucket) -> Path:
        name = f"{bucket.key}.{VERSION}.{sys.implementation.cache_tag}.jinja"
        return SHIPPED / "__pycache__" / name


@contextmanager
def located_errors(overrides: str | None) -> Iterator[None]:
    """Report a mistake in a course's template with its file and line."""
    try:
        try:
            yield
        except Exception:
            # Jinja maps frames to template lines only on request when a macro is called directly.
            environment(overrides).handle_exception()
    except InputError:
        raise
    except Exception as error:
        if overrides is None:
            raise
        frames = traceback.extract_tb(error.__traceback__)
        theirs = [frame for frame in frames if Path(frame.filename).is_relative_to(overrides)]
        place = f"{theirs[-1].filename}, line {theirs[-1].lineno}" if theirs else overrides
        cause = error.message if isinstance(error, TemplateSyntaxError) else error
        raise InputError(
            f"There is a mistake in the template {place}: {str(cause).rstrip('.')}. "
            "Mend it, or delete the file to use the standard one."
        ) from error


def render(name: str, overrides: str | None, /, **context: object) -> str:
    with located_errors(overrides):
        return environment(overrides).get_template(name).render(context)
