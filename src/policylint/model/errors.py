"""Failures that are the input's, and get a message in place of a traceback."""

from policylint.model.source import Span


class PolicylintError(Exception):
    """policylint could not run: bad usage, a bad `policylint.yaml`, or a limit was passed."""

    def __init__(self, message: str, span: Span | None = None, help: str | None = None) -> None:
        super().__init__(f"{span.location}: {message}" if span else message)
        self.message = message
        self.span = span
        self.help = help

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """So that it comes back whole from a worker process."""
        return type(self), (self.message, self.span, self.help)


class ParseError(PolicylintError):
    """Text that is not in the format that it should be in."""


class LimitError(PolicylintError):
    """Input past one of the stated limits. It says nothing of what the agent would do."""


class NotCovered(PolicylintError):
    """There are invariants, but none is about an agent of this project."""


class Cancelled(Exception):
    """The caller no longer wants the result."""
