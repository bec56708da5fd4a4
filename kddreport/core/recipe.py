"""The report's last line, from which a run can be repeated.

    [kddreport 0.1.0; table=3fa9c2d1; target=health_goal; test-size=0.2; seed=42]

It is the same in every language, and uses no quote or double hyphen that a word processor would
restyle. Settings that do not fit go into a file, which the line names by its hash.
"""

import hashlib
import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, Self
from urllib.parse import quote, unquote

from kddreport.core.options import NUMERIC_GROUPS, Names, Options, Pairs
from kddreport.errors import InputError

SETTINGS_SUFFIX = ".settings.txt"
LONGEST_LINE = 280
ALWAYS_SHOWN = ("split", "test_size", "seed", "route", "scale", "criterion", "threshold")

_LINE = re.compile(r"\[\s*kddreport\s+([\w.+]{1,20})\s*;([^\[\]]{1,2000})\]")
_FRAGILE = re.compile(r"[%;\[\]\"'`]|-(?=-)|^ | $| (?= )")
_NUMERIC = {spec.name: spec for spec in fields(Options) if spec.metadata["group"] in NUMERIC_GROUPS}


@dataclass(frozen=True)
class Recipe:
    version: str
    table: str
    """The hash of the parsed table."""
    test_table: str | None
    options: Options

    def line(self) -> str:
        return self._full_line() if self.settings_file() is None else self._short_line()

    def settings_file(self) -> str | None:
        """The text of the file beside the report, if the line cannot hold every setting."""
        line = self._full_line()
        return line + "\n" if len(line) > LONGEST_LINE else None

    def _full_line(self) -> str:
        shown = {"target": self.options.target}
        shown |= {name: getattr(self.options, name) for name in ALWAYS_SHOWN}
        return self._join(_entries(shown | self.options.numeric()))

    def _short_line(self) -> str:
        shown = {"target": self.options.target, "settings": _hash(self._full_line())}
        return self._join(_entries(shown))

    def _join(self, entries: Iterable[str]) -> str:
        tables = _entries({"table": self.table, "test_table": self.test_table})
        return "[" + "; ".join([f"kddreport {self.version}", *tables, *entries]) + "]"

    @classmethod
    def find(cls, text: str, settings_files: Iterable[str] = ()) -> Self | None:
        """Read the last such line in a report's visible text; `None` if there is none.

        Line breaks may have put spaces into a column's name, so match names without them.
        Only options that affect a number are accepted: none of those names a file.
        """
        lines = _LINE.findall(text)
        if not lines:
            return None
        version, body = lines[-1]
        values = _parse(body)
        if wanted := values.pop("settings", None):
            full = next((one for one in settings_files if _hash(one.strip()) == wanted), None)
            if full is None:
                raise InputError(f"The report's settings file (*{SETTINGS_SUFFIX}) is missing.")
            version, body = _LINE.findall(full)[-1]
            values = _parse(body)
        table, test_table = values.pop("table", ""), values.pop("test_table", None)
        if not table or values.keys() - _NUMERIC.keys():
            raise InputError("The report's repeat line was altered and cannot be read.")
        return cls(version, table, test_table, Options.of(values))


def _entries(values: Mapping[str, Any]) -> Iterator[str]:
    for name, value in values.items():
        if isinstance(value, Mapping):
            value = tuple(f"{key}={text}" for key, text in value.items())
        for one in value if isinstance(value, tuple) else [value]:
            if one is not None:
                yield f"{name.replace('_', '-')}={_escape(str(one))}"


def _escape(text: str) -> str:
    text = _FRAGILE.sub(lambda match: f"%{ord(match[0]):02X}", text)
    return "".join(char if char.isprintable() else quote(char) for char in text)


def _parse(body: str) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for entry in body.split(";"):
        key, _, text = entry.partition("=")
        name = re.sub(r"[-‐‑]", "_", "".join(key.split()))
        spec = _NUMERIC.get(name)
        is_name = spec is not None and "COLUMN" in (spec.metadata["metavar"] or "")
        keeps_spaces = is_name or name in ("sheet", "split", "sample_by")
        text = unquote((" " if keeps_spaces else "").join(text.split()))
        if spec is not None and spec.type in (Names, Pairs):
            values.setdefault(name, []).append(text)
        else:
            values[name] = text
    return values


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
