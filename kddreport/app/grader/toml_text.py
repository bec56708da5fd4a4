"""Change one value of a TOML file, and keep every other line and every comment as it is.

tomlkit does this too, but needs 0.25 s to read and write the 2,800 dotted keys of a large class,
where a whole decision takes 35 ms this way.
"""

import json
import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

Key = tuple[str, ...]


@dataclass(frozen=True)
class _Statement:
    """A header, a key with its value, or a line that has neither."""

    text: str
    key: Key = ()
    """Its own part, below `table`."""
    table: Key = ()
    is_header: bool = False

    @property
    def path(self) -> Key:
        return (*self.table, *self.key)

    @property
    def is_value(self) -> bool:
        return bool(self.key)

    @property
    def comment(self) -> str:
        starts = (found.start() for found in re.finditer(r"[ \t]*#", self.text))
        return next((self.text[n:].rstrip() for n in starts if _is_toml(self.text[:n])), "")


class TomlText:
    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._statements = list(_statements(text.replace("\r\n", "\n")))

    def __str__(self) -> str:
        return "".join(one.text for one in self._statements).replace("\n", self._newline)

    def add_table(self, path: Key) -> None:
        header = _Statement(f"[{_key(path)}]\n", table=path, is_header=True)
        self._statements += [_Statement("\n", table=self._statements[-1].table), header]

    def set(self, path: Key, value: Any) -> None:
        """`None` removes the key."""
        for n, one in enumerate(self._statements):
            if one.is_value and path[: len(one.path)] == one.path:
                whole = _nested(_value(one), path[len(one.path) :], value)
                if whole is not None:
                    self._statements[n] = _assignment(one.table, one.key, whole, one.comment)
                    return
        self._statements = [
            _Statement(one.comment and f"{one.comment.strip()}\n") if _is_under(one, path) else one
            for one in self._statements
        ]
        if value is not None:
            self._insert(path, value)

    def comment_out(self, path: Key) -> None:
        self._statements = [
            _Statement(re.sub("(?m)^(?=.)", "# ", one.text)) if _is_under(one, path) else one
            for one in self._statements
        ]
        self.set(path, None)  # It may be part of an inline table.

    def _insert(self, path: Key, value: Any) -> None:
        """After its nearest relation, or else before the first table."""
        listed = list(enumerate(self._statements))
        relations = [
            (len(one.table), n + 1, one.table)
            for n, one in listed
            if (one.is_value or one.is_header) and one.path[0] == path[0]
            if path[: len(one.table)] == one.table
        ]
        top = next((n for n, one in listed if one.is_header), len(listed))
        _, place, table = max(relations, default=(0, top, ()))
        self._statements.insert(place, _assignment(table, path[len(table) :], value))


def _statements(text: str) -> Iterator[_Statement]:
    table: Key = ()
    pending = ""
    for line in text.removesuffix("\n").split("\n"):
        if statement := _statement(pending := f"{pending}{line}\n"):
            table = statement.table or table
            yield replace(statement, table=table) if table else statement
            pending = ""
    assert not pending, "The text is not TOML."


@lru_cache(maxsize=20_000)
def _statement(text: str) -> _Statement | None:
    """`None` while a value of several lines is still open."""
    if not _is_toml(text):
        return None
    if text.lstrip()[:1] in ("", "#"):
        return _Statement(text)
    if text.lstrip().startswith("["):
        return _Statement(text, table=_only_path(text), is_header=True)
    keys = (f"{text[: found.start()]}= 0" for found in re.finditer("=", text))
    return _Statement(text, _only_path(next(filter(_is_toml, keys))))


def _is_toml(text: str) -> bool:
    try:
        tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return False
    return True


def _only_path(text: str) -> Key:
    path, inner = [], tomllib.loads(text)
    while isinstance(inner, dict) and inner:
        ((name, inner),) = inner.items()
        path.append(name)
    return tuple(path)


def _is_under(statement: _Statement, path: Key) -> bool:
    return (statement.is_value or statement.is_header) and statement.path[: len(path)] == path


def _value(statement: _Statement) -> Any:
    value = tomllib.loads(statement.text)
    for name in statement.key:
        value = value[name]
    return value


def _nested(table: Any, path: Key, value: Any) -> Any:
    if not path:
        return value
    changed = table | {path[0]: _nested(table.get(path[0], {}), path[1:], value)}
    return {name: one for name, one in changed.items() if one is not None}


def _assignment(table: Key, key: Key, value: Any, comment: str = "") -> _Statement:
    return _Statement(f"{_key(key)} = {_literal(value)}{comment}\n", key, table)


def _key(path: Key) -> str:
    return ".".join(one if re.fullmatch(r"[\w-]+", one, re.A) else _literal(one) for one in path)


def _literal(value: Any) -> str:
    if isinstance(value, dict):
        return f"{{ {', '.join(f'{_key((k,))} = {_literal(one)}' for k, one in value.items())} }}"
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    # JSON's texts, numbers and lists are TOML's, but for this one control character.
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")
