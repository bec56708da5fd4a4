"""t-distributed stochastic neighbour embedding."""

from typing import Any

from kddreport.steps.embed import Embedder


class Tsne(Embedder):
    title = "t-SNE"
    usual_neighbours = 30

    def estimator(self, neighbours: int, seed: int) -> Any:
        from sklearn.manifold import TSNE

        # So few rows settle early: the usual 1,000 finer steps keep their neighbours no better.
        return TSNE(perplexity=neighbours, max_iter=400, angle=0.8, random_state=seed)


STEP = Tsne()
