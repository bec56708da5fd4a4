"""The notebook cell of a selector that scores each term, and a category by its 0/1 terms."""

from kddreport.stats.indicators import MOST_LEVELS
from kddreport.steps.notebook import Code, FittedRun


def ranking_in_scikit_learn(run: FittedRun, scoring: Code, combine: str, cut: str = "") -> Code:
    """`scoring` gives `values`, one for each column of `X`. `combine` names a built-in function."""
    levels = f"""
for name in CATEGORIES:
    levels = pd.get_dummies(candidates[name], dtype=float)
    is_common = levels.sum().rank(ascending=False, method="first") <= {MOST_LEVELS}
    terms[name] = levels.iloc[:, 1:] if levels.shape[1] == 2 else levels.loc[:, is_common]"""
    lines = f"""
terms = {{name: candidates[[name]] for name in NUMBERS}}{levels * bool(run.training.labels)}
X = np.hstack(list(terms.values()))
owners = np.array([name for name in terms for _ in terms[name]])

{scoring.source}
{_kept(run, combine, cut)}"""
    return Code(scoring.text, lines)


def ranking_on_spark(run: FittedRun, scoring: Code, combine: str, cut: str = "") -> Code:
    """Here `X` is a list of expressions."""
    levels = f"""
for name in CATEGORIES:
    counts = dict(candidates.groupBy(name).count().collect())
    common = sorted(counts, key=lambda level: (-counts[level], level))[:{MOST_LEVELS}]
    terms[name] = [(F.col(name) == level).cast("double") for level in common]"""
    lines = f"""
terms = {{name: [F.col(name)] for name in NUMBERS}}{levels * bool(run.training.labels)}
X = [term for name in terms for term in terms[name]]
owners = np.array([name for name in terms for _ in terms[name]])

{scoring.source}
{_kept(run, combine, cut)}"""
    return Code(scoring.text, lines)


def _kept(run: FittedRun, combine: str, cut: str) -> str:
    selection = run.analysis.selection
    assert selection is not None
    forced = run.listed(selection.forced)
    ranked = f"[name for name in ranked if name not in {forced}]" if selection.forced else "ranked"
    kept = f"{ranked}[:{len(selection.kept) - len(selection.forced)}]"
    if selection.cut is not None and not selection.forced:
        kept = f"[name for name in ranked if scores[name] >= {cut}]"
    return f"""
scores = {{name: {combine}(values[owners == name]) for name in terms}}
ranked = sorted(scores, key=scores.get, reverse=True)
kept = {kept}{f" + {forced}  # These were kept by choice." * bool(selection.forced)}"""
