"""Everything that can be told about one submission from its files alone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from json import JSONDecodeError
from pathlib import PurePath

from lxml.etree import XMLSyntaxError

from kddreport.core.recipe import SETTINGS_SUFFIX
from kddreport.errors import InputError
from kddreport.grading.criteria.length import length
from kddreport.grading.criteria.no_leakage import no_leakage
from kddreport.grading.cues import is_foreign
from kddreport.grading.facts import Facts
from kddreport.grading.numbers.stated import Stated, stated_numbers
from kddreport.grading.passages import Source, count_words
from kddreport.grading.readers import READERS
from kddreport.grading.readers.markup import picture
from kddreport.grading.rubric import Rubric
from kddreport.grading.section import Section, find_section
from kddreport.grading.submissions import Submission, Upload
from kddreport.grading.verdict import Verdict

MOST_FILES = 200
_UNREAD = {
    **dict.fromkeys((".doc", ".odt", ".pages", ".rtf", ".wps", ".ppt", ".pptx"), "Save it as PDF."),
    **dict.fromkeys((".rar", ".7z"), "Make a zip file."),
}
_DAMAGE = (InputError, JSONDecodeError, RecursionError, UnicodeDecodeError, XMLSyntaxError)
"""What a bad file makes a reader raise. Anything else is a fault of ours."""


@dataclass(frozen=True)
class Examined:
    verdicts: dict[str, Verdict] = field(default_factory=dict)
    numbers: Stated | None = None
    report: str = ""
    """The file that was judged, and which part of it."""
    notes: tuple[str, ...] = ()
    error: str | None = None


def examine(submission: Submission, rubric: Rubric) -> Examined:
    problems: list[str] = []
    files = list(_opened(submission.files, problems))
    if len(files) > MOST_FILES:
        problems.append(f"Only the first {MOST_FILES} files were read.")
    settings = [file for file in files[:MOST_FILES] if file.name.endswith(SETTINGS_SUFFIX)]
    sources = list(_read([file for file in files[:MOST_FILES] if file not in settings], problems))
    if not sources:
        formats = "PDF, Word (.docx), HTML, Markdown, LaTeX, a notebook or a Python script"
        return Examined(error=" ".join(problems) or f"It holds no report. Hand in {formats}.")
    ranked = sorted(((s, find_section(s.passages)) for s in sources), key=_likeliness, reverse=True)
    source, section = ranked[0]
    if _may_be_a_class(submission, others := _other_reports(ranked)):
        return Examined(
            error=f"It holds {len(others) + 1} reports, such as {source.name} and {others[0]}, and "
            "their names do not tell whose they are. Give each student's file or folder by itself."
        )
    if problems and source.is_program and not section.is_found:
        return Examined({"no-leakage": no_leakage(sources)}, error=" ".join(problems))
    if submission.pages:
        try:
            section = find_section(source.passages, submission.pages)
        except InputError as error:
            return Examined(
                error=f"{source.name} cannot be marked where the overrides say. {error}"
            )
    facts = Facts(section, {one.topic: one.phrases for one in rubric.criteria if one.phrases})
    verdicts = {one.code: rule.judge(facts) for one in rubric.criteria if (rule := one.rule)}
    texts = (one.text for one in source.passages if one.kind == "text")
    prose = " ".join(one for one in texts if one.endswith((".", "。")))
    if not source.is_program and is_foreign(prose):
        verdicts = _doubted(verdicts, "The report is in a language that cannot be read.")
    verdicts["length"] = length(section.passages, rubric.most_pages)
    numbers = stated_numbers(source, section, facts, settings)
    if section.found_by == "guess":
        reason = "Neither Step 4 nor a part on PCA was found. Name its pages in the overrides."
        verdicts = {c: replace(one, status="unsure", reason=reason) for c, one in verdicts.items()}
        numbers = replace(numbers, contradiction=None)
    elif problems and (source.is_program or not section.is_found):
        verdicts = _doubted(verdicts, "It may be in the file that could not be read.")
    elif facts.hold(["unnamed_picture -any_sentence"]):
        verdicts = _doubted(verdicts, "The section holds only pictures.")
    if len(sources) > 1:
        verdicts = {code: one.in_file(source.name) for code, one in verdicts.items()}
    verdicts["no-leakage"] = no_leakage(sources)
    notes = (*problems, *_notes_on_choice(ranked))
    return Examined(verdicts, numbers, f"{source.name}, {section.whereabouts}", notes)


def _doubted(verdicts: dict[str, Verdict], reason: str) -> dict[str, Verdict]:
    unsure = Verdict("unsure", reason)
    return {code: one if one.status == "met" else unsure for code, one in verdicts.items()}


def _notes_on_choice(ranked: Sequence[tuple[Source, Section]]) -> Iterator[str]:
    source, section = ranked[0]
    if source.is_program and not section.is_found:
        yield "There is no report and no heading of Step 4, so the code was judged as a whole."
    if others := _other_reports(ranked):
        yield (
            f"Step 4 also appears in {', '.join(others[:5])}, which was not judged. "
            "If that is another student's, give each their own file or folder."
        )


def _other_reports(ranked: Sequence[tuple[Source, Section]]) -> list[str]:
    """The files of the judged one's kind that have a Step 4 too, each in one format only."""
    (source, _), *others = ranked
    alike = (
        one.name
        for one, its in others
        if one.is_program == source.is_program
        if its.is_found or _is_namesake(PurePath(one.name), PurePath(source.name))
        # A README or a set of slides may tell of the same PCA.
        if its.is_step or PurePath(one.name).suffix == PurePath(source.name).suffix
    )
    by_stem = {PurePath(name).with_suffix(""): name for name in alike}
    return [name for stem, name in by_stem.items() if stem != PurePath(source.name).with_suffix("")]


def _is_namesake(one: PurePath, other: PurePath) -> bool:
    """As `a/report.pdf` and `b/report.pdf` are, though one of them may lack the step."""
    return one.name == other.name and one.parents[1:] == other.parents[1:]


def _may_be_a_class(submission: Submission, other_reports: Sequence[str]) -> bool:
    """A folder is given as one student's, so it may hold a draft; an archive may be anyone's."""
    is_archive = [file.suffix for file in submission.files] == [".zip"]
    return submission.owner is None and len(other_reports) > (0 if is_archive else 1)


def _opened(files: Sequence[Upload], problems: list[str], depth: int = 0) -> Iterator[Upload]:
    """The files that may hold a report or code, with those of the student's own archives."""
    for file in files:
        if file.suffix in READERS:
            yield file
        elif file.suffix == ".zip" and depth < 2:
            try:
                inner = f"{file.name}/" if len(files) > 1 else ""
                members = [replace(one, name=inner + one.name) for one in file.members()]
                yield from _opened(members, problems, depth + 1)
            except InputError as error:
                problems.append(_unreadable(file, error))
        elif file.suffix in _UNREAD:
            problems.append(
                f"{file.base} is in a format that cannot be read. {_UNREAD[file.suffix]}"
            )


def _read(files: Sequence[Upload], problems: list[str]) -> Iterator[Source]:
    is_one_folder = len({PurePath(file.name).parent for file in files}) == 1
    shown: set[str] = set()
    for file in sorted(files, key=lambda one: one.suffix == ".pdf"):
        if file.suffix == ".pdf" and picture("", file.base, "", 0).text in shown:
            continue  # It is a figure of the report.
        try:
            source = READERS[file.suffix](file.base if is_one_folder else file.path, file.read())
        except _DAMAGE as error:
            problems.append(_unreadable(file, error))
            continue
        shown |= {one.text for one in source.passages if one.kind == "picture"}
        if source.passages:
            yield source
        elif not source.is_program and file.suffix != ".tex":  # It may only input the others.
            problems.append(f"{file.base} is empty.")


def _unreadable(file: Upload, error: Exception) -> str:
    damaged = f"It is damaged, locked or not a {file.suffix} file. Save it again."
    return f"{file.base} cannot be read. {error if isinstance(error, InputError) else damaged}"


def _likeliness(candidate: tuple[Source, Section]) -> tuple[int, ...]:
    """Of several files, the report is the one with a Step 4 in prose."""
    source, section = candidate
    words = sum(count_words(p.text) for p in section.passages[:500] if p.kind == "text")
    is_aside = PurePath(source.name).name.lower().startswith(("readme", "requirements", "license"))
    is_report = not (source.is_program or is_aside) and words > 40
    is_laid_out = any(passage.span for passage in section.passages)
    return section.is_step and is_report, is_report, section.is_found, is_laid_out, words
