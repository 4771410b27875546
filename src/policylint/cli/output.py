"""Prints results: of one project, or the parts of several as one."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from policylint.cli.options import CLEAN, COULD_NOT_RUN, FAILED, UNDECIDED
from policylint.model.secrets import Secrets
from policylint.model.source import Json
from policylint.report.json_text import json_text
from policylint.report.style import Style

if TYPE_CHECKING:
    from policylint import Diff, Proofs
    from policylint.survey.each import Survey

_Result = TypeVar("_Result", "Diff", "Proofs")


def stdout_style(secrets: Secrets | None = None) -> Style:
    return Style.of(sys.stdout, secrets)


def print_json(data: Json) -> None:
    print(json_text(data))


def print_failures(failures: Sequence[str], secrets: Secrets | None = None) -> None:
    style = Style.of(sys.stderr, secrets)
    for failure in failures:
        print(f"{style('error:', 'red')} {style(failure)}", file=sys.stderr)


class Part(NamedTuple):
    """One project's exit code, and its result as text, JSON or a digest for CI.

    Unlike the result itself, this is small enough for a worker process to hand back.
    """

    code: int
    shown: Any

    @classmethod
    def of(
        cls, code: int, result: _Result, format: str, as_text: Callable[[_Result, Style], str]
    ) -> Part:
        if format == "text":
            return cls(code, as_text(result, stdout_style(result.secrets)))
        if format == "json":
            return cls(code, result.to_json())
        from policylint.report.ci import digest_of

        return cls(code, digest_of(result))


def print_parts(parts: Survey[Part], format: str) -> int:
    """Returns the worst exit code."""
    shown = {parts.name_of(done.target): done.result.shown for done in parts.done}
    if format == "json":
        print_json(_as_one_json(shown, parts.failures))
    elif format != "text" and shown:
        from policylint.report.ci import render_for_ci
        from policylint.report.ci.digest import merged

        print(render_for_ci(merged(shown, succeeded=not parts.failures), format, parts.base))
    elif [*shown] == ["."]:
        print(shown["."])
    elif shown:
        style = stdout_style()
        print("\n\n".join(f"{style(f'In {own}:', 'bold')}\n{shown[own]}" for own in shown))
    print_failures(parts.failures)
    codes = {done.result.code for done in parts.done}
    return COULD_NOT_RUN if parts.failures else min(codes & {FAILED, UNDECIDED}, default=CLEAN)


def _as_one_json(shown: dict[str, Json], failures: Sequence[str]) -> Json:
    results = [
        result if folder == "." else {**result, "project": folder}
        for folder, own in shown.items()
        for result in own["results"]
    ]
    whole = {"version": 1, **next(iter(shown.values()), {}), "results": results}
    return whole | {"failures": list(failures)} if failures else whole
