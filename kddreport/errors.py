"""The one error and the warnings that users are meant to see."""


class InputError(ValueError):
    """Input that the user can mend. The message gives the cause, then the remedy."""

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.with_flags = message
        """For the command line. In the library, the message names keyword arguments instead."""


class TemplateWarning(UserWarning):
    """A course's template holds something that has no effect."""


class ExportWarning(UserWarning):
    """The exported code cannot repeat a step of the report."""
