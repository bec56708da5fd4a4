"""Messages are written once, for the command line. The library says them with keyword arguments."""

import re
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cache
from typing import Any, get_args

from kddreport.core.options import Names, Options, Pairs, value_type
from kddreport.errors import InputError

_OTHER_ARGUMENTS = "test export config data output rubric overrides gradebook assignment seconds"
_QUOTED = r"""'[^']*'(?:"'"'[^']*')*"""
_VALUE = rf"{_QUOTED}|(?!--)[\w%+@/-](?:[\w%+@/=-]|[.,:](?=\w))*"
# Quoted text is the user's own, and is passed over. A flag may be repeated, with a value each time.
_FLAG = re.compile(
    rf"(?<![A-Za-z]){_QUOTED}|(?<![A-Za-z0-9-])--([a-z]+(?:-[a-z]+)*)"
    rf"(?: ((?:{_VALUE})(?: --\1 (?:{_VALUE}))*))?( (?=--))?"
)
_CLAUSE_END = re.compile(r"$|[.,。，]| --")
_UNLISTED_CHOICES = re.compile("auto|distinct|plain|random|stratified|tab|space")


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
    return _FLAG.sub(_keyword, message.replace("--figures FOLDER", "save_figures(FOLDER)"))


def _keyword(found: re.Match[str]) -> str:
    name, words, comma = (found[1] or "").replace("-", "_"), found[2] or "", ", " * bool(found[3])
    if name not in _types():
        return found[0]
    kind, is_last = _types()[name], bool(_CLAUSE_END.match(found.string, found.end(2)))
    if words and (value := _value(kind, words, is_last)):
        return f"{name}={value}{comma}"
    if not words and found.string.startswith(":", found.end()):
        return name
    rest = f" {words}{found[3] or ''}" if words else comma
    return f"{name}={'True' * (kind is bool)}{rest}"


def _value(kind: Any, words: str, is_last: bool) -> str | None:
    """Write the value as source, unless the word after the flag only goes on with its sentence."""
    texts = shlex.split(words)[::2]
    text = texts[0]
    if kind in (bool, int, float):
        is_number = kind is not bool and re.fullmatch(r"-?[\d.]+(e-?\d+)?|[A-Z]+", text)
        return text if is_number else None
    if kind == Pairs:
        return repr(dict(one.rpartition("=")[::2] for one in texts)) if "=" in text else None
    is_evident = text != words or text.isupper() or re.search(r"[=_:\d]", text)
    if kind == Names:
        return repr(texts) if is_evident or is_last else None
    is_choice = text in get_args(kind) or _UNLISTED_CHOICES.fullmatch(text)
    return repr(text) if is_evident or is_choice else None


@cache
def _types() -> dict[str, Any]:
    return dict.fromkeys(_OTHER_ARGUMENTS.split(), str) | {
        spec.name: value_type(spec) for spec in fields(Options)
    }
