"""Runs Starlark and records its calls to given functions. Use it through `starlark.evaluate`.

As a script it is the child process that a file with any computation runs in: the interpreter
cannot bound its memory, and aborts when it runs out. So it imports nothing of policylint.
"""

import json
import re
import sys
from contextlib import suppress
from typing import Any

import starlark

FILE = "policy"

# Tuples would reach Python as lists, so whatever is neither a string nor a list goes by type.
_PRELUDE = """
def _policylint_plain(value, depth):
    if type(value) == "string":
        return value
    if type(value) == "list" and depth:
        return [_policylint_plain(item, depth - 1) for item in value]
    return {"type": type(value)}
"""
_RECORDER = """
def NAME(*positional, **named):
    _policylint_record(
        "NAME",
        [_policylint_plain(value, 2) for value in positional],
        {key: _policylint_plain(value, 2) for key, value in named.items()},
        STACK,
    )
"""
_FRAME = re.compile(rf"^  \* {FILE}:(\d+), in (\S+)$", re.MULTILINE)


def run(text: str, functions: list[str], budget: dict[str, int], traced: bool) -> dict[str, Any]:
    """The `calls` that were made, the `error` if there was one, and the limit `passed` if any."""
    calls: list[Any] = []
    spent = {"steps": 0, "calls": 0, "characters": 0}

    def passed() -> str | None:
        return next((name for name, amount in spent.items() if amount > budget[name]), None)

    def record(name: str, positional: list[Any], named: dict[str, Any], stack: str) -> None:
        spent["calls"] += 1
        spent["characters"] += len(str(positional)) + len(str(named))
        if passed():
            raise OverflowError
        calls.append([name, positional, named, _FRAME.findall(stack)])

    def is_cancelled() -> bool:
        spent["steps"] += 1000  # how often the interpreter asks
        return passed() is not None

    dialect = starlark.Dialect.extended()
    dialect.enable_f_strings = True
    module = starlark.Module()
    module.add_callable("_policylint_record", record)
    recorder = _RECORDER.replace("STACK", "call_stack()" if traced else '""')
    prelude = _PRELUDE + "".join(recorder.replace("NAME", name) for name in functions)
    tracing = starlark.Globals.extended_by([starlark.LibraryExtension.CallStack])
    starlark.eval(module, starlark.parse("prelude", prelude, dialect), tracing)
    try:
        options = starlark.EvalOptions(check_cancelled=is_cancelled)
        # The file's last value is converted to Python, which not every value can be.
        starlark.parse(FILE, text, dialect)
        program = starlark.parse(FILE, text + "\nNone", dialect)
        starlark.eval_with(options, module, program, starlark.Globals.standard())
    except starlark.StarlarkError as error:
        return {"calls": [], "error": str(error)[-100_000:], "passed": passed()}
    return {"calls": calls, "error": None, "passed": None}


def _confine(memory: int, seconds: int) -> None:
    if sys.platform != "win32":
        import resource

        limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_CPU: seconds, resource.RLIMIT_AS: memory}
        for limit, amount in limits.items():
            with suppress(ValueError, OSError):  # already lower, or not supported
                resource.setrlimit(limit, (amount, amount))


if __name__ == "__main__":
    job = json.load(sys.stdin)
    _confine(job["budget"]["memory"], job["budget"]["seconds"])
    json.dump(run(job["text"], job["functions"], job["budget"], traced=True), sys.stdout)
