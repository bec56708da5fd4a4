"""Flags and categories stay out of the components."""

from kddreport.steps.encode import Encoder, Encoding
from kddreport.steps.notebook import Code, FittedRun
from kddreport.training import Training


class Unencoded(Encoder):
    title = "none"

    def fit(self, training: Training) -> tuple[Encoding, ...]:
        return ()

    def in_effect(self, training: Training) -> Encoder:
        """A plane needs two columns, so without them the labels must serve."""
        return Encoder.named("onehot") if training.needs_labels else self

    def scikit_learn(self, run: FittedRun) -> Code:
        return Code()

    spark = scikit_learn


STEP = Unencoded()
