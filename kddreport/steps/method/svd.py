"""The singular value decomposition, which subtracts no mean unless the scaling already has."""

from kddreport.steps.method import Decomposition


class Svd(Decomposition):
    title = "SVD"
    axis = "SV"
    centres = False


STEP = Svd()
