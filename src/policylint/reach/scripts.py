"""Follows a command into the project's files that it runs. They are read, never run."""

from __future__ import annotations

import json
import posixpath
import re
import sys
from collections.abc import Iterator
from contextlib import suppress

from policylint.hazards.recipes import fill, recipes
from policylint.model.errors import PolicylintError
from policylint.reach.checkout import Checkout
from policylint.syntax.shell import Construct, Line, parse_shell

_DEEPEST = 3  # a file beyond it has no bound, and makes no witness
_AT_TIMES = (Construct.CONDITIONAL, Construct.LOOP, Construct.FUNCTION)
_RUNNERS = re.compile(r"(?:(?:uv|poetry|pipenv) run|timeout \d+|exec|time|(?:[A-Z_]+=\w* ?)+) ")
_SHELL_CALL = re.compile(r"(?:(?:/usr)?(?:/bin/)?(?:ba|z|da)?sh |source |\. )?([\w./-]+)(?: .*)?")
_SHELL_SCRIPT = re.compile(r"#!\s*(?:/usr)?/bin/(?:env )?(?:ba|z|da)?sh\b")
_IMPORT = re.compile(r"^(?:import|from) (\w+)", re.MULTILINE)
_REQUIRE = re.compile(r"""(?:require\(|from |import )['"](\.\.?/[\w./-]+)['"]""")
# Python has loaded these before it looks beside the script.
_PRELOADED = {"os", "io", "abc", "stat", "site", "codecs", "__future__", *sys.builtin_module_names}


def files_run_by(
    line: str, checkout: Checkout, folder: str = ".", depth: int = 0
) -> Iterator[tuple[str, str]]:
    """Each file that the line surely runs from that folder, with a content that runs COMMAND."""
    parsed = _parsed(line) if depth < _DEEPEST else None
    for command in parsed.commands if parsed else ():
        if not command.within.isdisjoint(_AT_TIMES):
            continue
        plain = _RUNNERS.sub("", " ".join(command.argv), count=1)
        for recipe in recipes()["runs"]:
            found = re.fullmatch(recipe.run[0].like or "", plain)
            if not found or (recipe.when == "repository" and folder != "."):
                continue
            values = {"TARGET": "all", **{k: v for k, v in found.groupdict().items() if v}}
            for name, content in recipe.put.items():
                path = posixpath.normpath(posixpath.join(folder, fill(name, values)))
                is_runnable = recipe.when != "executable" or checkout.is_executable(path)
                if is_runnable and not checkout.is_folder(path):
                    yield path, fill(content, values)
                    is_script = name == "SCRIPT" or recipe.when == "executable"
                    for inner in _next_lines(path, checkout, values["TARGET"], is_script):
                        yield from files_run_by(inner, checkout, folder, depth + 1)
            break


def _next_lines(path: str, checkout: Checkout, target: str, is_script: bool) -> Iterator[str]:
    """Commands that run what this file runs in turn."""
    text, beside = checkout.text(path) or "", posixpath.dirname(path) or "."
    if path.endswith("package.json"):
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            yield str(json.loads(text)["scripts"][target])
    elif path.endswith("Makefile"):
        rule = re.search(rf"^{re.escape(target)}:.*\n((?:\t.*\n?)+)", text, re.MULTILINE)
        yield from (line.lstrip("\t@-") for line in rule[1].split("\n")) if rule else ()
    elif is_script and (path.endswith(".py") or re.match("#!.*python", text)):
        modules = (name for name in _IMPORT.findall(text) if name not in _PRELOADED)
        yield from (f"python3 {beside}/{name}.py" for name in modules)
    elif is_script and path.endswith("js"):
        for name in _REQUIRE.findall(text):
            yield f"node {beside}/{name}{'' if name.endswith('js') else '.js'}"
    elif is_script:
        yield text


def shell_script(line: str, checkout: Checkout) -> str | None:
    """The project's shell script that a simple command runs, if it runs one that can be read."""
    call = _SHELL_CALL.fullmatch(line)
    if call is None or (call.start(1) == 0 and "/" not in call[1]):
        return None
    path = posixpath.normpath(call[1])
    text = checkout.text(path)
    return path if text is not None and (call.start(1) or _SHELL_SCRIPT.match(text)) else None


def lines_of(line: str, checkout: Checkout, depth: int = 0) -> Iterator[Line | None]:
    """The line, and then each shell script that it runs. None for one that cannot be followed."""
    parsed = _parsed(line) if depth < _DEEPEST else None
    yield parsed
    for command in parsed.commands if parsed else ():
        if path := shell_script(" ".join(command.argv), checkout):
            yield from lines_of(checkout.text(path) or "", checkout, depth + 1)


def _parsed(line: str) -> Line | None:
    try:
        parsed = parse_shell(line)
    except PolicylintError:
        return None
    return None if parsed.broken else parsed
