"""The tables that ship with the package."""

from dataclasses import dataclass
from importlib import resources
from pathlib import Path


@dataclass(frozen=True)
class Example:
    name: str
    target: str
    credit: str

    @property
    def path(self) -> Path:
        return Path(str(resources.files("kddreport.examples") / f"{self.name}.csv"))


EXAMPLES = {
    one.name: one
    for one in (
        Example("regions", "health_goal", "a constructed example, not real data"),
        Example(
            "penguins",
            "species",
            "Palmer penguins: Gorman, Williams and Fraser, Palmer Station LTER (CC0)",
        ),
        Example("iris", "species", "Iris: Anderson's measurements, as published by Fisher (1936)"),
    )
}
