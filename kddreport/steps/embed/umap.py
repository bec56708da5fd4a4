"""Uniform manifold approximation and projection."""

import importlib.util
from typing import Any

from kddreport.core.options import Options
from kddreport.errors import InputError
from kddreport.steps.embed import Embedder


class Umap(Embedder):
    title = "UMAP"
    usual_neighbours = 15

    def refuse_options(self, options: Options) -> None:
        if importlib.util.find_spec("umap") is None:
            raise InputError(
                "--embed umap needs the umap-learn package. Run 'pip install umap-learn', "
                "or use --embed tsne."
            )

    def estimator(self, neighbours: int, seed: int) -> Any:
        from umap import UMAP

        return UMAP(n_neighbors=neighbours, random_state=seed, init="pca")


STEP = Umap()
