"""The columns that a student may want to predict, before they have said."""

import re
from collections.abc import Sequence

import pandas as pd

from kddreport.tables.names import is_named_as_target, words_of
from kddreport.tables.roles import Column

MOST_SUGGESTIONS = 6
MOST_CLASSES = 10
_OUTCOME = re.compile(
    r"\b(attrition|default|fraud|exited|left|approved|admit(ted)?|purchased?|subscribed|success"
    r"|fail(ure|ed)?|death|died|survival|disease|disorder|stroke|diabetes|cancer|risk|status|goal"
    r"|score|grade|rating|satisfaction|salary|wage|income|earnings|sales|revenue|profit|charges"
    r"|cost|count|yield|expectancy|mpg|abandono|ventas|vendes|salario|nota)\b|流失|违约|价格|成绩"
)
_OF_THE_PERSON = re.compile(r"\b(sex|gender|male|female|race|sexo|genero|sexe|genere)\b|性别")


def suggested_targets(rows: pd.DataFrame, columns: Sequence[Column]) -> list[str]:
    """The likeliest first, by their names, their places and whether they hold a few classes."""
    usable = [
        one
        for one in columns
        if one.role in ("measure", "flag", "category") and one.rule != "lone-year"
    ]

    def promise(column: Column) -> float:
        words = " ".join(words_of(column.name))
        is_classes = column.role != "measure" and rows[column.name].nunique() <= MOST_CLASSES
        return (
            5 * is_named_as_target(column.name)
            + 2.5 * bool(_OUTCOME.search(words))
            + 3 * (column is usable[-1])
            + 2 * (column is usable[0])
            + (is_classes + 0.5 * (column.role == "flag"))
            - 3 * bool(_OF_THE_PERSON.search(words))
        )

    scores = {column.name: promise(column) for column in reversed(usable)}
    ranked = sorted(scores, key=lambda name: -scores[name])
    return [name for name in ranked[:MOST_SUGGESTIONS] if scores[name] > 0]
