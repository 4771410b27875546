"""Prints results: of one project, or the parts of several as one."""

from __future__ import annotations

import sys
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar

from policylint.cli.options import CLEAN, COULD_NOT_RUN, FAILED, UNDECIDED
from policylint.model.secrets import Secrets
from policylint.model.source import Json
from policylint.report.json_text import json_text
from policylint.report.style import Style

if TYPE_CHECKING:
    from policylint import Diff, Proofs
    from policylint.report.ci.digest import Digest
    from policylint.report.overview import Overview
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


def print_run(
    survey: Survey[Any], digest: Digest, overview: Overview, format: str, body: str | Json
) -> None:
    """`body` is the text or the JSON, in those formats."""
    if format not in ("text", "json"):
        from policylint.report.ci import render_for_ci

        print(render_for_ci(digest, overview, format, survey.base))
    elif not isinstance(body, str):
        print_json(body | overview.to_json() if overview.is_needed else body)
    else:
        from policylint.report.overview import render_overview

        style = stdout_style(overview.secrets)
        opening = render_overview(overview, style) if overview.is_needed else ""
        if opening or body:
            print("\n\n".join(filter(None, [opening, body])))


class Part(NamedTuple):
    """One project's exit code, its digest, and its result as text or JSON if that is wanted.

    Unlike the result itself, this is small enough for a worker process to hand back.
    """

    code: int
    digest: Digest
    shown: Any = ""

    @classmethod
    def of(
        cls, code: int, result: _Result, format: str, as_text: Callable[[_Result, Style], str]
    ) -> Part:
        from policylint.report.ci import digest_of

        digest = digest_of(result)
        if format == "text":
            return cls(code, digest, as_text(result, stdout_style(result.secrets)))
        return cls(code, digest, result.to_json() if format == "json" else "")


def print_parts(
    command: str, parts: Survey[Part], format: str, notes: Mapping[str, str] | None = None
) -> int:
    """Returns the worst exit code. `notes` say why a project has no part."""
    from policylint.report.ci.digest import merged
    from policylint.report.overview import overview_of

    named = {parts.name_of(done.target): done.result for done in parts.done}
    shown = {name: part.shown for name, part in named.items()}
    digests = {name: part.digest for name, part in named.items()}
    body = _as_one_json(command, shown, parts.failures) if format == "json" else _as_one_text(shown)
    overview = overview_of(command, parts, digests, notes or {})
    print_run(parts, merged(command, digests, parts.failures), overview, format, body)
    print_failures(parts.failures)
    codes = {done.result.code for done in parts.done}
    return COULD_NOT_RUN if parts.failures else min(codes & {FAILED, UNDECIDED}, default=CLEAN)


def _as_one_text(shown: dict[str, str]) -> str:
    if [*shown] == ["."]:
        return shown["."]
    style = stdout_style()
    return "\n\n".join(f"{style(f'In {own}:', 'bold')}\n{shown[own]}" for own in shown)


def _as_one_json(command: str, shown: dict[str, Json], failures: Sequence[str]) -> Json:
    whole: Json = {"version": 1, "results": []} | ({"loosened": []} if command == "diff" else {})
    for folder, own in shown.items():
        for key, value in own.items():
            if isinstance(value, list):
                named = (one if folder == "." else {**one, "project": folder} for one in value)
                whole.setdefault(key, []).extend(named)
            else:
                whole[key] = value
    return whole | {"failures": list(failures)} if failures else whole
