"""Principal component analysis."""

from kddreport.steps.method import Decomposition


class Pca(Decomposition):
    title = "PCA"
    axis = "PC"


STEP = Pca()
