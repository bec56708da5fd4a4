"""The library: `check` submissions, then look at their `Grades` or save them."""

import html
import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from kddreport.core.folder import refuse_file, write_folder
from kddreport.core.keywords import naming_keywords
from kddreport.errors import InputError
from kddreport.grading import outputs, records
from kddreport.grading.gradebook import Gradebook
from kddreport.grading.marking import SECONDS, Grade, mark_class
from kddreport.grading.overrides import Decisions, read_overrides
from kddreport.grading.rubric import SHIPPED, Rubric, read_rubric, shipped
from kddreport.grading.submissions import collect

if TYPE_CHECKING:
    from kddreport.tables.source import Data

Place = str | os.PathLike[str]
RUBRIC, OVERRIDES = "rubric.toml", "overrides.toml"


@naming_keywords()
def check(
    submissions: Place | Iterable[Place],
    data: "Data | Sequence[Data] | None" = None,
    *,
    output: Place | None = None,
    rubric: Place | None = None,
    overrides: Place | None = None,
    gradebook: Place | None = None,
    assignment: str | None = None,
    seconds: float = SECONDS,
    progress: Callable[[str, float | None], None] = lambda stage, share: None,
) -> "Grades":
    """Mark reports against a rubric. No submitted code is run.

    Args:
        submissions: A file or a folder for each student, or a learning platform's download.
        data: The table to recompute the numbers from, as a path or a DataFrame, or a list of them.
        output: A folder to write the grades to. The grades, rubric, overrides and gradebook that it
            already holds are used too. Without it, nothing is written.
        rubric: `kdd`, `pca` or a file.
        overrides: A file of the grader's own decisions.
        gradebook: A Canvas gradebook or a Moodle grading worksheet, to be filled in.
        assignment: Its column, if there is more than one.
        seconds: The limit on reading one submission, and again on recomputing its numbers.
        progress: Called with a stage and the share of the submissions that is done.

    Raises:
        InputError: For arguments that can be mended. An unreadable submission is no error.

    Example:
        >>> kddreport.check("step4.pdf", data=frame).submissions[0].percent
        100.0
    """
    paths = _paths(submissions)
    tables = _tables(data)
    folder = None if output is None else Path(output)
    own = {
        name: folder / name for name in (RUBRIC, OVERRIDES) if folder and (folder / name).exists()
    }
    if folder:
        refuse_file(folder)
    if assignment and not gradebook:
        raise InputError("--assignment names a column of a gradebook. Add --gradebook FILE.")
    if not seconds > 0:
        raise InputError("--seconds must be more than 0.")
    scheme = read_rubric(rubric or own.get(RUBRIC))
    decided = read_overrides(Path(overrides) if overrides else own.get(OVERRIDES), scheme)
    book = Gradebook.read(Path(gradebook), assignment) if gradebook else None
    if folder and not book:
        book = records.earlier_gradebook(folder)
    earlier = records.read(folder / "grades.json", scheme) if folder else []
    found = collect(paths, folder, {one.name: one.origin for one, _ in earlier})
    if not found:
        raise InputError("There is no submission outside the output folder. Name one.")
    marked = tuple(one.name for one in found)
    is_chosen = rubric or RUBRIC in own
    if not (is_chosen or all(is_alike or one.name in marked for one, is_alike in earlier)):
        raise InputError(f"The grades in {folder} follow another rubric. Name it with --rubric.")

    by_name = {one.name: one for one, _ in earlier}
    for done, grade in enumerate(mark_class(found, scheme, decided, tables, seconds), 1):
        by_name[grade.name] = grade
        progress("Marking", done / len(found))
    read = (*paths, *tables, gradebook, rubric, overrides)
    inputs = tuple(Path(one) for one in read if isinstance(one, str | os.PathLike))
    grades = Grades(scheme, tuple(by_name.values()), marked, book, inputs).with_decisions(decided)
    if not folder:
        return grades
    starters = {} if overrides else {OVERRIDES: shipped(OVERRIDES).encode()}
    if (name := rubric or SHIPPED[0]) in SHIPPED:
        starters[RUBRIC] = shipped(f"rubrics/{name}.toml").encode()
    written = grades._save(folder, starters)
    return replace(grades, written=tuple(written))


def _paths(submissions: Any) -> list[Path]:
    try:
        is_one = isinstance(submissions, str | os.PathLike)
        return list(map(Path, [submissions] if is_one else submissions))
    except TypeError:
        raise InputError("check marks files. Save the report, and give its path.") from None


def _tables(data: Any) -> list["Data"]:
    tables = list(data) if isinstance(data, list | tuple) else [] if data is None else [data]
    for table in tables:
        if isinstance(table, str | os.PathLike) and not Path(table).exists():
            raise InputError(f"There is no file '{table}'. Check the path after --data.")
        if type(table).__module__.startswith("pyspark"):
            raise InputError("Numbers are recomputed locally. Give the file, or frame.toPandas().")
    return tables


@dataclass(frozen=True, repr=False)
class Grades:
    """What `check` found. In a notebook it shows one student's feedback, or the class page."""

    rubric: Rubric
    submissions: tuple[Grade, ...]
    """With those that the output folder already held."""
    marked: tuple[str, ...]
    """The names of those that this run was given."""
    gradebook: Gradebook | None = None
    inputs: tuple[Path, ...] = ()
    unknown_names: tuple[str, ...] = ()
    """In the overrides, but of no submission."""
    written: tuple[Path, ...] = ()
    """The files written to `output`, then the copies kept of any that were the user's."""

    def with_decisions(self, decided: Mapping[str, Decisions]) -> Self:
        """The grades under new decisions on these submissions. Only `pages` needs a new check."""
        changed = (replace(g, decisions=decided.get(g.name, g.decisions)) for g in self.submissions)
        unknown = decided.keys() - {grade.name for grade in self.submissions}
        return replace(self, submissions=tuple(changed), unknown_names=tuple(sorted(unknown)))

    def to_dict(self) -> dict[str, Any]:
        """The grades as plain values, as they are saved to `grades.json`."""
        return records.as_dict(self.submissions, self.gradebook)

    def save(self, folder: Place) -> list[Path]:
        """Write the pages and tables, in place of any grades there, and return the files."""
        return self._save(Path(folder), {})

    def _save(self, folder: Path, starters: Mapping[str, bytes]) -> list[Path]:
        files = outputs.render(self.submissions, self.rubric, self.marked, self.gradebook)
        return write_folder(folder, files, self.inputs, "grades", starters=starters)

    def __repr__(self) -> str:
        marked = sum(grade.percent is not None for grade in self.submissions)
        unsure = sum(len(grade.having("unsure")) for grade in self.submissions if not grade.error)
        return f"<Grades: {marked} of {len(self.submissions)} marked, unsure verdicts: {unsure}>"

    def _repr_html_(self) -> str:
        first, *others = self.submissions
        page = outputs.class_page(self.submissions, {}) if others else outputs.feedback_page(first)
        return (
            f'<iframe sandbox title="Grades" srcdoc="{html.escape(page)}" '
            'style="width: 100%; max-width: 980px; height: 900px; border: 0"></iframe>'
        )
