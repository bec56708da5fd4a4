"""`kddreport.toml`, which can hold every option."""

import tomllib
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path
from typing import Any

from kddreport.core.options import Options, Pairs, as_pairs
from kddreport.errors import InputError

DEFAULT_CONFIG = Path("kddreport.toml")
PATHS = ("data", "test", "output", "export", "figures", "templates")
SWITCHES = ("open", "watch")
TABLES = frozenset(spec.name for spec in fields(Options) if spec.type == Pairs)


def read_config(path: Path) -> dict[str, Any]:
    """Its values by option name. Paths in it start from its own folder."""
    try:
        values = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}. Check --config.") from error
    except ValueError as error:
        raise InputError(f"{path} is not valid UTF-8 TOML: {error}. Mend it there.") from error
    values = {key.replace("-", "_"): value for key, value in values.items()}

    def place(key: str, name: object) -> Path:
        if not isinstance(name, str):
            raise InputError(f"In {path}, {key} must be a path in quotes, not {name}.")
        return path.parent / Path(name).expanduser()

    for key, value in values.items():
        if key == "output":
            values[key] = [
                place(key, one) for one in (value if isinstance(value, list) else [value])
            ]
        elif key in PATHS:
            values[key] = place(key, value)
        elif key in SWITCHES and not isinstance(value, bool):
            raise InputError(f"In {path}, {key} must be true or false, without quotes.")
        elif key in TABLES and isinstance(value, dict):
            for name, text in value.items():
                if not isinstance(text, str):
                    raise InputError(
                        f"In {path}, '{name}' under [{key}] needs text in quotes. Put a name with "
                        f"a dot in quotes too, and other options above [{key}]."
                    )
    return values


def overlaid(base: Mapping[str, Any], given: Mapping[str, Any]) -> dict[str, Any]:
    """`given` wins, but adds to a table of labels or roles."""
    given = {key: value for key, value in given.items() if value is not None}
    for key in given.keys() & base.keys() & TABLES:
        given[key] = {**as_pairs(key, base[key]), **as_pairs(key, given[key])}
    # Each of these two settles what the other would.
    overruled = {"components", "criterion"} if given.keys() & {"components", "criterion"} else set()
    return {key: value for key, value in base.items() if key not in overruled} | given
