"""t-distributed stochastic neighbour embedding."""

from typing import Any

from kddreport.steps.embed import Embedder


class Tsne(Embedder):
    title = "t-SNE"
    usual_neighbours = 30

    def estimator(self, neighbours: int, seed: int) -> Any:
        from sklearn.manifold import TSNE

        return TSNE(perplexity=neighbours, random_state=seed)


STEP = Tsne()
