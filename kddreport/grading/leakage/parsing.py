"""Turn notebook cells into syntax trees, keeping line numbers and as much code as will parse."""

import ast
import re
import textwrap
import warnings
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain

from kddreport.grading.leakage.verdict import Cell, Site

_CHARACTERS_PER_CELL = 3_000_000  # over all attempts, as each repair parses the cell again
_OTHER_LANGUAGE = re.compile(r"\s*%%(?!time|capture|prun|pyspark|spark\b|memit)")
_WRAPPING_MAGIC = re.compile(r"^(\s*)%(?:timeit|time|prun|memit)\s+(?:-\w\s*\d*\s+)*")
_SHELL_LINE = re.compile(r"\s*(?:%%?[A-Za-z]|![^=]|\?)")
_OLD_PRINT = re.compile(r"^((?:[^#]*:)?\s*)print\b(?!\s*\(.*\)\s*$)\s*(?:>>)?")
_OLD_EXCEPT = re.compile(r"^(\s*except\s+[\w.]+)\s*,\s*(\w+\s*:)")


@dataclass(frozen=True)
class CodeLine:
    """A place in the submission."""

    cell: int | None
    number: int
    code: str

    def __str__(self) -> str:
        return ("" if self.cell is None else f"cell {self.cell}, ") + f"line {self.number}"

    def site(self, why: str) -> Site:
        return Site(self.cell, self.number, self.code, why)


@dataclass(frozen=True, eq=False)
class CodeSource:
    """A cell's statements, and the numbers of the lines that had to be left out."""

    cell: int | None
    lines: list[str]
    body: list[ast.stmt]
    lost: list[int]

    def line(self, number: int) -> CodeLine:
        return CodeLine(self.cell, number, self.lines[number - 1][:300].strip())


def parse(cell: Cell) -> CodeSource:
    text = re.sub(r"\r\n?", "\n", cell.source).lstrip("\ufeff")
    original = text.split("\n")
    if _OTHER_LANGUAGE.match(text):
        return CodeSource(cell.number, original, [], [])
    lines = textwrap.dedent(text).split("\n")
    lost: list[int] = []
    for _ in range(min(300, _CHARACTERS_PER_CELL // (len(text) + 1))):
        try:
            with warnings.catch_warnings(action="ignore"):
                body = ast.parse("\n".join(lines)).body
                return CodeSource(cell.number, original, [*chain(*map(_unwrap, body))], lost)
        except SyntaxError as error:
            at = min(error.lineno or 1, len(lines)) - 1
            if mended := _mend(lines, at, error.msg):
                lines = mended
            else:
                lost.append(_leave_out(lines, at) + 1)
        except (ValueError, RecursionError, MemoryError):
            break
    return CodeSource(cell.number, original, [], list(range(1, len(lines) + 1)))


def _unwrap(statement: ast.stmt) -> list[ast.stmt]:
    """A notebook exported as a script keeps each timed cell in a text, all on one line."""
    match statement:
        case ast.Expr(
            ast.Call(
                ast.Attribute(attr="run_cell_magic" | "run_line_magic"),
                [ast.Constant("time" | "timeit" | "capture"), *_, ast.Constant(str(code))],
            )
        ):
            with suppress(SyntaxError):
                module = ast.parse(code)
                for node in ast.walk(module):
                    ast.copy_location(node, statement)
                return module.body
    return [statement]


def _mend(lines: list[str], at: int, complaint: str) -> list[str] | None:
    """The lines with IPython and Python 2 syntax rewritten, or None if that changes nothing."""
    mended = [_modernise(line.expandtabs()) if len(line) < 2000 else line for line in lines]
    if mended == lines and complaint == "unexpected indent":
        above = next((line for line in reversed(lines[:at]) if _is_code(line)), "")
        mended[at] = _indent(above) + lines[at].lstrip()
    return mended if mended != lines else None


def _modernise(line: str) -> str:
    line = _WRAPPING_MAGIC.sub(r"\1", line)
    if _SHELL_LINE.match(line):
        return _indent(line) + "pass"
    if old := _OLD_PRINT.match(line):
        rest = line[old.end() :]
        if not rest.startswith("("):
            return f"{old[1]}_ = {rest if _is_code(rest) else 0}"
    return _OLD_EXCEPT.sub(r"\1 as \2", line)


def _leave_out(lines: list[str], at: int) -> int:
    """Blank the faulty line, or the nearest above it, keeping the block structure if possible."""
    while at and not lines[at].strip():
        at -= 1
    line = lines[at]
    filler = _indent(line) + ("if _:" if line.rstrip().endswith(":") else "pass")
    lines[at] = "" if line == filler else filler
    return at


def _is_code(line: str) -> bool:
    return line.strip()[:1] not in ("", "#")


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]
