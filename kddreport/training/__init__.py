"""The training rows: all that anything which learns is ever given."""

from kddreport.training.rows import Training

__all__ = ["Training"]
