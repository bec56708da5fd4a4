"""The singular value decomposition, which subtracts no mean unless the scaling already has."""

from kddreport.steps.method import Decomposition
from kddreport.steps.method.pca import STEP as PCA
from kddreport.steps.notebook import Code, FittedRun


class Svd(Decomposition):
    title = "SVD"
    axis = "SV"
    centres = False

    def scikit_learn(self, run: FittedRun) -> Code:
        if run.analysis.pca.centred:  # The SVD of centred columns is their PCA.
            return PCA.scikit_learn(run)
        lines = """
from sklearn.decomposition import TruncatedSVD
shares = ((components**2).sum() / (components**2).sum().sum()).to_numpy()
"""
        text = "Unlike PCA, the SVD does not centre, so its shares are of the sum of squares."
        stage = f"TruncatedSVD({len(run.analysis.pca.shares)}, random_state=SEED)"
        return Code(text, lines, (stage,))

    def spark(self, run: FittedRun) -> Code:
        return PCA.spark(run) if run.analysis.pca.centred else super().spark(run)


STEP = Svd()
