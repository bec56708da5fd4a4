"""Showing a function's `**options` as the parameters that `Options` declares."""

import inspect
import textwrap
from collections.abc import Callable
from dataclasses import Field, fields
from typing import Any, ParamSpec, TypeVar, get_args

from kddreport.core.options import Options, default_of, value_type

Parameters = ParamSpec("Parameters")
Result = TypeVar("Result")


def takes(
    arguments: Callable[Parameters, object],
) -> Callable[[Callable[..., Result]], Callable[Parameters, Result]]:
    """An editor reads the parameters from `arguments`, a dataclass that extends `Options`.

    `help` and a notebook read them from the signature and the docstring that this sets.
    """

    def decorate(function: Callable[..., Result]) -> Callable[Parameters, Result]:
        signature = inspect.signature(function)
        own = [one for one in signature.parameters.values() if one.kind is not one.VAR_KEYWORD]
        specs = [spec for spec in fields(Options) if spec.name not in signature.parameters]
        spelt_out = signature.replace(parameters=own + [_parameter(spec) for spec in specs])
        function.__signature__ = spelt_out  # type: ignore[attr-defined]
        function.__doc__ = "\n".join([inspect.getdoc(function) or "", *map(_described, specs)])
        return function

    return decorate


def _parameter(spec: Field[Any]) -> inspect.Parameter:
    kind, default = value_type(spec), default_of(spec)
    return inspect.Parameter(
        spec.name,
        inspect.Parameter.KEYWORD_ONLY,
        default=default,
        annotation=kind | None if default is None else kind,
    )


def _described(spec: Field[Any]) -> str:
    about = spec.metadata["about"].replace("Repeatable.", "One name, or a list.")
    if choices := [repr(one) for one in get_args(value_type(spec)) if isinstance(one, str)]:
        about += f" One of {', '.join(choices)}."
    return f"{spec.name}\n" + textwrap.fill(
        about, 88, initial_indent="    ", subsequent_indent="    "
    )
