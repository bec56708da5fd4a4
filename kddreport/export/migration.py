"""Models that earlier releases saved, brought to today's format."""

from typing import Any

from kddreport.export.decoding import DamageError
from kddreport.stats.indicators import MOST_LEVELS


def from_format_1(saved: dict[str, Any]) -> dict[str, Any]:
    """It had a field for each transform, and left a category's rarer levels to the schema."""
    try:
        preparation = saved["model"]["preparation"]
        measures = preparation["measures"] = preparation.pop("numbers")
        logs = {name: [floor, 1 - floor] for name, floor in measures["log_floors"].items()}
        powers = {name: [exponent] for name, exponent in measures["powers"].items()}
        measures |= {"method": "power" if powers else "log", "parameters": powers or logs}
        for one in preparation["encodings"]:
            if len(one["levels"]) >= MOST_LEVELS:
                one["others"] = saved["schema"]["labels"].get(one["column"], [])
    except (AttributeError, KeyError, TypeError):
        raise DamageError("model.preparation") from None
    return saved
