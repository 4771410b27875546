"""Lets a process that analyses one edit after another forget the rules that are long gone."""

import sys
from collections.abc import Iterator
from typing import Any

from policylint.model import pattern, recall

_PATTERNS_TO_SPARE = 10_000
_needed: int | None = None  # how many Patterns there were, one analysis after forgetting


def forget_if_grown() -> None:
    """Call it before each analysis. It changes no result, and makes that one analysis slower."""
    global _needed
    count = pattern.shared_count()
    if _needed is None:
        _needed = count
    elif count > _needed + max(_needed, _PATTERNS_TO_SPARE):
        for own in _package_members():
            # A cache with no bound holds constants.
            if hasattr(own, "cache_parameters") and own.cache_parameters()["maxsize"]:
                own.cache_clear()
        recall.forget()
        pattern.forget_unused()
        _needed = None


def _package_members() -> Iterator[Any]:
    for name, module in [*sys.modules.items()]:
        for member in [*vars(module).values()] if name.startswith("policylint.") else ():
            yield member
            if isinstance(member, type):
                yield from (
                    own.__func__ for own in vars(member).values() if type(own) is classmethod
                )
