"""Dataclasses and arrays as values that JSON can hold."""

import math
from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any

import numpy as np


def as_plain(value: Any) -> Any:
    if value is None or type(value) in (str, bool, int):
        return value
    if isinstance(value, np.ndarray):
        return value.tolist() if np.isfinite(value).all() else [as_plain(one) for one in value]
    if isinstance(value, np.generic):
        return as_plain(value.item())
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if isinstance(value, Mapping):
        return {key: as_plain(one) for key, one in value.items()}
    if isinstance(value, tuple | list):
        return [as_plain(one) for one in value]
    if is_dataclass(value):
        return {spec.name: as_plain(getattr(value, spec.name)) for spec in fields(value)}
    return value
