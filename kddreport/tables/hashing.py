"""Hashes of rows, by content alone, so that every engine and every dialect agree."""

import hashlib
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.util import hash_array

from kddreport.core.arrays import blocks

Keys = NDArray[np.uint64]

_AS_READ = "row key"


def row_keys(frame: pd.DataFrame) -> Keys:
    """Give each row a 64-bit key, equal for equal rows."""
    is_number = (frame.dtypes == "float64").to_numpy()
    multipliers = hash_array(np.arange(1, frame.shape[1] + 1)) | np.uint64(1)
    numbers, weights = frame.loc[:, is_number].to_numpy(float).T, multipliers[is_number]
    keys = np.zeros(len(frame), np.uint64)
    for some in blocks(numbers):
        # NaN has many bit patterns; infinity, which no cleaned cell holds, has one.
        cells = np.fmin(numbers[some], np.inf)
        keys += (hash_array(cells.ravel()).reshape(cells.shape) * weights[some, None]).sum(axis=0)
    for position in np.flatnonzero(~is_number).tolist():
        codes, labels = frame[frame.columns[position]].array.factorize()
        # Bytes hash as their text does, in a quarter of the time.
        texts = pa.array(labels).cast(pa.large_string()).cast(pa.large_binary())
        # A gap has the code -1, and hashes as an empty text.
        hashes = hash_array(np.append(texts, np.array([b""], object)), categorize=False)
        keys += hashes[codes] * multipliers[position]
    return keys


def with_keys(block: pd.DataFrame) -> pd.DataFrame:
    """A block that remembers its keys. Whatever changes its cells must drop its index."""
    return block.set_axis(pd.Index(row_keys(block), name=_AS_READ))


def block_keys(block: pd.DataFrame) -> Keys:
    return block.index.to_numpy() if block.index.name == _AS_READ else row_keys(block)


def reseeded(keys: Keys, seed: int) -> Keys:
    """Hash the keys again, so that they sort in a new, seeded, uniformly random order."""
    return np.asarray(hash_array(keys + np.uint64(seed)), np.uint64)


def short_hash(columns: Iterable[str], keys: Keys) -> str:
    content = "\0".join(columns).encode(errors="replace") + keys.astype("<u8").tobytes()
    return hashlib.sha256(content).hexdigest()[:8]
