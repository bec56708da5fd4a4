"""Find what a course's templates define in vain, such as a misspelt macro."""

import warnings
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import get_args

from jinja2 import TemplateSyntaxError, nodes

from kddreport.core.options import Language, did_you_mean
from kddreport.core.templating import SHIPPED, environment
from kddreport.errors import TemplateWarning


def warn_of_unused(folder: str | None) -> None:
    """No error, since a course may keep a spare helper, or put a name together as it runs."""
    for message in _unused(Path(folder)) if folder else ():
        warnings.warn(message, TemplateWarning, stacklevel=3)


def _unused(folder: Path) -> Iterator[str]:
    standard, theirs = _files(SHIPPED), dict(_changed(folder))
    cited = {name for tree in theirs.values() for name in _citations(tree)}
    for file, tree in theirs.items():
        language, stem = Path(file).parent.name, Path(file).stem
        if file not in standard:
            if not any(one == file or one.startswith(f"{stem}.") for one in cited):
                yield f"Nothing uses the template {folder / file}.{did_you_mean(file, standard)}"
        elif language in get_args(Language):
            # Jinja keeps a macro whose name starts with "_" to its own file.
            used = {name for name in _standard_macros(file) if not name.startswith("_")}
            used |= {node.name for node in tree.find_all(nodes.Name)}
            used |= {one.removeprefix(f"{stem}.") for one in cited}
            for macro in tree.find_all(nodes.Macro):
                if macro.name not in used:
                    place, hint = f"{folder / file}, line {macro.lineno}", _hint(macro.name, file)
                    yield f"Nothing uses the macro '{macro.name}' in {place}.{hint}"


def _hint(macro: str, file: str) -> str:
    if macro in _standard_macros(file):
        return " It is a private helper: also copy the standard macro that calls it."
    for other in _files(SHIPPED):
        if Path(other).parent == Path(file).parent and macro in _standard_macros(other):
            return f" It belongs in {other}."
    return did_you_mean(macro, _standard_macros(file))


def _files(folder: Path) -> list[str]:
    """Editors leave hidden files beside those that are open."""
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("[!.]*.j2"))


def _changed(folder: Path) -> Iterator[tuple[str, nodes.Template]]:
    for file in _files(folder):
        # A file that cannot be parsed is reported where it is used.
        with suppress(OSError, UnicodeError, TemplateSyntaxError):
            source, ours = (folder / file).read_text("utf-8"), SHIPPED / file
            if not (ours.is_file() and source == ours.read_text("utf-8")):
                yield file, environment().parse(source)


def _citations(tree: nodes.Template) -> Iterator[str]:
    """Whatever may name another file or its macro: in `say`, `import` or `include`."""
    yield from (str(node.value) for node in tree.find_all(nodes.Const))
    yield from (node.attr for node in tree.find_all(nodes.Getattr))
    for node in tree.find_all(nodes.FromImport):
        yield from (name if isinstance(name, str) else name[0] for name in node.names)


@cache
def _standard_macros(file: str) -> list[str]:
    tree = environment().parse((SHIPPED / file).read_text("utf-8"))
    return [macro.name for macro in tree.find_all(nodes.Macro)]
