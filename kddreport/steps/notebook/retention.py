"""`--criterion` in the exported notebook: from `shares` to `K`, in NumPy."""

from kddreport.stats.retention import chance_eigenvalues
from kddreport.steps.notebook import Code, FittedRun, NoCodeError, literal


def retention_code(run: FittedRun) -> Code:
    options, scree = run.options, run.scree
    if options.components:
        return Code("The number of components was chosen by hand.", f"K = {options.components}")
    if options.criterion == "cumulative":
        return Code(
            f"Keep the fewest components that together explain {100 * options.threshold:g}%.",
            f"K = int(np.argmax(shares.cumsum().round(9) >= {options.threshold})) + 1",
        )
    if options.criterion == "kaiser":
        return Code(
            "Kaiser's rule keeps the components that hold more than an average column.",
            f"K = max(int(((shares * {len(scree.free_variances)}).round(9) > 1).sum()), 1)",
        )
    if options.criterion == "elbow":
        return Code(
            "Keep the components before the elbow: the point farthest below the scree's chord.",
            "below_chord = np.linspace(shares[0], shares[-1], len(shares)) - shares\n"
            "K = max(int(np.argmax((below_chord / shares[0]).round(9))), 1)",
        )
    if options.criterion != "parallel":
        raise NoCodeError(f"criterion={options.criterion}")
    chance = chance_eigenvalues(scree) / scree.eigenvalues.sum()
    shown = chance[: min(run.analysis.pca.by_criterion["parallel"] + 1, len(scree.eigenvalues))]
    return Code(
        "Parallel analysis keeps the components that beat chance: the 95th percentiles of the "
        "leading shares in the report's simulated tables of independent columns.",
        f"chance = {literal(shown.round(8))}\n"
        "K = max(int(np.cumprod(shares[: len(chance)] > chance).sum()), 1)",
    )
