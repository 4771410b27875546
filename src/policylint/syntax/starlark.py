"""Evaluates a Starlark file, within limits, into the calls that it makes to given functions."""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from policylint.model.errors import LimitError, ParseError
from policylint.model.limits import MAX_FILE_BYTES, MAX_RULES
from policylint.model.source import Source, Span
from policylint.syntax import starlark_runner
from policylint.syntax.document import require_valid_utf8
from policylint.syntax.pasted import leftover_at, refuse_mark
from policylint.syntax.starlark_sites import Site, outline

BUDGET = {
    "steps": 5_000_000,
    "calls": MAX_RULES,
    "characters": 4 * MAX_FILE_BYTES,
    "memory": 256 * 2**20,
    "seconds": 5,
}
_WAIT_SECONDS = 30  # where the system does not limit processor time

_CAUSE = re.compile(r"^error: (?:Parse error: )?(.*)", re.MULTILINE)
_PLACE = re.compile(rf"^ *--> {starlark_runner.FILE}:(\d+):(\d+)$", re.MULTILINE)
_UNDERLINE = re.compile(r"^ *\| *(\^+)", re.MULTILINE)
# Syntax that a later Starlark than ours accepts.
_TOO_NEW = re.compile(r"Not a valid identifier|Unmatched '\{' in format string")
_HELP = {
    "tabs are not allowed": "indent with spaces",
    "unexpected symbol '/": "a comment begins with #",
    "unexpected string literal": "is a comma missing before it?",
    "No imports are available": "load() is not available: copy the definitions into this file",
}


class FunctionCall(NamedTuple):
    """An argument is a string, a list, or `{"type": name}` for a value of any other type.

    `sites` lead from the call itself out to the top-level statement that caused it.
    """

    name: str
    positional: list[Any]
    named: dict[str, Any]
    sites: tuple[Site, ...]


@lru_cache(maxsize=32)
def evaluate(source: Source, functions: tuple[str, ...]) -> tuple[FunctionCall, ...]:
    """Raises a `ParseError` for a fault in the file, and a `LimitError` past the `BUDGET`."""
    require_valid_utf8(source)
    refuse_mark(source)
    sites, flat, unclosed = outline(source, functions)
    if flat:
        result = starlark_runner.run(source.text, [*functions], BUDGET, traced=False)
    else:
        result = _run_apart(source, functions)
    if result["error"]:
        raise _failure(source, result["error"], result["passed"], unclosed)
    if flat:
        pairs = zip(result["calls"], sites, strict=True)
        return tuple(FunctionCall(call[0], call[1], call[2], (site,)) for call, site in pairs)
    return tuple(_located(source, result["calls"], sites))


def starlark_string(text: str) -> str:
    escaped = re.sub(r'[\\"]', r"\\\g<0>", text).replace("\n", r"\n")
    return '"' + re.sub(r"[\x00-\x1f\x7f]", lambda found: f"\\x{ord(found[0]):02x}", escaped) + '"'


def _run_apart(source: Source, functions: tuple[str, ...]) -> dict[str, Any]:
    import json
    import subprocess

    job = json.dumps({"text": source.text, "functions": functions, "budget": BUDGET})
    # -P keeps the script's folder, which has a `json` and a `starlark`, off the module path.
    command = [sys.executable, "-P", starlark_runner.__file__]
    try:
        done = subprocess.run(
            command, input=job.encode(), capture_output=True, timeout=_WAIT_SECONDS, check=True
        )
    except subprocess.SubprocessError as error:
        limits = f"{BUDGET['memory'] // 2**20} MB of memory and {BUDGET['seconds']} seconds"
        message = f"evaluating the file passes the limits of {limits}"
        raise LimitError(message, source.first_line) from error
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def _failure(
    source: Source, report: str, passed: str | None, unclosed: Span | None
) -> ParseError | LimitError:
    span = _reported_span(source, report)
    if passed:
        message = f"evaluating the file passes the limit of {BUDGET[passed]:,} {passed}"
        return LimitError(message, span)
    if leftover := leftover_at(source, span.start):
        return leftover
    found = _CAUSE.search(report)
    cause = re.sub(r"(?: here)?, expected one of .*", "", found[1]) if found else "it fails"
    if _TOO_NEW.search(cause):
        help = "assign the value to a variable first"
        return LimitError("only a variable's name can be evaluated in an f-string", span, help)
    if unclosed and cause.startswith("unexpected"):
        return ParseError(f"a `{unclosed.text}` is never closed", unclosed)
    hint = next((help for sign, help in _HELP.items() if re.search(sign, cause)), None)
    if hint is None and "unexpected" in cause:
        hint = "look for a missing comma, quote or bracket here or just before"
    return ParseError(cause[:200], span, hint)


def _reported_span(source: Source, report: str) -> Span:
    place = _PLACE.search(report)
    if place is None:
        return source.first_line
    start = min(source.offset(int(place[1]), int(place[2])), len(source.text.rstrip("\r\n")))
    line, column = source.position(start)
    rest = len(source.line(line)) - column + 1
    underline = _UNDERLINE.search(report, place.end())
    return source.span(start, start + (min(len(underline[1]), rest) if underline else rest))


def _located(source: Source, calls: list[Any], sites: tuple[Site, ...]) -> Iterator[FunctionCall]:
    on_line: dict[tuple[int, str], list[Site]] = {}
    for site in sites:
        on_line.setdefault((source.position(site.span.start)[0], site.name), []).append(site)
    visits: Counter[tuple[int, str]] = Counter()

    def site_at(line: int, name: str) -> Site:
        """Calls of one function on one line are taken in turn. An alias gets the whole line."""
        visits[line, name] += 1
        if written := on_line.get((line, name)):
            return written[(visits[line, name] - 1) % len(written)]
        start = source.offset(line, 1)
        end = start + len(source.line(source.position(start)[0]))
        return Site(name, source.span(start, end), {}, constant=False)

    for name, positional, named, frames in calls:
        callees = [function for _, function in frames[1:]] + [name]
        path = [site_at(int(line), to) for (line, _), to in zip(frames, callees, strict=False)]
        yield FunctionCall(name, positional, named, tuple(reversed(path)) or (site_at(1, name),))
