"""The inverse of `as_plain`: JSON values back into dataclasses, checked against their types."""

from collections.abc import Mapping, Sequence
from dataclasses import MISSING, fields, is_dataclass
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

import numpy as np

from kddreport.core.arrays import Floats

T = TypeVar("T")


class DamageError(Exception):
    """Its message is the place of the first value that is missing or wrong."""


def from_plain(kind: type[T], value: object) -> T:
    decoded: T = _decode(kind, value, "")
    return decoded


def _decode(kind: Any, value: Any, place: str) -> Any:
    origin, parts = get_origin(kind), get_args(kind)
    if kind == Floats:
        return _floats(value, place)
    if origin in (Union, UnionType) and NoneType in parts:
        return None if value is None else _decode(parts[0], value, place)
    if is_dataclass(kind) and isinstance(value, dict):
        return _record(kind, value, place)
    if origin in (dict, Mapping) and isinstance(value, dict):
        return {key: _decode(parts[1], one, place) for key, one in value.items()}
    if origin in (tuple, Sequence) and isinstance(value, list):
        return tuple(_decode(parts[0], one, place) for one in value)
    if origin is Literal and value in parts:
        return value
    if kind is float and type(value) in (int, float):
        return float(_floats(value, place))
    if type(value) is kind:
        return value
    raise DamageError(place)


def _record(kind: Any, value: dict[str, Any], place: str) -> Any:
    """A field with a default may be absent, so that a later release can add one."""
    hints, decoded = get_type_hints(kind), {}
    for spec in fields(kind):
        inner = f"{place}.{spec.name}".lstrip(".")
        if spec.name in value:
            decoded[spec.name] = _decode(hints[spec.name], value[spec.name], inner)
        elif spec.default is MISSING and spec.default_factory is MISSING:
            raise DamageError(inner)
    return kind(**decoded)


def _floats(value: Any, place: str) -> Floats:
    try:
        array = np.array(value)
    except ValueError:
        raise DamageError(place) from None
    if array.dtype.kind not in "if" or not np.isfinite(array).all():
        raise DamageError(place)
    return array.astype(float)
