"""Settle `--encode auto` and `--transform auto`. The target plays no part in either."""

from dataclasses import replace

from kddreport.core.decision import Decision
from kddreport.stats.axes import LONG_TAIL
from kddreport.steps.encode.famd import STEP as FAMD
from kddreport.steps.transform.log import mended_tails
from kddreport.training import Training

CATEGORICAL_SHARE = 1 / 3


def settled(training: Training) -> tuple[Training, tuple[Decision, ...]]:
    """The same rows under options that repeat the run, and the reasons for those options."""
    options, decisions = training.options, []
    if options.encode == "auto":
        found = _categories_matter(training)
        options = replace(options, encode=FAMD.name if found else "none")
        decisions.append(found)
    if options.transform == "auto":
        limit = options.long_tail or LONG_TAIL
        found = _long_tails(training, limit)
        options = replace(
            options, transform="log" if found else "none", long_tail=limit if found else None
        )
        decisions.append(found)
    return replace(training, options=options), tuple(filter(None, decisions))


def _categories_matter(training: Training) -> Decision | None:
    categorical = len(training.labels)
    candidates = categorical + len(training.measures) + (training.options.text is not None)
    if categorical <= CATEGORICAL_SHARE * candidates or not FAMD.suits(training.options):
        return None
    evidence = {"categorical": categorical, "candidates": candidates}
    return Decision(
        "encoding", "many-categories", training.labels, evidence, True, {"encode": "none"}
    )


def _long_tails(training: Training, limit: float) -> Decision | None:
    measures = training.measures
    tails = mended_tails(training.frame[list(measures)].to_numpy(float), limit)
    columns, evidence = tuple(measures[at] for at in tails), {"skewness_above": limit}
    decision = Decision("log", "long-tail", columns, evidence, True, {"transform": "none"})
    return decision if columns else None
