"""`reproduce.py`: the steps that ran, in the libraries' own terms."""

import ast
import inspect
from typing import Any

from kddreport.analysis.run import Outcome
from kddreport.core.files import Inputs
from kddreport.core.options import Options
from kddreport.core.templating import located_errors, render
from kddreport.export.literals import called, listed, literal, mapped
from kddreport.export.opening import Call
from kddreport.export.plan import Plan
from kddreport.export.reading import Reading, reading_of
from kddreport.steps import topics
from kddreport.steps.scale import robust as scaling
from kddreport.tables.source import open_source

_MODULES = {
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "pa": "import pyarrow as pa",
    "F": "import pyspark.sql.functions as F",
}
_SHARED = {
    "pandas.util": "hash_array",
    "sklearn.model_selection": "GroupShuffleSplit KFold StratifiedKFold train_test_split",
    "sklearn.utils": "resample",
}
_HOMES = {
    "scikit_learn": _SHARED | {
        "imblearn.over_sampling": "SMOTE SMOTEN SMOTENC RandomOverSampler",
        "imblearn.under_sampling": "RandomUnderSampler",
        "scipy.stats": "iqr",
        "sklearn.cluster": "KMeans",
        "sklearn.compose": "make_column_transformer",
        "sklearn.decomposition": "PCA FactorAnalysis TruncatedSVD",
        "sklearn.feature_extraction.text": "TfidfVectorizer",
        "sklearn.feature_selection": "VarianceThreshold",
        "sklearn.impute": "SimpleImputer",
        "sklearn.pipeline": "make_pipeline",
        "sklearn.preprocessing": "FunctionTransformer OneHotEncoder PolynomialFeatures "
        "PowerTransformer RobustScaler StandardScaler TargetEncoder",
    },
    "spark": _SHARED | {
        "pyspark.ml": "Pipeline",
        "pyspark.ml.feature": "PCA PolynomialExpansion StandardScaler VectorAssembler",
        "pyspark.ml.functions": "array_to_vector vector_to_array",
        "pyspark.sql": "SparkSession",
        "pyspark.sql.types": "StructType",
    },
}  # fmt: skip


def script(outcome: Outcome, options: Options, inputs: Inputs) -> str:
    plan, split = Plan(outcome, options), outcome.analysis.split
    obstacle = plan.not_in_spark if options.engine == "spark" else None
    library = "spark" if options.engine == "spark" and obstacle is None else "scikit_learn"
    body = render(
        f"scripts/{library}.py.j2",
        options.templates,
        plan=plan,
        options=options,
        split=split,
        schema=plan.training.schema,
        numbers=_numbers(plan),
        term_pattern=topics.TERM,
        most_terms=topics.MOST_TERMS,
        heap=scaling.HEAP,
        rounding=scaling.ROUNDING,
        normal_range=scaling.NORMAL_RANGE,
        py=literal,
        listed=listed,
        mapped=mapped,
        called=called,
        name_of=lambda function: function.__name__,
        **_reading_context(plan, inputs, library),
    )
    usage = "python reproduce.py DATA" + " TEST" * (split.method == "given")
    head = [f'"""Data reduction and projection. Run: {usage}"""']
    if obstacle:
        head.append(f"# This uses scikit-learn, because pyspark.ml {obstacle}.")
    with located_errors(options.templates):
        imports = _imports(body, _HOMES[library])
    return "\n\n".join([*head, *imports, body.strip()]) + "\n"


def _numbers(plan: Plan) -> dict[str, Any]:
    measures = plan.preparation.measures
    first = {name: values[0] for name, values in measures.parameters.items()}
    logs, powers = (first, {}) if measures.method == "log" else ({}, first)
    return vars(measures) | {"names": measures.names, "log_floors": logs, "powers": powers}


def _reading_context(plan: Plan, inputs: Inputs, library: str) -> dict[str, Any]:
    source, has_test = plan.outcome.loaded.source, plan.outcome.analysis.split.method == "given"
    is_frame = source.size is None
    # A pipe cannot be read again, and a folder of Spark's is not read as one file.
    path, test_path = (one if one and one.is_file() else None for one in (inputs.data, inputs.test))

    reading = reading_of(source, path, plan)
    spark_reads = library == "spark" and plan.is_large and not has_test and reading.suits_spark
    if spark_reads:
        reading = reading_of(source, path, plan, all_as_text=True)
    readings = [reading]
    if test_path:
        readings.append(reading_of(open_source(test_path, plan.options, source), test_path, plan))
    elif has_test:
        readings.append(Reading(Call("read_csv"), checked=False))
    cleaners = dict.fromkeys(cleaner for one in readings for cleaner in one.cleaning)
    return {
        "reading": reading,
        "test_reading": readings[-1] if readings[-1] != reading else None,
        "checked": all(one.checked for one in readings) and not plan.hashes,
        "cleaners": [inspect.getsource(cleaner) for cleaner in cleaners],
        "from_frame": is_frame and ("indexed" if source.raw.hints else "plain"),
        "spark_reads": spark_reads,
        "has_line_breaks": spark_reads and plan.has_line_breaks,
    }


def _imports(body: str, homes: dict[str, str]) -> list[str]:
    """Of the names that the body uses, in the usual two groups."""
    used = {node.id for node in ast.walk(ast.parse(body)) if isinstance(node, ast.Name)}
    libraries = [line for name, line in _MODULES.items() if name in used]
    for home, names in sorted(homes.items()):
        if needed := [name for name in names.split() if name in used]:
            libraries.append(f"from {home} import {', '.join(needed)}")
    return ["import os\n" * ("os" in used) + "import sys", "\n".join(libraries)]
