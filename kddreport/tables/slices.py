"""Text in any encoding as slices of UTF-8, cut between rows and never inside a quoted cell."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

from kddreport.errors import InputError
from kddreport.tables.dialect import SPACES, Dialect
from kddreport.tables.files import LONGEST_LINE, MB, File

PIECES_IN_THE_FIRST = 2


@dataclass(frozen=True)
class Slice:
    held: bytes
    end: int
    size: int
    is_last: bool

    @property
    def text(self) -> memoryview:
        """A view, since copying every slice would add a tenth to the time of reading."""
        return memoryview(self.held)[: self.end]


def utf8_pieces(file: File, encoding: str, size: int) -> Iterator[tuple[bytes, int]]:
    decoder = codecs.getincrementaldecoder(encoding)()
    for number, (piece, taken) in enumerate(file.pieces(size)):
        if encoding != "utf-8" or not piece.isascii() or decoder.getstate()[0]:
            try:
                text = decoder.decode(piece, final=len(piece) < size)
                piece = (text if number else text.removeprefix("\ufeff")).encode()
            except UnicodeError:
                raise InputError(
                    f"{file.name} is not {encoding} throughout. Name its encoding, as in "
                    "--encoding cp1252 or --encoding gb18030."
                ) from None
        yield piece, taken


def slices(file: File, encoding: str, dialect: Dialect, size: int, skip: int) -> Iterator[Slice]:
    """The text after `skip` bytes, cut between rows. There is always a last slice.

    Only the first has that size. Several later ones are in memory at once, so they are smaller.
    """
    pieces = utf8_pieces(file, encoding, size // PIECES_IN_THE_FIRST)
    first = list(islice(pieces, PIECES_IN_THE_FIRST))
    text, taken = b"".join(piece for piece, _ in first)[skip:], sum(taken for _, taken in first)
    first.clear()
    for piece, more in pieces:
        cut = _end_of_rows(text, dialect)
        if len(text) - cut > LONGEST_LINE:
            raise too_long(file.name)
        yield Slice(text, cut, taken, False)
        text, taken = text[cut:] + piece, more
    if (opened := _open_quote(text, len(text), dialect)) is not None:
        cell = text[opened + 1 : opened + 30].decode(errors="ignore")
        raise InputError(f"In {file.name}, the quote before {cell!r} is never closed. Mend it.")
    yield Slice(text, len(text), taken, True)


def _end_of_rows(text: bytes, dialect: Dialect) -> int:
    end = len(text)
    while True:
        # A final "\r" may be the first half of a line break.
        end = text.rfind(b"\n", 0, end) + 1 or text.rfind(b"\r", 0, max(end - 1, 0)) + 1
        opened = _open_quote(text, end, dialect)
        if opened is None:
            return end
        end = opened


def _open_quote(text: bytes, end: int, dialect: Dialect) -> int | None:
    """Where the quoted cell starts that is still open at `end`, if one is."""
    quote = dialect.quote.encode()
    if quote not in text or (text.count(quote, 0, end) % 2 == 0 and not dialect.escape):
        return None
    # A quote opens a cell only at the cell's start; elsewhere it is inches.
    before = (
        re.escape(dialect.delimiter)
        + r"\r\n"
        + r" \t" * (dialect.padded or dialect.delimiter == SPACES)
    )
    inner = r'[^"\\]++|""|\\.' if dialect.escape else r'[^"]++|""'
    pattern = rf'(?s)(?:[^"]++|(?<=[^{before}])"|"(?:{inner})*+")*+'.replace('"', dialect.quote)
    closed = re.compile(pattern.encode()).match(text, 0, end)
    return closed.end() if closed and closed.end() < end else None


def too_long(name: str) -> InputError:
    return InputError(
        f"A row of {name} is longer than {LONGEST_LINE // MB} MB, which is the limit. "
        "Check that its lines end, and that every quote is closed."
    )
