"""Change one value of a TOML file, and keep every other line and every comment as it is."""

from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import Any

import tomlkit
from tomlkit.items import InlineTable

Key = tuple[str, ...]


class TomlText:
    def __init__(self, text: str) -> None:
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._document = tomlkit.parse(text.replace("\r\n", "\n").removesuffix("\n") + "\n")

    def __str__(self) -> str:
        return self._document.as_string().replace("\n", self._newline)

    def add_table(self, path: Key) -> None:
        header = f"\n[{tomlkit.key(path).as_string()}]\n"
        self._document = tomlkit.parse(self._document.as_string() + header)

    def set(self, path: Key, value: Any) -> None:
        """`None` removes the key."""
        old = self._table(path).get(path[-1])
        if value is None or (isinstance(old, dict) and not isinstance(old, InlineTable)):
            self._remove([path], keeps_all=False)
        if value is None:
            return
        if path[0] in self._document:
            self._table(path)[path[-1]] = _item(value)
        else:
            self._document.append(tomlkit.key(path), _item(value))

    def comment_out(self, *paths: Key) -> None:
        self._remove(paths, keeps_all=True)

    def _table(self, path: Key) -> Any:
        table: Any = self._document
        for name in path[:-1]:
            table = table.get(name, {})
        return table

    def _remove(self, paths: Iterable[Key], *, keeps_all: bool) -> None:
        """tomlkit deletes a key's comments with it, so lines that had any return as comments."""
        before = self._document.as_string().split("\n")
        for path in paths:
            self._table(path).pop(path[-1], None)
        after, lines = self._document.as_string().split("\n"), []
        for change, start, end, first, last in SequenceMatcher(None, before, after).get_opcodes():
            for line in before[start:end] if change != "equal" else ():
                if keeps_all or (change == "delete" and "#" in line):
                    lines.append(line if line[:1] in ("", "#") else f"# {line}")
            lines += after[first:last]
        if lines != after:
            self._document = tomlkit.parse("\n".join(lines))


def _item(value: Any) -> Any:
    if isinstance(value, dict):
        table = tomlkit.inline_table()
        table.update({name: _item(one) for name, one in value.items()})
        return table
    return int(value) if isinstance(value, float) and value.is_integer() else value
