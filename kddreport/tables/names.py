"""Column names: cleaning them, and finding the one that a user means."""

import difflib
import re
import unicodedata
from collections.abc import Iterable, Sequence

from kddreport.errors import InputError

_INVISIBLE = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\u200b-\u200f\u202a-\u202e\u2060\ufeff]")
_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|[^\W\da-zA-Z_]+|#")
_TARGET_NAME = re.compile(
    r"\b(target|class|classes|label|outcome|y|result|response|diagnosis|species|churn|survived"
    r"|quality|price|clase|classe|objetivo|objectiu|etiqueta|resultado|resultat|precio|preu)\b"
    "|类别|标签|目标|结果|是否"
)


def tidy(name: str) -> str:
    """A name on one line, with single spaces and nothing invisible."""
    if not name.isascii() or not name.isprintable():
        name = unicodedata.normalize("NFC", _INVISIBLE.sub("", name))
    return " ".join(name.split())


def unique_names(names: Iterable[str]) -> tuple[str, ...]:
    """Tidy names. A blank one and a repeat are named as pandas names them."""
    tidied = [tidy(name) or f"Unnamed: {place}" for place, name in enumerate(names)]
    taken = set(tidied)
    repeats: dict[str, int] = {}
    for place, name in enumerate(tidied):
        if name in repeats:
            while tidied[place] in taken:
                repeats[name] += 1
                tidied[place] = f"{name}.{repeats[name]}"
            taken.add(tidied[place])
        else:
            repeats[name] = 0
    return tuple(tidied)


def is_unnamed(name: str) -> bool:
    return name.startswith("Unnamed: ")


def words_of(name: str) -> list[str]:
    """Split `CódigoCliente_2` into codigo, cliente and 2."""
    if not name.isascii():
        name = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name))
    return [word.lower() for word in _WORD.findall(name)]


def loose(name: str) -> str:
    return tidy(name).replace(" ", "").casefold()


def matching(name: str, columns: Sequence[str]) -> list[str]:
    """The columns that `name` may mean: itself, or else those alike but for case and spaces."""
    if name in columns:
        return [name]
    wanted = loose(name)
    found = [column for column in columns if loose(column) == wanted]
    # A column without a name also answers to its number, as in a table without a header.
    blank = f"Unnamed: {int(name) - 1}" if name.isdecimal() and len(name) < 7 else None
    return found or [column for column in columns if column == blank]


def find_column(name: str, columns: Sequence[str], option: str, hint: str = "") -> str:
    """The one column that `name` means, as the value of `option`."""
    found = matching(name, columns)
    if len(found) == 1:
        return found[0]
    if found:
        raise InputError(f"{option} '{name}' could be {quoted(found, 'or')}. Type it exactly.")
    by_loose = {loose(column): column for column in columns}
    close = difflib.get_close_matches(loose(name), by_loose, n=3)
    close += [key for key in by_loose if loose(name) in key and key not in close][:3]
    if close:
        advice = f"Did you mean {quoted([by_loose[key] for key in close[:3]], 'or')}?"
    else:
        advice = f"The columns are {quoted(columns)}. {hint}".rstrip()
    raise InputError(f"{option}: there is no column '{name}'. {advice}")


def is_named_as_target(column: str) -> bool:
    return bool(_TARGET_NAME.search(" ".join(words_of(column))))


def likely_targets(columns: Sequence[str]) -> list[str]:
    """Columns that are named like a target, and the last one, where most tables keep it."""
    named = [column for column in columns if is_named_as_target(column)]
    return list(dict.fromkeys([*named[-2:], *columns[-1:]]))


def quoted(names: Sequence[str], last: str = "and", most: int = 12) -> str:
    shown = [f"'{name[:60]}'" for name in names[:most]]
    if len(names) > most:
        shown.append(f"{len(names) - most:,} more")
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def values_by_column(
    entries: Iterable[str], columns: Sequence[str], option: str
) -> dict[str, list[str]]:
    """Group entries of the form `[COLUMN=]VALUE` by column; those for all go under ""."""
    values: dict[str, list[str]] = {}
    for entry in entries:
        # Both a name and a value may hold "=", so cut where a column's name ends.
        cuts = [place for place, sign in enumerate(entry) if sign == "=" and place]
        known = [cut for cut in cuts if matching(entry[:cut], columns)]
        cut = next(iter(known or [cut for cut in cuts if entry[cut - 1] not in "<>"]), None)
        name = "" if cut is None else find_column(entry[:cut], columns, option)
        values.setdefault(name, []).append(entry[0 if cut is None else cut + 1 :].strip())
    return values
