"""`step4.ipynb` and `reproduce.py`: the steps' own lines, joined by a template.

In a template, a line that starts with `%%` begins a cell. Its text runs to the first blank line,
and the rest is its code.
"""

import ast
import json
import re
from collections import defaultdict
from dataclasses import dataclass, replace
from textwrap import wrap
from typing import Any

from kddreport.analysis.run import Outcome
from kddreport.core import fonts
from kddreport.core.templating import located_errors, render
from kddreport.core.text import CHINESE
from kddreport.export.analysed import saved_name
from kddreport.export.csv import GUARD, inert
from kddreport.export.reduced import are_plain_values
from kddreport.steps import Step
from kddreport.steps.balance import Balancing
from kddreport.steps.encode import Encoder
from kddreport.steps.method import Decomposition
from kddreport.steps.notebook import WIDTH, Code, FittedRun, NoCodeError, call, literal, pipeline
from kddreport.steps.notebook.retention import retention_code
from kddreport.steps.scale import Scaling
from kddreport.steps.selector import Selector
from kddreport.tables.names import unique_names

MOST_LISTED = 40
FONT_FILE = "chinese.ttf"
_IMPORT = re.compile(r"^(?:from (\S+) )?import (.+)\n?", re.MULTILINE)
_SPARK_COLUMNS = re.compile(r"features|scaled|weighted|components|segment|PC\d+|\*", re.IGNORECASE)


@dataclass(frozen=True)
class NotebookCell:
    text: str
    code: str


def notebook_files(
    outcome: Outcome, for_spark: bool, templates: str | None
) -> tuple[dict[str, bytes], list[str]]:
    """The files, and a statement of each thing that they do not repeat."""
    run, left_out = outcome.run, list[str]()
    text = None
    if for_spark:
        try:
            text = _rendered(outcome, run, True, templates, left_out)
        except NoCodeError as error:
            left_out = [f"pyspark.ml cannot repeat {error}, so the notebook uses scikit-learn."]
    try:
        text = text or _rendered(outcome, run, False, templates, left_out)
    except NoCodeError as error:
        return {}, [f"There is no code for {error}, so no notebook was written. The tables were."]
    with located_errors(templates):
        cells = _cells(text)
    files = {"step4.ipynb": _ipynb(cells), "reproduce.py": _script(cells)}
    if characters := _chinese_in(run):
        files[FONT_FILE] = fonts.embeddable(fonts.CHINESE, characters)
    return files, left_out


def _chinese_in(run: FittedRun) -> str:
    """Neither matplotlib nor Colab has a font for these, so the figures would show boxes."""
    training = run.training
    texts = [column.name for column in run.analysis.data.columns] + list(training.classes or ())
    texts += [label for name in training.labels for label in training.tally.labels[name]]
    return "".join(re.findall(f"[{CHINESE}]", "".join(texts)))


def _rendered(
    outcome: Outcome, run: FittedRun, for_spark: bool, templates: str | None, left_out: list[str]
) -> str:
    rows, analysis, options = outcome.handover, run.analysis, run.options
    preparation, training = run.model.preparation, run.training
    if len(preparation.names) == 1:
        raise NoCodeError("the projection of one column")
    names = dict.fromkeys([*rows.columns, *preparation.numeric_names])
    in_code = _for_spark(list(names)) if for_spark else map(saved_name, names)
    renamed = {old: new for old, new in zip(names, in_code, strict=True) if old != new}
    run = replace(run, renamed=renamed)

    def code(step: Any) -> Any:
        return step.spark(run) if for_spark else step.scikit_learn(run)

    def optional(step: Step, instead: str) -> Code | None:
        """The components do not depend on this step, so the rest can do without it."""
        try:
            found: Code = code(step)
        except NoCodeError as error:
            library = "pyspark.ml" if for_spark else "scikit-learn"
            left_out.append(f"The notebook cannot repeat {error} in {library}, so {instead}.")
            return None
        return found

    method = Decomposition.chosen(options)
    steps = {
        "measures": code(preparation.measures),
        "topics": preparation.topics and code(preparation.topics),
        "encoder": code(Encoder.named(analysis.preparation.encoding)),
        "scaling": code(Scaling.chosen(options)),
        "method": code(method),
        "retention": retention_code(run),
        "rotation": method.rotation(run),
        "selector": analysis.selection
        and optional(Selector.chosen(options), "it lists the report's columns"),
        "balancing": optional(Balancing.chosen(options), "the balanced rows are only in the files"),
    }
    measures, classes = set(training.measures), training.classes or {}
    others = [name for name in rows.columns if name not in measures]
    labels = [label for name in training.labels for label in training.tally.labels[name]]
    in_file = {inert(saved_name(name)): renamed.get(name, name) for name in rows.columns}
    return render(
        "scripts/pyspark.j2" if for_spark else "scripts/python.j2",
        templates,
        **steps,
        literal=literal,
        call=call,
        pipeline=pipeline,
        run=run,
        options=options,
        analysis=analysis,
        preparation=preparation,
        training=training,
        axis=method.axis,
        left_out=left_out,
        folds=list(rows.folds),
        others=others if len(measures) > MOST_LISTED + len(others) else None,
        in_file={old: new for old, new in in_file.items() if old != new},
        guard=GUARD * any(inert(label) != label for label in [*labels, *classes]),
        font=FONT_FILE if _chinese_in(run) else None,
        family=fonts.CHINESE.family,
        text_classes=not are_plain_values(classes),
        case_matters=len({name.lower() for name in names}) < len(names),
    )


def _for_spark(names: list[str]) -> tuple[str, ...]:
    """Spark reads a full stop as a path. Names that need no change keep theirs."""
    plain = {name: re.sub("[.`]", "_", saved_name(name)) for name in names}
    plain = {old: new + "_" * bool(_SPARK_COLUMNS.fullmatch(new)) for old, new in plain.items()}
    ordered = sorted(names, key=lambda name: plain[name] != name)
    unique = dict(zip(ordered, unique_names(map(plain.__getitem__, ordered)), strict=True))
    return tuple(unique[name].replace(".", "__") for name in names)


def _cells(rendered: str) -> list[NotebookCell]:
    """The imports that are used move to the first cell."""
    parts = [part.partition("\n\n") for part in re.split(r"(?m)^%% ?", rendered)[1:]]
    cells = [NotebookCell(text.strip(), _tidied(_IMPORT.sub("", code))) for text, _, code in parts]
    nodes = (node for cell in cells for node in ast.walk(ast.parse(cell.code)))
    used = {node.id for node in nodes if isinstance(node, ast.Name)}
    modules, members = set[str](), defaultdict[str, set[str]](set)
    for home, names in _IMPORT.findall("\n".join(code for *_, code in parts)):
        for name in (one for one in names.split(", ") if one.split()[-1] in used):
            (members[home] if home else modules).add(name)
    imports = [f"import {name}" for name in sorted(modules)]
    imports += [
        f"from {home} import {', '.join(sorted(members[home]))}" for home in sorted(members)
    ]
    return [replace(cells[0], code="\n".join([*imports, "", cells[0].code]).strip()), *cells[1:]]


def _tidied(code: str) -> str:
    return re.sub(r"\n{3,}", "\n\n", code).strip()


def _ipynb(cells: list[NotebookCell]) -> bytes:
    listed: list[dict[str, Any]] = []
    for cell in cells:
        for kind, source in (("markdown", cell.text), ("code", cell.code)):
            unrun = {"execution_count": None, "outputs": ()} if kind == "code" else {}
            about = {"cell_type": kind, "id": f"cell-{len(listed)}", "metadata": {}}
            listed += [about | unrun | {"source": re.findall(r".*\n|.+", source)}] * bool(source)
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    metadata = {"kernelspec": kernel, "language_info": {"name": "python"}}
    notebook = {"cells": listed, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return (json.dumps(notebook, ensure_ascii=False, indent=1) + "\n").encode(errors="replace")


def _script(cells: list[NotebookCell]) -> bytes:
    """Editors run a file cell by cell at these marks."""

    def commented(cell: NotebookCell) -> str:
        heading, text = re.findall(r"(?s)(?:#+ ([^\n]*))?(.*)", cell.text)[0]
        comments = [f"# {line}" for line in wrap(text.strip(), WIDTH, break_on_hyphens=False)]
        return "\n".join([f"# %% {heading}".strip(), *comments, cell.code]).strip()

    return ("\n\n".join(map(commented, cells)) + "\n").encode(errors="replace")
