"""What the panel beside the page shows, arranged from the library's results."""

import hashlib
import json
import re
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, ClassVar

from kddreport.app.student.choices import CONTROLS, Choices, Control, Edit, edits_for
from kddreport.app.student.draft import Draft, Outline, Page
from kddreport.app.student.messages import Message, in_app_terms
from kddreport.app.student.project import Project
from kddreport.core.options import CHOOSABLE, COLUMNS, PAGE, PREPARATION, READING, REDUCTION, SPLIT

MOST_COLUMNS, MOST_LISTED = 60, 300
SPLITS = {"plain": "at random", "distinct": "copies together", "order": "by row order"}
ABOUT_ROWS = ("subject", "series", "copies")
SECTIONS = {"log": "preparation", "encoding": "preparation"} | dict.fromkeys(ABOUT_ROWS, "split")
# The likeliest to make a page wrong come first.
URGENCY = ("leak", *ABOUT_ROWS, "id", "sparse", "calendar", "code")


@dataclass(frozen=True)
class Panel:
    project: Project
    draft: Draft | None
    page: Page | None
    search: str = ""
    """Narrows the lists of columns."""
    groups: ClassVar = (COLUMNS, SPLIT, PREPARATION, REDUCTION, PAGE, READING)
    roles: ClassVar = {one: one for one in CHOOSABLE} | {"excluded": "left out"}

    @property
    def choices(self) -> Choices:
        return self.project.state.choices

    @property
    def outline(self) -> Outline | None:
        return self.draft.outline if self.draft else None

    @property
    def results(self) -> dict[str, Any]:
        return self.page.results if self.page else {}

    @cached_property
    def columns(self) -> dict[str, dict[str, Any]]:
        """In the roles of the last analysis, if that was of the table as it is read now."""
        read = self.outline.columns if self.outline else {}
        analysed = (
            {one["name"]: one for one in self.results["data"]["columns"]} if self.page else {}
        )
        return analysed if analysed.keys() == read.keys() else read

    @cached_property
    def found_columns(self) -> list[dict[str, Any]]:
        wanted = self.search.casefold()
        found = [one for name, one in self.columns.items() if wanted in name.casefold()]
        return found[:MOST_COLUMNS]

    @property
    def set_aside(self) -> list[str]:
        """The unused columns that no decision speaks of."""
        decided = {name for one in self.decisions for name in one["columns"]}
        used = ("measure", "flag", "category", "target")
        return [
            n for n, one in self.columns.items() if one["role"] not in used and n not in decided
        ]

    def titles(self, control: Control) -> dict[str, str]:
        """The values that a control offers for this table; none if it is typed into."""
        name, values, listed = control.name, control.values, list(self.columns)
        if control.names_column:
            blank = "none" if self.page and control.kind != "entries" else "choose a column…"
            return (
                {"": blank} | {one: one for one in listed} if 0 < len(listed) <= MOST_LISTED else {}
            )
        if name == "sheet":
            values = {one: one for one in self.sheets}
        if name == "split":
            values = SPLITS | {
                f"{method}:{one}": f"{title} {one}"
                for method, title in (("group", "by subject:"), ("time", "by time:"))
                for one in listed[:MOST_LISTED]
                if one != self.choices.get("target")
            }
        if not values:
            return {}
        others = {value: title for value, title in values.items() if value != control.default}
        if control.default not in (None, "auto"):
            return {"": values[control.default]} | others
        became, blank = self.settled_as(control), "none" if name == "embed" else "automatic"
        return {"": f"{others[became]} (auto)" if became in others else blank} | others

    def settled_as(self, control: Control) -> str:
        """What an option that was left alone turned out to be, if that is known."""
        found = dict(self.outline.facts) if self.outline else {}
        if self.page:
            found = self.results["options"] | found | {"task": self.results["data"]["task"]}
        value = None if control.name in self.choices else found.get(control.name)
        return "" if value is None else str(value)

    @property
    def sheets(self) -> list[str]:
        facts = self.outline.facts if self.outline else {}
        others = re.findall(r"'(.+?)'(?=, '| and |$)", facts.get("other sheets", ""))
        return [facts["sheet"], *others] if others else []

    @cached_property
    def error(self) -> Message | None:
        return self.message(self.draft.error) if self.draft and self.draft.error else None

    @property
    def mending(self) -> list[Control]:
        """The controls that the error names, and those whose change led to it."""
        names = [*(self.error.controls if self.error else ()), *self.project.last_changed]
        return [CONTROLS[name] for name in dict.fromkeys(names)]

    @cached_property
    def decisions(self) -> list[dict[str, Any]]:
        return [
            one | {"key": _key(one), "edits": edits_for(one["overrule"]), "denial": _denial(one)}
            for one in self.results.get("decisions", ())
        ]

    @cached_property
    def questions(self) -> list[dict[str, Any]]:
        open_ = [one for one in self.decisions if self._is_question(one)]
        return sorted(open_, key=lambda one: (*URGENCY, one["topic"]).index(one["topic"]))

    def has_decided(self, section: str) -> bool:
        return any(SECTIONS.get(one["topic"]) == section for one in self.decisions)

    def settled(self, section: str) -> list[dict[str, Any]]:
        return [
            one
            for one in self.decisions
            if SECTIONS.get(one["topic"], "columns") == section and not self._is_question(one)
        ]

    @property
    def changes(self) -> list[tuple[str, Edit]]:
        """Each choice that changes a number, in words, with the edit that takes it back."""
        found = []
        for name, value in self.choices.items():
            control = CONTROLS[name]
            if name == "target" or not control.changes_numbers:
                continue
            if control.kind == "pairs":
                found += [(f"{key}: {one}", Edit(name, "", key)) for key, one in value.items()]
            elif control.kind == "entries":
                found += [(f"{control.label}: {one}", Edit(name, "", one)) for one in value]
            else:
                found.append((f"{control.label}: {value}", Edit(name)))
        return found

    def message(self, text: str) -> Message:
        return in_app_terms(text, self.choices, self.columns)

    def advice(self, remedy: str) -> Message:
        """A remedy that ends by pointing to an option needs only the button for it."""
        words = self.message(remedy.partition(" See --")[0]).text
        return replace(self.message(remedy), text=words)

    def _is_question(self, decision: dict[str, Any]) -> bool:
        """A weak sign that the student has not yet answered, in so many words or by a choice."""
        if decision["taken"] or not decision["edits"]:
            return False
        is_harmless = decision["topic"] == "copies" and decision["sign"] != "beyond-chance"
        chosen = {*self.choices.get("keep_column", ()), *self.choices.get("role", ())}
        is_chosen = decision["evidence"].get("obstacle") == "overruled" or bool(
            decision["columns"] and chosen.issuperset(decision["columns"])
        )
        return not (is_harmless or is_chosen or decision["key"] in self.project.state.answered)


def _denial(decision: dict[str, Any]) -> list[Edit]:
    """A column that the student says is a measure is no longer doubted on the page either."""
    is_about_role = "role" in decision["overrule"]
    return [Edit("role", "measure", name) for name in decision["columns"] if is_about_role]


def _key(decision: dict[str, Any]) -> str:
    about = json.dumps([decision["topic"], decision["columns"]])
    return hashlib.sha256(about.encode()).hexdigest()[:12]
