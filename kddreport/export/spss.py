"""`table.sav`, `step4.sps` and `modeler.md`, from the fitted steps as plain data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from textwrap import fill

import numpy as np
import pandas as pd

from kddreport.analysis.run import Outcome
from kddreport.core.arrays import Floats
from kddreport.core.templating import render
from kddreport.errors import InputError
from kddreport.export.analysed import PARTITION, in_table_order
from kddreport.export.sav import SavFile
from kddreport.steps.encode import GAP
from kddreport.steps.model import Preparation
from kddreport.steps.transform import Transform

MOST_CELLS = 30_000_000


@dataclass(frozen=True)
class Input:
    """A column that enters the components."""

    variable: str
    formula: str | None
    """SPSS computes it so. A variable that the file has already needs none."""
    clem: str | None
    """Modeler computes it so, likewise."""


def spss_files(outcome: Outcome, templates: str | None) -> tuple[dict[str, bytes], list[str]]:
    """The files, and a statement of each thing that they do not repeat."""
    analysis, model, run = outcome.analysis, outcome.model, outcome.run
    pca, preparation = analysis.pca, model.preparation
    sav = SavFile()
    partition, *names = map(sav.new_name, [PARTITION, *outcome.handover.columns])
    variables = dict(zip(outcome.handover.columns, names, strict=True))
    matrix = _fill(sav, partition, variables, outcome)

    by_correlation = pca.standardised and bool(np.allclose(pca.variances, 1))
    rows = analysis.preparation.rows
    # PSPP divides a covariance by n, as we do for standardised columns alone. SPSS takes n − 1.
    divisors = model.projector.scale * (1 if pca.standardised else np.sqrt((rows - 1) / rows))
    divisors = np.ones_like(divisors) if by_correlation else divisors
    inputs = list(_inputs(sav, variables, preparation, matrix, divisors))

    plane = [number - 1 for number in outcome.options.plane_axes]
    weights = (model.projector.weights if pca.factors else pca.weights)[
        plane
    ] / model.projector.scale
    scores = {
        sav.new_name(f"PC{at + 1}"): _sum(inputs, row * divisors, -row @ model.projector.centre)
        for at, row in zip(plane, weights, strict=True)
    }
    made = {name: one.variable for name, one in zip(preparation.names, inputs, strict=True)}
    measures = preparation.measures
    fills = dict(zip(measures.columns, measures.medians.tolist(), strict=True))
    commonest = {one.column: one.commonest for one in preparation.encodings}
    fills |= {name: sav.codes[variables[name]][label] for name, label in commonest.items()}
    left_out = ["SPSS always centres, so its eigenvalues are not those of the SVD."] * (
        not pca.centred
    )
    context = {
        "analysis": analysis,
        "options": outcome.options,
        "left_out": left_out,
        "target": variables.get(analysis.data.target or ""),
        "fills": {variables[name]: _number(one) for name, one in fills.items() if name in run.gaps},
        "inputs": inputs,
        "by_correlation": by_correlation,
        "scores": scores,
        "kept": [variables.get(name) or made[name] for name in model.selected or ()],
        "is_training": sav.new_name("is_training"),
        "in_spss": 1 if by_correlation else rows / (rows - 1),
        "filled": _filled,
    }
    return {
        "table.sav": sav.to_bytes(),
        # Without the mark, SPSS takes a syntax file to be in the locale's encoding.
        "step4.sps": render("scripts/syntax.j2", templates, **context).encode("utf-8-sig"),
        "modeler.md": render("scripts/modeler.j2", templates, **context).encode(),
    }, left_out


def _fill(sav: SavFile, partition: str, variables: dict[str, str], outcome: Outcome) -> Floats:
    """Add the table's own columns, and return its rows' matrix."""
    rows, preparation = outcome.handover, outcome.model.preparation
    count = outcome.analysis.preparation.rows + outcome.analysis.split.test
    if count * (len(rows.columns) + len(preparation.names)) > MOST_CELLS:
        raise InputError(
            f"An SPSS file is made in memory, and {count:,} rows are too many. Add --sample, or "
            "use --track spark."
        )
    train, test = rows.stream.collect() if rows.stream else rows.fitted, rows.test.collect()
    matrices = (
        preparation.transform(train) if rows.stream else rows.matrix,
        preparation.transform(test),
    )
    table = in_table_order(train, test, rows)
    order = table.index.to_numpy()
    sides = pd.Series(1.0 + (order >= len(train)), table.index)
    sav.add(partition, PARTITION, sides, "nominal", {"train": 1, "test": 2})
    schema = rows.schema
    coded = {
        *schema.named("flag", "category"),
        *[schema.target] * (schema.task == "classification"),
    }
    measures = {*schema.named("measure", "target")}
    for name, variable in variables.items():
        if name in preparation.gap_levels:
            sav.add_coded(variable, name, table[name].fillna(GAP))
        elif name in coded:
            sav.add_coded(variable, name, table[name])
        elif name in schema.ratings:
            sav.add(variable, name, table[name], "ordinal", schema.ratings[name])
        else:
            sav.add(variable, name, table[name], "scale" if name in measures else "nominal")
    return np.asarray(np.vstack(matrices)[order])


def _inputs(
    sav: SavFile,
    variables: dict[str, str],
    preparation: Preparation,
    matrix: Floats,
    divisors: Floats,
) -> Iterator[Input]:
    """Modeler needs a node for each formula, so the file has all but a measure's own ready-made."""
    measures, index = preparation.measures, sav.columns[PARTITION].index
    labels = [*map(measures.transformed_name, measures.columns)]
    labels += preparation.names[len(labels) :]
    formulas = (_formulas(sav, variables, preparation, ln) for ln in ("ln", "log"))
    for at, (label, formula, clem) in enumerate(zip(labels, *formulas, strict=True)):
        is_scaled = divisors[at] != 1
        if label in variables and at < len(measures.columns) and not is_scaled:
            yield Input(variables[label], None, None)
            continue
        name = sav.new_name("z " * int(is_scaled) + label.replace("=…", " other"))
        if is_scaled or clem is None or at >= len(measures.columns):
            cells, clem = pd.Series(matrix[:, at] / divisors[at], index), None
            sav.add(name, label + ", scaled" * int(is_scaled), cells, "scale")
        scaled = f"{formula} / {_number(divisors[at])}" if is_scaled else formula
        yield Input(name, formula and scaled, clem)


def _formulas(
    sav: SavFile, variables: dict[str, str], preparation: Preparation, ln: str
) -> Iterator[str | None]:
    """One for each column of the matrix, or `None` where SPSS has none."""
    measures = preparation.measures
    transform = Transform.named(measures.method)
    own = [
        transform.formula(variables[name], ln, *measures.parameters[name])
        if name in measures.parameters
        else variables[name]
        for name in measures.columns
    ]
    yield from own
    for factors in ([own[at] or "" for at in term] for term in measures.products):
        yield " * ".join(factors) if all(factors) else None
    yield from [None] * len(preparation.topics.names if preparation.topics else ())
    for one in preparation.encodings:
        variable = variables[one.column]
        for *by_level, otherwise in one.values.T:
            marked = [
                level for level, x in zip(one.levels, by_level, strict=True) if x != otherwise
            ]
            codes = ", ".join(_number(sav.codes[variable][level]) for level in marked)
            if one.merged or not np.isin(one.values, (0, 1)).all():
                yield None
            else:
                yield f"(1 - any({variable}, {codes}))" if otherwise else f"({variable} = {codes})"


def _sum(inputs: list[Input], weights: Floats, constant: float) -> str:
    terms = (f"{_number(w)} * {one.variable}" for w, one in zip(weights, inputs, strict=True))
    return " + ".join([_number(constant), *terms]).replace("+ -", "- ")


def _number(value: float) -> str:
    return np.format_float_positional(value, 12, fractional=False, trim="-")


def _filled(command: str) -> str:
    """Wrap it so that no line starts with an operator: `*` would begin a comment."""
    tied = re.sub(r" (?=[-+*/] )", "\xa0", command)
    return fill(tied, 96, subsequent_indent="    ", break_on_hyphens=False).replace("\xa0", " ")
