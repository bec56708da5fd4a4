"""Principal component analysis."""

from kddreport.steps.method import Decomposition
from kddreport.steps.notebook import Code, FittedRun

_TEXT = "PCA then finds uncorrelated axes, each with as much of the remaining variance as it can."


class Pca(Decomposition):
    title = "PCA"
    axis = "PC"

    def scikit_learn(self, run: FittedRun) -> Code:
        lines = """
from sklearn.decomposition import PCA
shares = projection[-1].explained_variance_ratio_
"""
        return Code(_TEXT, lines, (f'PCA({len(run.analysis.pca.shares)}, svd_solver="full")',))

    def spark(self, run: FittedRun) -> Code:
        lines = "shares = projection.stages[-1].explainedVariance.toArray()"
        return Code(_TEXT, lines, (f"PCA(k={len(run.analysis.pca.shares)})",))


STEP = Pca()
