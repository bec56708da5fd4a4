"""The notebook cell that repeats forward selection, column for column."""

from textwrap import dedent

from kddreport.results import Search, Selection
from kddreport.stats.forward import DECIMALS, DIGITS, EXACT, PENALTY, TINY
from kddreport.stats.terms import FARTHEST, LEAST_SHARE
from kddreport.steps.notebook import Code, FittedRun, NoCodeError

MOST_ON_SPARK = 500  # candidates; the driver holds a Gram matrix of all their terms

TEXT = (
    "Forward selection adds one column at a time, each time the one that gives the best adjusted "
    f"R². A number enters standardised, capped at ±{FARTHEST} and with its square, so that a curve "
    "counts too; a category enters as a 0/1 term a level. Cross-validation says how many to keep: "
    "each fold scores a ridge regression on the first column, the first two and so on."
)


def in_scikit_learn(run: FittedRun) -> Code:
    selection, search = _searched(run)
    number = "y.rank().to_frame()" if search.on_ranks else "y.to_frame()"
    definitions = f"""
        from sklearn.preprocessing import scale

        def terms_of(name):
            column = candidates[name]
            if name in CATEGORIES:  # Rare levels, and those of a single fold, are pooled.
                level = pd.Series(pd.factorize(column)[0])
                by_level = pd.Series(np.asarray(folds)).groupby(level)
                is_common = by_level.transform("size") >= {LEAST_SHARE} * len(level)
                level = level.where(is_common & (by_level.transform("nunique") > 1), -2)
                return list(pd.get_dummies(level).to_numpy(float).T)
            z = scale(column.to_numpy(float)).clip(-{FARTHEST}, {FARTHEST})
            return [z, z * z / {FARTHEST}]

        design, terms = [np.ones(len(y))], {{}}  # terms holds each column's places in the design
        for name in candidates:
            start = len(design)
            design += terms_of(name)
            terms[name] = list(range(start, len(design)))
        Y = {"pd.get_dummies(y)" if run.training.classes else number}.to_numpy(float)
        Y = (Y - Y.mean(axis=0)) / np.linalg.norm(Y - Y.mean(axis=0))  # so errors add up to 1 − R²
        outputs = list(range(len(design), len(design) + Y.shape[1]))
        design = np.column_stack([*design, Y])

        def products(left, right, unseen):  # X'X, over the rows outside a fold
            rows = np.asarray(folds != unseen)
            return design[:, left][rows].T @ design[:, right][rows]
    """
    correlations = """
        def correlations(unseen):
            rows = scale(design[np.asarray(folds != unseen)])
            return rows.T @ rows[:, outputs] / len(rows)
    """
    return Code(TEXT, dedent(definitions) + _search(run, selection, correlations))


def on_spark(run: FittedRun) -> Code:
    selection, search = _searched(run)
    if len(selection.ranking) > MOST_ON_SPARK:
        raise NoCodeError("forward selection among so many columns")
    if run.training.classes:
        answers = "candidates.groupBy(TARGET).count().collect()"
        answers = f'[(F.col(TARGET) == row[0]).cast("double") for row in {answers}]'
    elif search.on_ranks:
        rank = "F.rank().over(Window.orderBy(F.{}(TARGET)))".format
        answers = f"[{rank('asc')} - {rank('desc')}]  # ranks, ties averaged"
    else:
        answers = "[F.col(TARGET) - candidates.select(F.mean(TARGET)).first()[0]]"
    definitions = f"""
        from pyspark.ml.feature import VectorAssembler
        from pyspark.ml.stat import Correlation, Summarizer
        {"from pyspark.sql import Window" * search.on_ranks}
        def terms_of(name):
            column = F.col(name)
            if name in CATEGORIES:  # Rare levels, and those of a single fold, are pooled.
                levels = candidates.groupBy(name).agg(F.count("*"), F.countDistinct("Fold"))
                levels = levels.collect()
                least = {LEAST_SHARE} * sum(row[1] for row in levels)
                common = [level for level, rows, folds in levels if rows >= least and folds > 1]
                pooled = [~column.isin(common)] if len(common) < len(levels) else []
                return [column == level for level in common] + pooled
            mean, std = candidates.select(F.mean(name), F.stddev_pop(name)).first()
            z = (column - mean) / (std or 1)
            z = F.least(F.greatest(z, F.lit(-{FARTHEST})), F.lit({FARTHEST}))
            return [z, z * z / {FARTHEST}]

        design, terms = [F.lit(1.0)], {{}}  # terms holds each column's places in the design
        for name in NUMBERS + CATEGORIES:
            start = len(design)
            design += terms_of(name)
            terms[name] = list(range(start, len(design)))
        answers = {answers}
        design, outputs = design + answers, list(range(len(design), len(design) + len(answers)))
        table = candidates.select("Fold", *(t.alias(f"t{{i}}") for i, t in enumerate(design)))
        table = VectorAssembler(inputCols=table.columns[1:], outputCol="x").transform(table)
        table = table.select("Fold", "x").cache()

        def gram_of(rows):  # X'X, which is all that a regression needs of the rows
            summary = Summarizer.metrics("count", "mean", "std").summary(rows.x)
            n, mean, std = rows.select(summary).first()[0]
            r = np.nan_to_num(Correlation.corr(rows, "x").first()[0].toArray())
            return (n - 1) * r * np.outer(std, std) + n * np.outer(mean, mean)

        grams = {{fold: gram_of(table.where(table.Fold == fold)) for fold in range(1, 6)}}
        total, unit = sum(grams.values()), np.ones(len(design))
        squares = total.diagonal() - total[0] ** 2 / total[0, 0]
        unit[outputs] = squares[outputs].sum() ** -0.5  # so errors add up to 1 − R²
        grams = {{fold: gram * np.outer(unit, unit) for fold, gram in grams.items()}}

        def products(left, right, unseen):
            return sum(grams[fold][left][:, right] for fold in grams if fold != unseen)
    """
    correlations = """
        def correlations(unseen):
            gram = products(slice(None), slice(None), unseen)
            scatter = gram - np.outer(gram[0], gram[0]) / gram[0, 0]
            spread = np.sqrt(scatter.diagonal().clip(1e-9))
            return scatter[:, outputs] / np.outer(spread, spread[outputs])
    """
    return Code(TEXT, dedent(definitions) + _search(run, selection, correlations))


def _searched(run: FittedRun) -> tuple[Selection, Search]:
    selection = run.analysis.selection
    if selection is None or selection.search is None:
        raise NoCodeError("forward selection")
    return selection, selection.search


def _search(run: FittedRun, selection: Selection, correlations: str) -> str:
    """It needs only `terms`, `outputs` and `products`."""
    assert selection.search
    forced, keep, code = selection.forced, run.options.keep, ""
    redone = "forward(fold)  # found again, or luck among so many columns would flatter them"
    pool = "sorted(terms, key=lambda name: name not in forced)" if forced else "list(terms)"
    best = "min(waiting, key=unexplained.get)"
    if selection.shortlist:
        pool = f"ranking(unseen)[:{selection.shortlist}]"
        weakness = "-r[terms[name]].max()"
        weakness = f"(name not in forced, {weakness})" if forced else weakness
        code += dedent(correlations) + dedent(f"""
            def ranking(unseen):  # by the term that correlates most with the target
                r = np.abs(correlations(unseen)).round({DIGITS})
                return sorted(terms, key=lambda name: {weakness})
        """)
    if forced:
        code += f"\nforced = {run.columns(forced)}  # kept by choice\n"
        best = f"waiting[0] if waiting[0] in forced else {best}"
    code += dedent(f"""
        def forward(unseen):  # the columns as they are added without a fold, with their gains in R²
            waiting, gains = {pool}, {{}}
            at = [0, *(at for name in waiting for at in terms[name]), *outputs]
            gram = products(at, at, unseen)
            left = gram - np.outer(gram[0], gram[0]) / gram[0, 0] + {TINY} * np.eye(len(at))
            own = {{name: [at.index(term) for term in terms[name]] for name in waiting}}
            spare, y_at = gram[0, 0] - 1, slice(-len(outputs), None)
            while waiting:  # left holds the products of the residuals from those added
                gain, unexplained, spent = {{}}, {{}}, {{}}
                for name in waiting:
                    rows, spent[name] = left[own[name]], len(own[name]) - (name in CATEGORIES)
                    slopes = np.linalg.solve(rows[:, own[name]], rows[:, y_at])
                    gain[name] = (slopes * rows[:, y_at]).sum()
                    rest = left[y_at, y_at].trace() - gain[name]
                    adjusted = round(rest * spare / max(spare - spent[name], {TINY}), {DIGITS})
                    unexplained[name] = adjusted if gain[name] > {TINY} else np.inf  # copies last
                best = {best}
                rows = left[own[best]]
                left = left - rows.T @ np.linalg.solve(rows[:, own[best]], rows)
                gains[best], spare = gain[best], max(spare - spent[best], 1)
                waiting.remove(best)
            return gains

        def error(names, fold):  # in one fold, of a ridge regression fitted on the others
            x = [0, *(at for name in names for at in terms[name])]
            learnt, n = products(x + outputs, x + outputs, fold), len(x)
            held = products(x + outputs, x + outputs, 0) - learnt
            penalty = {PENALTY:g} * np.diag(np.arange(n) > 0)
            slopes = np.linalg.solve(learnt[:n, :n] + penalty, learnt[:n, n:])
            saved = slopes * (2 * held[:n, n:] - held[:n, :n] @ slopes)
            return held[n:, n:].trace() - saved.sum()

        scores = forward(0)
        r2 = np.ones(len(scores))  # cross-validated, with one column, two and so on
        for fold in range(1, 6):
            used, gains = [], {redone if selection.search.is_redone else "scores"}
            for count, name in enumerate(gains):
                if not used or gains[name] > {TINY} or sum(gains.values()) > {EXACT}:  # not a copy
                    used = list(gains)[: count + 1]
                r2[count] -= error(used, fold)
        r2 = r2.round({DECIMALS})
        print("Cross-validated R² as columns are added:", r2)
    """)
    if selection.search.too_weak:
        return code + "kept = list(terms)  # These scores are too weak to choose by."
    count = str(selection.search.chosen)
    if not keep and selection.search.chosen > len(forced):
        count = f"1 + np.argmax((r2.max() - r2).round({DECIMALS}) <= {selection.cut})"
    code += f"kept = list(scores)[: {count}]"
    if keep and selection.shortlist and keep > selection.shortlist:
        code += f" + ranking(0)[{selection.shortlist}:{keep}]"
    if selection.joint:
        code += (
            "\n# These matter only in pairs, which a separate test found: a sum cannot see them."
        )
        code += f"\nkept += {run.columns(selection.joint)}"
    return code
