"""Typer options made from `Options`, so that each is declared once."""

import inspect
from collections.abc import Callable
from dataclasses import Field, fields
from typing import Annotated, Any, Literal, TypeVar, get_args, get_origin

import typer

from kddreport.core.options import Names, Options, Pairs, default_of, flag, value_type

Command = TypeVar("Command", bound=Callable[..., None])


def with_options(*groups: str) -> Callable[[Command], Command]:
    """Spell out a command's `**options` as the options of these groups, in this order."""

    def decorate(command: Command) -> Command:
        own = inspect.signature(command).parameters.values()
        named = [one for one in own if one.kind is not one.VAR_KEYWORD]
        arguments = [one for one in named if _panel(one) is None]
        options = [_parameter(spec) for spec in fields(Options) if spec.metadata["group"] in groups]
        options += [one.replace(kind=one.KEYWORD_ONLY) for one in named if _panel(one)]
        options.sort(key=lambda one: groups.index(_panel(one) or ""))
        command.__signature__ = inspect.Signature(arguments + options)  # type: ignore[attr-defined]
        return command

    return decorate


def _panel(parameter: inspect.Parameter) -> str | None:
    panel: str | None = parameter.annotation.__metadata__[0].rich_help_panel
    return panel


def _parameter(spec: Field[Any]) -> inspect.Parameter:
    """Unset, it is `None`, so that a config file can tell it from a choice of the default."""
    kind, default = value_type(spec), default_of(spec)
    about, metavar = spec.metadata["about"], spec.metadata["metavar"] or " "
    if get_origin(kind) is Literal:
        choices = (f"{one} (default)" if one == default else one for one in get_args(kind))
        about, metavar = f"{about} One of: {', '.join(choices)}.", "CHOICE"
    elif default:
        about = f"{about} Default: {default}."
    option = typer.Option(
        flag(spec.name) + (f"/{flag(f'no_{spec.name}')}" if kind is bool else ""),
        help=about,
        metavar=metavar,
        rich_help_panel=spec.metadata["group"],
        show_default=False,
    )
    annotation = Annotated[(list[str] if kind in (Names, Pairs) else kind) | None, option]  # type: ignore[valid-type]
    return inspect.Parameter(
        spec.name, inspect.Parameter.KEYWORD_ONLY, default=None, annotation=annotation
    )
