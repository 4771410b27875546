"""Prints a result of `prove` or `diff` in the chosen format."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from policylint.cli import options
from policylint.project import Project
from policylint.report.style import Style

if TYPE_CHECKING:
    from policylint import Diff, Proofs

_Result = TypeVar("_Result", "Diff", "Proofs")


def print_result(
    result: _Result, as_text: Callable[[_Result, Style], str], format: str, project: Project
) -> None:
    if format == "json":
        options.print_json(result.to_json())
    elif format == "text":
        print(as_text(result, options.stdout_style(result.secrets)))
    else:
        options.print_for_ci(result, format, project.workspace.stored.root)
