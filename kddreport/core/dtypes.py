"""The dtype of every column of text."""

import warnings

import pandas as pd

# Text held by Arrow, with NaN for a gap. pandas 3 calls this "str"; to pandas 2 that name means
# plain objects, among which a gap becomes the word "nan". The two share no name for it, only this
# option, which pandas 4 will drop.
with warnings.catch_warnings(action="ignore"), pd.option_context("future.infer_string", True):
    TEXT = pd.Series([""]).dtype
