"""Messages are written once, for the command line. The library says them with keyword arguments."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cache
from typing import Any, get_args

from kddreport.core.options import Names, Options, Pairs, value_type
from kddreport.errors import InputError

_OTHER_ARGUMENTS = "test export config data output rubric overrides gradebook assignment seconds"
_QUOTED = r"'[^']*'"
_WORD = r"[^\s,;，。；（）()']*[^\s.,:;，。；（）()']"
# Quoted text is the user's own, and is passed over.
_FLAG = re.compile(
    rf"(?<![A-Za-z]){_QUOTED}|"
    rf"(?<![A-Za-z0-9-])--([a-z]+(?:-[a-z]+)*)(?: ({_QUOTED}|(?!--){_WORD}))?"
)
_UNLISTED_CHOICES = re.compile(
    r"auto|distinct|plain|random|stratified|(group|time):.+|cp\d+|gb\d+|utf-\d+|tab|space"
)


@contextmanager
def naming_keywords() -> Iterator[None]:
    """Decorates each way into the library."""
    try:
        yield
    except InputError as error:
        error.args = (with_keywords(error.with_flags),)
        raise


def with_keywords(message: str) -> str:
    """`--sample 100` becomes `sample=100`, and a bare `--sample` becomes `sample=`."""
    return _FLAG.sub(_keyword, message)


def _keyword(found: re.Match[str]) -> str:
    name, word = (found[1] or "").replace("-", "_"), found[2] or ""
    if name not in _types():
        return found[0]
    value = _value(_types()[name], word)
    if value is None:
        return f"{name}={'True' * (_types()[name] is bool)}{' ' * bool(word)}{word}"
    return f"{name}={value}"


def _value(kind: Any, word: str) -> str | None:
    """As source. `None` if the word after the flag is only the next one of its sentence."""
    text = word.strip("'")
    if kind is bool or not word:
        return None
    if kind in (int, float):
        return text if re.fullmatch(r"-?[\d.]+(e-?\d+)?|[A-Z]+", text) else None
    if kind == Pairs:
        key, sign, value = text.partition("=")
        return repr({key: value}) if sign else None
    is_evident = text != word or text.isupper() or re.search(r"[=_\d]", text)
    if is_evident or text in get_args(kind) or (kind is str and _UNLISTED_CHOICES.fullmatch(text)):
        return repr([text] if kind == Names else text)
    return None


@cache
def _types() -> dict[str, Any]:
    return dict.fromkeys(_OTHER_ARGUMENTS.split(), str) | {
        spec.name: value_type(spec) for spec in fields(Options)
    }
