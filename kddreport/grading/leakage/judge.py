"""Decide from the record of fits and evaluations whether anything leaked."""

from collections.abc import Iterable
from typing import Literal

from kddreport.grading.leakage.knowledge import Role
from kddreport.grading.leakage.ledger import Ledger
from kddreport.grading.leakage.parsing import CodeLine
from kddreport.grading.leakage.rows import (
    RowPart,
    covers,
    drawn_from,
    overlap,
    set_aside_from,
    sources,
)
from kddreport.grading.leakage.values import ModelTrial, StepFit
from kddreport.grading.leakage.verdict import Audit, Site

_MOST_SITES = 20

Kind = Literal["leak", "doubt", "tuning", "sound"]
Finding = tuple[Kind, CodeLine, str]


def judge(ledger: Ledger) -> Audit:
    trials = [trial for trial in ledger.trials if _is_held_out(trial)]
    if not (trials or ledger.splits):
        ledger.splits = ledger.named_splits
    scored = [trial for trial in trials if trial in ledger.scored]
    if not scored:  # preparation often ends at the split, with the model still to come
        scored = list(ledger.splits)
        trials = [*scored, *trials]
    regions = sum(len(fit.rows) for fit in ledger.fits)
    ledger.spend(regions * sum(len(trial.rows) for trial in trials))
    findings = [found for fit in ledger.fits for found in _examine(fit, trials, scored, ledger)]
    if leaks := _sites(findings, "leak"):
        return Audit("leak", leaks, "Preprocessing learns from rows that are used for evaluation.")
    findings += [("doubt", line, "This line could not be read.") for line in ledger.unread]
    if not trials:
        why = "No call of this function was found, so its data could not be followed."
        findings += [("doubt", line, why) for line in ledger.never_called.values()]
    if doubts := _sites(findings, "doubt"):
        return Audit("unsure", doubts, "The code alone does not settle whether anything leaks.")
    if not trials:
        return Audit("nothing", (), "No rows are held out for evaluation.")
    if not ledger.fits:
        return Audit("nothing", (), "No preprocessing step learns from the data.")
    evidence = _sites(findings, "sound") or (
        trials[0].line.site("No step that learnt from these held-out rows reaches this line."),
    )
    return Audit("clean", evidence, "No preprocessing learns from the evaluation rows.")


def _is_held_out(trial: ModelTrial) -> bool:
    """Whether the rows test the model; scoring it on training rows does not."""
    if not trial.trained:
        return set_aside_from(sources(trial.rows), trial.rows) is not None
    if all(region[-1].side == "train" for region in (*trial.rows, *trial.trained)):
        return False
    apart = not overlap(trial.trained, trial.rows)
    return apart or set_aside_from(trial.trained, trial.rows) is not None


def _has_seen(fit: StepFit, trial: ModelTrial) -> bool:
    if covers(fit.rows, trial.rows) or _split_after(fit, trial):
        return True
    # A step that saw one class or group, and then a split by hand. Stacked files are left out,
    # as a cut by hand usually parts them again.
    is_one_file = len(set(sources(trial.rows))) == 1
    is_partial = not covers(fit.rows, trial.trained) and all(r[-1].by_value for r in fit.rows)
    return is_one_file and is_partial and drawn_from(fit.rows + fit.around, trial.rows)


def _split_after(fit: StepFit, trial: ModelTrial) -> RowPart | None:
    return set_aside_from(fit.rows + fit.around, trial.rows)


def _examine(
    fit: StepFit, trials: list[ModelTrial], scored: list[ModelTrial], ledger: Ledger
) -> Iterable[Finding]:
    step = f"This {fit.role.value} learns from"
    honest = [t for t in scored if overlap(fit.rows, t.trained) and not _has_seen(fit, t)]
    for trial in honest:
        if fit in trial.fits or trial in ledger.splits:
            yield (
                "sound",
                fit.line,
                f"{step} training rows only, not those {_use(fit, trial, ledger)}.",
            )
    if any(split in scored and covers(split.rows, fit.rows) for split in ledger.splits):
        yield "doubt", fit.line, f"{step} the test rows, but no evaluation of them was found."
    for trial in trials:
        reaching = next((each for each in (fit, fit.doubted()) if each in trial.fits), None)
        if reaching and _has_seen(fit, trial):
            is_scored = trial in ledger.scored or trial in ledger.splits
            is_scored = is_scored or _fits_the_test_file(reaching, trial, scored)
            kind, remark = _weigh(reaching, trial, is_scored, honest)
            yield kind, fit.line, f"{step} rows that are later {_use(fit, trial, ledger)}{remark}."


def _weigh(
    fit: StepFit, trial: ModelTrial, is_scored: bool, honest: list[ModelTrial]
) -> tuple[Kind, str]:
    """How serious it is that a fit has seen a trial's rows, and any reason for doubt."""
    part = _split_after(fit, trial)
    is_fold = part is not None and part.side == "fold"
    is_search = is_fold and "cross_val" not in trial.line.code
    if any(is_fold or not is_scored or fit in test.fits for test in honest):
        # The final test stays honest. But a step that saw the labels inflates the earlier score.
        if is_fold and not is_search and fit.role in (Role.OVERSAMPLER, Role.SELECTOR):
            return "leak" if is_scored else "tuning", ""
        is_tuning = not is_scored or (is_search and fit.role is not Role.OVERSAMPLER)
        return "tuning" if is_tuning else "doubt", ", though not from the final test rows"
    is_in_training = all(any(p.side == "train" and p.drawn for p in region) for region in fit.rows)
    if is_search and is_in_training:
        return "doubt", ", and no evaluation of the test rows was found"
    if not is_scored:
        return "doubt", ", but no score of those predictions was found"
    if fit.role in (Role.OTHER, Role.GROUP_MEAN):
        return "doubt", ", but it may not reach the model, or not be a step that counts"
    return "leak", ""


def _fits_the_test_file(fit: StepFit, trial: ModelTrial, scored: list[ModelTrial]) -> bool:
    """A competition scores the test file's predictions.

    A fit on that file alone counts if nothing else is scored, except for gaps filled by hand.
    """
    if not any(region[0].side == "test" for region in trial.rows):
        return False
    is_second_fit = fit.role is not Role.IMPUTER or ".fit" in fit.line.code
    return overlap(fit.rows, trial.trained) or (is_second_fit and not scored)


def _use(fit: StepFit, trial: ModelTrial, ledger: Ledger) -> str:
    if trial in ledger.splits:
        return f"set aside for testing at {trial.line}"
    used = f"{'evaluated' if trial in ledger.scored else 'predicted'} at {trial.line}"
    part = _split_after(fit, trial)
    return f"split off at {part.drawn} and {used}" if part and part.drawn != trial.line else used


def _sites(findings: list[Finding], wanted: Kind) -> tuple[Site, ...]:
    """One site a line, with the first reason found for it, in reading order."""
    reasons = {line: why for kind, line, why in reversed(findings) if kind == wanted}
    lines = sorted(reasons, key=lambda line: (line.cell or 0, line.number))
    return tuple(line.site(reasons[line]) for line in lines[:_MOST_SITES])
