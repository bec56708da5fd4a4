"""The library's messages in the app's terms: controls and buttons in place of flags."""

import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass

from kddreport.app.student.choices import CONTROLS, Choices, Control, Edit, edited
from kddreport.core.document import Span

_OPTION = re.compile(
    r"(?P<verb>\b(?i:give|add|use|try|leave out) )?(?<![\w'])--(?P<flag>[a-z]+(?:-[a-z]+)*)"
    r"""(?: (?P<value>'(?:[^']|'"'"')*'|[^\s,;]*[^\s,;.]))?"""
)
_PLACEHOLDER = re.compile(r"\b(COLUMN|VALUE)\b")
_OTHER_TERMS = {
    "Run 'kddreport inspect' to see the roles": "Columns lists the roles",
    "--test gives": "The table of test rows gives",
    "--engine spark": "Spark",
}


@dataclass(frozen=True)
class Message:
    text: tuple[Span, ...]
    """A span that `is_name` is the label of a control."""
    controls: tuple[str, ...]
    offers: tuple[Edit, ...]
    """The changes that it proposes, and that would change something."""


def in_app_terms(message: str, choices: Choices, columns: Collection[str] = ()) -> Message:
    for words, ours in _OTHER_TERMS.items():
        message = message.replace(words, ours)
    spans: list[Span] = []
    controls: dict[str, None] = {}
    offers: dict[Edit, None] = {}
    done = at = 0
    while match := _OPTION.search(message, at):
        at = match.end("flag")
        if (control := CONTROLS.get(match["flag"].replace("-", "_"))) is None:
            continue
        verb, value = match["verb"] or "", _value(control, match["value"], columns)
        clears = verb.lower() == "leave out "
        is_shown = value is not None and not clears and not _PLACEHOLDER.search(value)
        ours = "clear " if clears else "set " if verb else ""
        spans.append(Span(message[done : match.start()]))
        spans.append(Span(ours.capitalize() if verb[:1].isupper() else ours))
        spans.append(Span(control.label, is_name=True))
        spans.append(Span(f"{' to' if verb else ':'} {value}" if is_shown else ""))
        done = at = at if value is None else match.end()
        controls[control.name] = None
        if clears or is_shown or control.kind == "switch":
            edit = Edit(control.name, "" if clears else value or "true")
            offers |= {edit: None} if edited(choices, [edit]) != choices else {}
    spans.append(Span(message[done:]))
    return Message(tuple(span for span in spans if span.text), tuple(controls), tuple(offers))


def _value(control: Control, word: str | None, columns: Collection[str]) -> str | None:
    """The word after a flag, if it is a value and not the rest of the sentence."""
    if word is None or control.kind == "switch":
        return None
    if re.fullmatch("'.*'", word, re.DOTALL):
        try:
            (word,) = shlex.split(word)
        except ValueError:  # A name with an apostrophe, quoted for people rather than for a shell.
            word = word[1:-1]
        return word if control.kind != "pairs" or "=" in word else None
    if control.values:
        return word if word in control.values else None
    if control.names_column:
        return word if word in columns or _PLACEHOLDER.search(word) else None
    return word if re.search("=" if control.kind == "pairs" else r"[\d=]", word) else None
