"""The notebook cell that repeats forward selection, column for column."""

from textwrap import dedent

from kddreport.results import Search, Selection
from kddreport.stats.forward import DIGITS, REPEATED
from kddreport.stats.terms import KNOTS, LEAST_SHARE, NARROWEST
from kddreport.steps.notebook import Code, FittedRun, NoCodeError

MOST_ON_SPARK = 500  # candidates; the driver holds a Gram matrix of all their terms

TEXT = (
    "Forward selection adds one column at a time, each time the one that most raises the "
    "cross-validated R² of a ridge regression. A number enters as a straight line and four "
    "ramps, each from one quartile to the next, so that a curve counts too. A category enters as "
    "a 0/1 term a level."
)


def in_scikit_learn(run: FittedRun) -> Code:
    selection, search = _searched(run)
    outputs = "pd.get_dummies(y, dtype=float)" if run.training.classes else "y.to_frame()"
    definitions = f"""
        from sklearn.linear_model import LinearRegression, Ridge
        from sklearn.metrics import r2_score
        from sklearn.model_selection import PredefinedSplit, cross_val_predict
        from sklearn.preprocessing import OneHotEncoder, scale

        def terms_of(name):
            values = candidates[[name]].to_numpy()
            if name in CATEGORIES:
                encoder = OneHotEncoder(min_frequency={LEAST_SHARE}, sparse_output=False)
                return np.asarray(encoder.fit_transform(values))
            knots = np.quantile(values, {list(KNOTS)})
            ramps = np.clip((values - knots[:-1]) / np.diff(knots).clip({NARROWEST}), 0, 1)
            return np.hstack([ramps, scale(values) / 2])

        terms = {{name: terms_of(name) for name in candidates}}
        outputs = {outputs}

        def score(names):
            X = np.hstack([terms[name] for name in names])
            model = Ridge({search.penalty:g})
            guess = cross_val_predict(model, X, outputs, cv=PredefinedSplit(folds))
            return r2_score(outputs, guess, multioutput="variance_weighted")

        def explained(name, names):
            X = np.hstack([terms[other] for other in names])
            guess = LinearRegression().fit(X, terms[name]).predict(X)
            return r2_score(terms[name], guess, multioutput="variance_weighted")
    """
    strength = "np.abs(scale(terms[name]).T @ scale(outputs)).max() / len(y)"
    return Code(TEXT, dedent(definitions) + _search(run, selection, strength))


def on_spark(run: FittedRun) -> Code:
    selection, search = _searched(run)
    if len(selection.ranking) > MOST_ON_SPARK:
        raise NoCodeError("forward selection among so many columns")
    if run.training.classes:
        outputs = (
            "[F.col(TARGET) == row[0] for row in candidates.groupBy(TARGET).count().collect()]"
        )
    else:
        outputs = "[F.col(TARGET) - candidates.select(F.mean(TARGET)).first()[0]]"
    definitions = f"""
        from pyspark.ml.feature import VectorAssembler
        from pyspark.ml.stat import Correlation, Summarizer

        def terms_of(name):
            column = F.col(name)
            if name in CATEGORIES:
                counts = dict(candidates.groupBy(name).count().collect())
                least = {LEAST_SHARE} * sum(counts.values())
                common = [level for level in counts if counts[level] >= least]
                return [column == level for level in common] + [~column.isin(common)]
            knots = candidates.select(F.percentile(name, {list(map(float, KNOTS))})).first()[0]
            ramps = [(column - a) / max(b - a, {NARROWEST}) for a, b in zip(knots, knots[1:])]
            mean, std = candidates.select(F.mean(name), F.stddev_pop(name)).first()
            line = (column - mean) / max(2 * std, {NARROWEST})
            return [F.least(F.greatest(ramp, F.lit(0.0)), F.lit(1.0)) for ramp in ramps] + [line]

        design, terms = [F.lit(1.0)], {{}}  # terms holds each column's places in the design
        for name in NUMBERS + CATEGORIES:
            start = len(design)
            design += terms_of(name)
            terms[name] = list(range(start, len(design)))
        outputs = slice(len(design), None)
        design += {outputs}
        table = candidates.select("Fold", *(t.alias(f"t{{i}}") for i, t in enumerate(design)))
        table = VectorAssembler(inputCols=table.columns[1:], outputCol="x").transform(table)
        table = table.select("Fold", "x").cache()

        def gram_of(rows):  # X'X, which is all that a ridge regression needs of the rows
            summary = Summarizer.metrics("count", "mean", "std").summary(rows.x)
            n, mean, std = rows.select(summary).first()[0]
            r = np.nan_to_num(Correlation.corr(rows, "x").first()[0].toArray())
            return (n - 1) * r * np.outer(std, std) + n * np.outer(mean, mean)

        grams = [gram_of(table.where(table.Fold == fold)) for fold in range(1, 6)]
        total = sum(grams)
        scatter = total - np.outer(total[0], total[0]) / total[0, 0]

        def score(names):
            at, error = [0] + [place for name in names for place in terms[name]], 0
            penalty = {search.penalty:g} * np.diag(np.array(at) > 0)
            for held in grams:
                learnt = (total - held)[at]
                slopes = np.linalg.solve(learnt[:, at] + penalty, learnt[:, outputs])
                saved = slopes * (2 * held[at, outputs] - held[at][:, at] @ slopes)
                error += np.trace(held[outputs, outputs]) - saved.sum()
            return 1 - error / np.trace(scatter[outputs, outputs])

        def explained(name, names):
            at, own = [place for other in names for place in terms[other]], terms[name]
            shared = scatter[at][:, own]
            slopes = np.linalg.lstsq(scatter[at][:, at], shared, rcond=1e-10)[0]
            return (slopes * shared).sum() / max(scatter[own, own].sum(), 1e-9)
    """
    if selection.shortlist:
        definitions += """
        spread = np.sqrt(scatter.diagonal().clip(1e-9))
        r = scatter[:, outputs] / np.outer(spread, spread[outputs])
    """
    strength = "np.abs(r[terms[name]]).max()"
    return Code(TEXT, dedent(definitions) + _search(run, selection, strength))


def _searched(run: FittedRun) -> tuple[Selection, Search]:
    selection = run.analysis.selection
    if selection is None or selection.search is None:
        raise NoCodeError("forward selection")
    return selection, selection.search


def _search(run: FittedRun, selection: Selection, strength: str) -> str:
    """The loop, which needs only `terms`, `score` and `explained`."""
    keep, pool, lines = run.options.keep, "terms", [""]
    if selection.shortlist:
        pool = f"ranked[:{selection.shortlist}]"
        lines += [
            "# The shortlist: the columns with a term that correlates most with the target.",
            f"strength = {{name: {strength} for name in terms}}",
            f"ranked = sorted(terms, key=lambda name: -round(strength[name], {DIGITS}))",
        ]
    if selection.forced:
        lines += [
            f"kept = {run.columns(selection.forced)}.copy()  # kept by choice",
            "scores = {}",
        ]
    else:
        lines += ["kept, scores, reached = [], {}, 0"]
    left = f"waiting := [name for name in {pool} if name not in kept]"
    lines += [
        f"while len(kept) < {keep} and ({left}):" if keep else f"while {left}:",
        *["    reached = score(kept)"] * bool(selection.forced),
        "    # A column that repeats those already kept is passed over.",
        f"    fresh = [name for name in waiting if not kept or explained(name, kept) < {REPEATED}]",
        f"    tried = {{name: round(score([*kept, name]), {DIGITS}) for name in "
        + ("fresh or waiting}" if keep else "fresh}"),
    ]
    if not keep:
        lines += [
            f"    if max(tried.values(), default=0) < reached + {selection.cut}:",
            "        break",
        ]
    lines += [
        "    best = max(tried, key=tried.get)",
        "    kept.append(best)",
        "    scores[best], reached = tried[best] - reached, tried[best]",
    ]
    if keep and selection.shortlist and keep > selection.shortlist:
        lines += [f"kept += [name for name in ranked if name not in kept][: {keep} - len(kept)]"]
    if selection.joint:
        lines += [
            "# These matter only in pairs, which a separate test found: a sum cannot see them.",
            f"kept += {run.columns(selection.joint)}",
        ]
    if selection.nothing_related:
        lines += [
            "# These gains are no more than luck gives, so they are no ground to drop a column.",
            "kept = list(terms)",
        ]
    return "\n".join(lines)
