"""The methods, one module each: `steps/OPTION/NAME.py` is what `--OPTION NAME` runs.

Each folder's `__init__` says what its methods must offer. Nothing else branches on the method.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, ClassVar, Self

from kddreport.core.options import METHOD_OPTIONS, Options, flag
from kddreport.errors import InputError
from kddreport.steps.notebook import Code, FittedRun, NoCodeError

if TYPE_CHECKING:
    from kddreport.training import Training


class Step:
    """A method. Its module holds one instance, as `STEP`."""

    option: ClassVar[str]
    title: ClassVar[str]
    """Its name in any language, for a page that has no sentence of its own for it."""
    needs_target: ClassVar[bool] = False
    gives_way: ClassVar[bool] = False
    """Whether it is skipped, rather than refused, where it cannot run."""
    needs_all_rows: ClassVar[bool] = False
    """Whether it needs the training rows in memory, and so cannot take a stream."""

    @classmethod
    def named(cls, name: str) -> Self:
        found: Self = step(cls.option, name)
        return found

    @classmethod
    def chosen(cls, options: Options) -> Self:
        return cls.named(getattr(options, cls.option))

    @property
    def name(self) -> str:
        return type(self).__module__.rpartition(".")[2]

    def refuse_options(self, options: Options) -> None:
        """Raise `InputError` if the other options do not suit this method."""

    def refuse_rows(self, training: "Training") -> None:
        """Raise `InputError` if the training rows do not suit this method."""
        if self.needs_all_rows and training.stream:
            raise InputError(
                f"{flag(self.option)} {self.name} needs the training rows in memory, and there are "
                f"{training.tally.rows:,}. Add --sample 100000, or leave the option out."
            )

    def scikit_learn(self, run: FittedRun) -> Code:
        """Its lines of the exported notebook. Without them, the export says what is left out."""
        raise NoCodeError(f"{self.option}={self.name}")

    def spark(self, run: FittedRun) -> Code:
        raise NoCodeError(f"{self.option}={self.name}")


def step(option: str, name: str) -> Any:
    return import_module(f"{__name__}.{option}.{name}").STEP


def chosen_steps(options: Options) -> list[Step]:
    """List the methods that are settled: `auto` waits for the training rows."""
    names = {option: getattr(options, option) for option in METHOD_OPTIONS}
    return [step(option, name) for option, name in names.items() if name not in (None, "auto")]


def refuse_options(options: Options) -> None:
    """Called before a row is read, so that a mistake costs no waiting."""
    for one in chosen_steps(options):
        one.refuse_options(options)


def needing_a_target(options: Options) -> list[Step]:
    return [one for one in chosen_steps(options) if one.needs_target and not one.gives_way]
