"""Find what a course's templates define in vain, being misspelt or out of date."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import get_args

from jinja2 import TemplateSyntaxError, nodes

from kddreport.core import languages
from kddreport.core.languages import SHIPPED, read_toml
from kddreport.core.options import Options, did_you_mean, value_type
from kddreport.core.templating import environment
from kddreport.errors import InputError, TemplateWarning
from kddreport.report.statement import PASSAGES

_SCRIPTS = "The exported code now starts from table.csv. Delete it, and edit scripts/python.j2"
RETIRED = {
    **{f"scripts/{name}.py.j2": _SCRIPTS for name in ("parts", "reading", "scikit_learn")},
    "scripts/spark.py.j2": _SCRIPTS.replace("python", "pyspark"),
    "methods.selection": "Move it to reduction.j2, or name it after its selector, such as 'kbest'",
    "methods.selection_lead": "Move it to reduction.j2",
    "figures.axis": "Reword 'axis_label' in appendix.j2, which now titles every axis",
    **dict.fromkeys(
        ("appendix.plane_caption", "appendix.plane_alt", "appendix.ranking"),
        "Delete it: that figure is now on the page, and its words are in figures.toml",
    ),
    "terms.method_opening": "Use 'terms.method', with a capital where it opens a sentence",
    "terms.the_share": "Write the article and pct(share); the language's rewrites elide it",
}
"""The macros and files of earlier releases that no longer apply, each with its upgrade step."""
FLOATS = {"page.html.j2": "beside", "word/document.xml.j2": "Stack"}
"""What marks a layout for floating figures, which would lose those in rows without a word."""
_ROWS = "Figures now stand in rows: take the branch for that kind of block from the standard file"
WORDS_THE_FILTER = (
    "It words the filter, which is no longer the default. Move it to methods.j2 as 'filter'"
)


def check_overrides(folder: str | None) -> None:
    """What is unused is no error: a course may keep a spare helper, or name one as it runs."""
    for message in (*_unused_macros(Path(folder)), *_unused_keys(Path(folder))) if folder else ():
        warnings.warn(message, TemplateWarning, stacklevel=3)


def _unused_macros(folder: Path) -> Iterator[str]:
    theirs, spoken, keys = dict(_changed(folder)), languages.available(str(folder)), _macro_keys()
    stems = {key.partition(".")[0] for key in keys}
    standard = [*_files(SHIPPED, "j2"), *(f"{lang}/{stem}.j2" for lang in spoken for stem in stems)]
    cited = {name for tree in theirs.values() for name in _citations(tree)}
    for file, tree in theirs.items():
        language, stem = Path(file).parent.name, Path(file).stem
        if step := RETIRED.get(file):
            raise _outdated(f"The template {folder / file}", step)
        if FLOATS.get(file) in set(_citations(tree)):
            raise _outdated(f"The template {folder / file}", _ROWS)
        if file not in standard:
            if not any(one == file or one.startswith(f"{stem}.") for one in cited):
                yield f"Nothing uses the template {folder / file}.{did_you_mean(file, standard)}"
        elif language in spoken:
            own = {node.name for node in tree.find_all(nodes.Name)}
            own |= {one.removeprefix(f"{stem}.") for one in cited}
            for macro in tree.find_all(nodes.Macro):
                key, place = f"{stem}.{macro.name}", f"{folder / file}, line {macro.lineno}"
                if step := RETIRED.get(key):
                    raise _outdated(f"The macro '{macro.name}' in {place}", step)
                used = set(_citations(macro))
                for gone in sorted(used & RETIRED.keys()):
                    raise _outdated(f"'{gone}', which is said in {place},", RETIRED[gone])
                if key == "reduction.selection" and "unrelated" in used:
                    raise _outdated(f"The macro 'selection' in {place}", WORDS_THE_FILTER)
                if key not in keys and macro.name not in own:
                    hint = _hint(macro.name, language, stem, keys)
                    yield f"Nothing uses the macro '{macro.name}' in {place}.{hint}"


def _outdated(what: str, step: str) -> InputError:
    return InputError(
        f"{what} no longer applies. {step}. If the folder is a copy of an earlier release's "
        "templates, delete every file and macro that you did not change. "
        "To see the standard ones, copy them into a new folder: kddreport templates FOLDER"
    )


def _unused_keys(folder: Path) -> Iterator[str]:
    """A key may also be a standard one with a method's name added."""
    for file in _files(folder, "toml"):
        path, ours = folder / file, _sentences().get(Path(file).stem)
        if ours and path.parent.name in languages.available(str(folder)):
            for key in read_toml(path):
                if key not in ours and key.rpartition("_")[0] not in ours:
                    yield f"Nothing uses the sentence '{key}' in {path}.{did_you_mean(key, ours)}"


def _sentences() -> dict[str, set[str]]:
    """The keys of each standard file of sentences."""
    keys: dict[str, set[str]] = {}
    for stem in {key.partition(".")[0] for key in PASSAGES}:
        keys[stem] = {key for path in SHIPPED.glob(f"*/{stem}.toml") for key in read_toml(path)}
    return keys


def _macro_keys() -> set[str]:
    """What a macro can stand in for: a passage, a lone sentence, or one method's paragraph."""
    lone = {f"{stem}.{k}" for stem, keys in _sentences().items() for k in keys if "." not in k}
    options = [spec for spec in fields(Options) if spec.name in ("method", "selector")]
    methods = [name for spec in options for name in get_args(value_type(spec))]
    return {*PASSAGES, *lone, *(f"methods.{one}{end}" for one in methods for end in ("", "_lead"))}


def _hint(macro: str, language: str, stem: str, keys: set[str]) -> str:
    parted = [key.split(".") for key in sorted(keys)]
    if macro.startswith("_"):
        return " It is private to its file: also write the macro that calls it."
    if home := next((file for file, name in parted if name == macro), None):
        return f" It belongs in {language}/{home}.j2."
    return did_you_mean(macro, [name for file, name in parted if file == stem])


def _files(folder: Path, suffix: str) -> list[str]:
    """Editors leave hidden files beside those that are open."""
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob(f"[!.]*.{suffix}"))


def _changed(folder: Path) -> Iterator[tuple[str, nodes.Template]]:
    for file in _files(folder, "j2"):
        # A file that cannot be parsed is reported where it is used.
        with suppress(OSError, UnicodeError, TemplateSyntaxError):
            source, ours = (folder / file).read_text("utf-8"), SHIPPED / file
            if not (ours.is_file() and source == ours.read_text("utf-8")):
                yield file, environment().parse(source)


def _citations(tree: nodes.Node) -> Iterator[str]:
    """Whatever may name another file or its macro: in `say`, `import` or `include`."""
    yield from (str(node.value) for node in tree.find_all(nodes.Const))
    yield from (node.attr for node in tree.find_all(nodes.Getattr))
    for node in tree.find_all(nodes.FromImport):
        yield from (name if isinstance(name, str) else name[0] for name in node.names)
