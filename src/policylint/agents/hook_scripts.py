"""Finds the scripts that a hook's command runs, and reads what it might answer. Nothing is run."""

import json
import posixpath
import re
import sys
from collections.abc import Iterator
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

from policylint.model.action import Places
from policylint.model.command import encode, split
from policylint.model.errors import PolicylintError
from policylint.model.source import Source
from policylint.syntax.shell import Construct, Line, SimpleCommand, parse_shell
from policylint.workspace import Workspace

_PROJECT = (
    r"\$\{(?:\w+_PROJECT_DIR|GEMINI_CWD|workspaceFolder)(?::?-[^}]*)?\}|\$(?:\w+_PROJECT_DIR|GEMINI_CWD)\b"
    r"|\$\(git rev-parse --show-toplevel[^()]*\)"
)
_ANCHOR = "\0"  # stands for the project while a line is split into words
_COMMAND = r"""(?s)(?:"(?:[^"\\]|\\.)*+"|'[^']*+'|\\.|[^;&|\n])++"""
_SCRIPT = r"[^*$=<>|:-][^*$=<>|:]*\.(?:sh|bash|zsh|py|[cm]?[jt]s|rb|pl|php|ps1|lua|go)"
_PROGRAM = r"(?!/(?:usr|bin|opt)/)[^*$=<>|:]*/[^*$=<>|:]+"
_RUNNER = r"(?:\S*/)?(?:(?:ba|z|da)?sh|python[\d.]*|node|bun|ruby|perl|php|source|\.)"
_BEFORE_SCRIPT = (
    rf"(?:uv run )?({_RUNNER})(?: -[uSIB]| run)*|(uv run|(?:npx |bunx )?tsx)(?: --[a-z-]+)*"
)
_GENERATED = r"(?:\A|/)(?:node_modules|\.?venv|dist|build|target|out|vendor|\.git)/"
# Programs whose output comes from their arguments and input.
_PLAIN = """
    : [ [[ awk basename break continue cut date declare dirname echo egrep exit export false grep
    head jq local logger mkdir printf pwd read readonly realpath return sed set shift shopt sort
    tail tee test touch tr true uniq unset wc
"""
_FILTERS = ("awk", "cut", "egrep", "grep", "head", "sed", "sort", "tail", "tee", "tr", "uniq")
_CALLS_CODE = (
    r"(?m)(?:^|[;&|(])[ \t]*(?:(?:source|\.|exec|eval|bash|sh|npx|uv)[ \t]"
    r"""|(?:python3?|node|bun) +[^-<\s]|"?(?:\$\{?\w+\}?"?|\.)/\S+\.\w+"?(?:[ \t]|$))"""
)
_REACHES_OUT = {"subprocess", "importlib", "runpy", "urllib", "http", "socket", "ctypes", "pty"}
_MOST_SCRIPTS = 20  # past this many, what the hook answers is taken to be unknown


def in_project(command: str, project: str = ".") -> str:
    """With a path in place of each way to spell the project's folder."""
    return re.sub(rf'"(?:{_PROJECT})"|{_PROJECT}', project, command)


class Script(NamedTuple):
    """A file that a command runs.

    word:        how the command names it, from the project
    is_anchored: that name leads to it from any folder
    runner:      the interpreter right before it, "" if it is the program, None if only an argument
    """

    path: str
    word: str
    is_anchored: bool
    runner: str | None


@lru_cache(maxsize=256)  # each tried fix loads the same hooks again
def scripts_in(command: str, places: Places) -> tuple[Script, ...]:
    text = re.sub(r'"\$\{?HOME\}?"|\$\{?HOME\b\}?', "~", in_project(command, _ANCHOR))
    text = re.sub(r"\$\{?PWD\b\}?", ".", text)
    found: dict[str, Script] = {}
    # What stands in quotes may be a command too, but is not sure to be.
    unsure = ((w, None) for part in re.split(r"[;&|\n]", text) for w, _ in _named_in(part))
    for word, runner in (*_named_in(text), *unsure):
        spelt = word.replace(_ANCHOR, ".")
        path = places.absolute(spelt)
        found.setdefault(path, Script(path, spelt, word[0] in f"{_ANCHOR}/~", runner))
    return tuple(found.values())


def _named_in(line: str) -> Iterator[tuple[str, str | None]]:
    """Each word that names a script, with its runner."""
    for part in re.findall(_COMMAND, line):
        words = split(part)
        while words and re.fullmatch(r"(?s)\w+=.*|exec|env|then|else|[{(]", words[0]):
            words.pop(0)
        if len(words) == 3 and re.fullmatch(r"(?:\S*/)?(?:ba|z)?sh -l?c", " ".join(words[:2])):
            yield from _named_in(words[2])
            continue
        for number, word in enumerate(words):
            runner = None if number else ""
            if 0 < number < 6 and (
                before := re.fullmatch(_BEFORE_SCRIPT, " ".join(words[:number]))
            ):
                runner = posixpath.basename(before[1] or before[2])
            if re.fullmatch(_SCRIPT, word) or (runner is not None and re.fullmatch(_PROGRAM, word)):
                yield word, runner


class Program:
    """A hook's command, with the scripts that it runs."""

    def __init__(self, command: str, workspace: Workspace) -> None:
        self.as_written = command
        self.command = in_project(command)
        self.workspace = workspace
        self.scripts = scripts_in(command, workspace.places)

    @cached_property
    def is_one_command(self) -> bool:
        return not re.search(r"[;&|\n`]|\$\(", encode(self.command))

    @property
    def starts_at_root(self) -> bool:
        """Its first command changes to the project's folder."""
        return bool(
            re.match(
                rf'\s*cd "?{_ANCHOR}/?"? *(?:&&|;|\|\| exit)', in_project(self.as_written, _ANCHOR)
            )
        )

    def _is_in_sight(self, script: Script) -> bool:
        spelt = self.workspace.places.spell(script.path)
        return spelt[0] not in "/~" or (self.workspace.user_layers and spelt[0] == "~")

    @cached_property
    def missing(self) -> list[Script]:
        return [*filter(self._is_missing, self.scripts)]

    def _is_missing(self, script: Script) -> bool:
        """Not said of what an installation or a build brings."""
        is_sure = script.runner is not None and not re.search(
            rf"{_GENERATED}|[\\%`()]", script.word
        )
        has_moved = not script.is_anchored and re.search(r"\bcd ", self.command)
        in_sight = (
            is_sure and not has_moved and "<<" not in self.command and self._is_in_sight(script)
        )
        if not in_sight or self.workspace.exists(script.path):
            return False
        modules = self.workspace.read(".gitmodules")
        folders = re.findall(r"path *= *(\S+)", modules.text) if modules else ()
        return not any(script.path.startswith(self.workspace.places.absolute(f)) for f in folders)

    def is_not_executable(self, script: Script) -> bool:
        is_run = script.runner == "" and self._is_in_sight(script)
        return is_run and self.workspace.lacks_execute_bit(script.path)

    @cached_property
    def cannot_start(self) -> Script | None:
        """The script for want of which the whole command fails."""
        first = self.scripts[0] if self.scripts and self.is_one_command else None
        return first if first and (first in self.missing or self.is_not_executable(first)) else None

    @cached_property
    def sources(self) -> dict[str, Source]:
        """The scripts that can be read, by absolute path."""
        found: dict[str, Source] = {}
        for script in filter(self._is_in_sight, self.scripts[:_MOST_SCRIPTS]):
            try:
                is_there = script.runner is not None and script not in self.missing
                source = self.workspace.read(script.path) if is_there else None
            except PolicylintError:  # a folder, or a large binary
                source = None
            if source and "\0" not in source.text:
                found[script.path] = source
        return found

    @cached_property
    def text(self) -> str:
        """All of its code that is in sight, without lines of comment."""
        texts = (self.command, *(source.text for source in self.sources.values()))
        return re.sub(r"(?m)^[ \t]*(?:#|//).*", "", "\n".join(texts))

    @cached_property
    def is_readable(self) -> bool:
        """It may call tools such as git, but all of its own logic is in `text`."""
        if any(script.path not in self.sources for script in self.scripts):
            return False
        return all(map(self._stands_alone, self.sources.values())) and (
            bool(self.sources) or self._is_plain(self.command, "git")
        )

    def _stands_alone(self, source: Source) -> bool:
        text = re.sub(r"(?m)^[ \t]*(?:#|//).*", "", source.text)
        if is_shell(source):
            return not re.search(_CALLS_CODE, text)
        if source.path.endswith(".py") or re.match(r"#!.*python", source.text):
            return _modules_of(text) <= sys.stdlib_module_names - {"importlib", "runpy"}
        is_node = re.search(r"\.[cm]?[jt]s\Z", source.path)
        return bool(is_node) and not re.search(
            r"""(?:require|import|from)[ (]+(?!['"`][\w:/]+['"`])['"`p]""", text
        )

    @cached_property
    def is_in_full_view(self) -> bool:
        """It runs no code but `text`."""
        if not (self.is_one_command and self.sources) and not self._is_plain(self.command):
            return False
        readable = all(
            script.path in self.sources for script in self.scripts if script.runner is not None
        )
        return readable and all(map(self._is_self_contained, self.sources.values()))

    def _is_self_contained(self, source: Source) -> bool:
        text = source.text
        if is_shell(source):
            return self._is_plain(text)
        if source.path.endswith(".py") or re.match(r"#!.*python", text):
            return _is_plain_python(text)
        if re.search(r"\.[cm]?[jt]s\Z", source.path):
            modules = re.findall(r"""(?:require\(|import\(|from |import )\s*['"`]([^'"`]*)""", text)
            are_plain = all(
                re.fullmatch(r"(?:node:)?(?:fs|path|os|process|readline)", m) for m in modules
            )
            return are_plain and not re.search(
                r"\b(?:eval|fetch|Function)\(|\b(?:Bun|Deno)\.", text
            )
        return False

    def _is_plain(self, text: str, *more: str) -> bool:
        line = _parsed(text)
        own = {*_PLAIN.split(), *more, *re.findall(r"(?m)^\s*(?:function +)?(\w+) *\(\)", text)}

        def is_plain(command: SimpleCommand) -> bool:
            program, *rest = command.argv or [":"]
            if program == "cat" or program == "command":
                return rest[:1] in ([], ["-"], ["-v"], ["/dev/stdin"])
            if re.fullmatch(r"python3?", program) and rest[:1] == ["-c"]:
                return _is_plain_python(" ".join(rest[1:]))
            named = rest[0] if rest and re.fullmatch(_RUNNER, program) else program
            return program in own or self.workspace.places.absolute(named) in self.sources

        return line is not None and all(map(is_plain, line.commands))

    @cached_property
    def repeats_input(self) -> bool:
        """What it prints may be the agent's own words, and so any answer at all."""
        texts = (self.command, *(own.text for own in self.sources.values() if is_shell(own)))
        lines = ((text, _parsed(text)) for text in texts)
        return any(_repeats(own, text) for text, line in lines if line for own in line.commands)

    @cached_property
    def sure_answer(self) -> Any:
        """The JSON that it prints whatever it is asked; None if there is none."""
        if not self.is_in_full_view or not all(map(is_shell, self.sources.values())):
            return None
        text = "\n".join(s.text for s in self.sources.values()) or self.command
        line = _parsed(text) if self.is_one_command or not self.sources else None
        branching = {Construct.CONDITIONAL, Construct.LOOP, Construct.FUNCTION, Construct.PIPELINE}
        if line is None or line.constructs & branching or {*line.operators} - {";"}:
            return None
        try:
            return json.loads("".join(_printed(line, text)))
        except (ValueError, RecursionError):
            return None


def _repeats(command: SimpleCommand, text: str) -> bool:
    program, *rest = command.argv or [":"]
    is_piped = re.match(r"[^\n;&|]*\|(?!\|)", text[command.start + len(command.text) :])
    if is_piped or _prints_elsewhere(command):
        return False
    if program in ("echo", "printf"):
        return any(word.startswith("$") for word in rest) and not rest[0][:1].isalpha()
    options = "".join(word[1:] for word in rest if re.match(r"-\w", word))
    if program == "jq":
        return "n" not in options and not any(word.lstrip().startswith("{") for word in rest)
    return program in _FILTERS and not ("grep" in program and set(options) & set("qcl"))


def _prints_elsewhere(command: SimpleCommand) -> bool:
    outputs = (r for r in command.redirects if r.operator in (">", ">>", ">&", "&>", "&>>"))
    return any(r.descriptor != "2" for r in outputs) or Construct.SUBSTITUTION in command.within


def _printed(line: Line, text: str) -> Iterator[str]:
    for command in line.commands:
        program, *rest = command.argv or [":"]
        if program == "exit":
            yield "" if rest != ["2"] else "blocked"
            return
        if _prints_elsewhere(command):
            continue
        if program in ("echo", "printf") and rest:
            yield rest[-1].removesuffix("\\n")
        elif program == "cat":
            document = re.search(r"""(?ms)<<-? *['"]?(\w+)['"]?[ \t]*\n(.*?)^\s*\1$""", text)
            yield document[2] if document else "its input"
        elif program not in ("set", "read", "true", ":"):
            yield "unknown"


def is_shell(source: Source) -> bool:
    if source.text.startswith("#!"):
        return re.match(r"#!.*\b(?:ba|z|da)?sh\b", source.text) is not None
    return source.path.endswith((".sh", ".bash", ".zsh"))


def _parsed(text: str) -> Line | None:
    try:
        line = parse_shell(text)
    except PolicylintError:
        return None
    return None if line.broken else line


def _modules_of(text: str) -> set[str]:
    lists = re.findall(r"(?m)(?:^|;)[ \t]*(?:from +(\S+) +import|import +([^;#\n]+))", text)
    names = (name.strip() for own in lists for name in "".join(own).split(","))
    return {re.split(r"[. ]", name)[0] for name in names}


def _is_plain_python(text: str) -> bool:
    runs = re.search(r"\b(?:exec\w*|eval|system|popen|spawn\w*|__import__)\(", text)
    return not runs and _modules_of(text) <= sys.stdlib_module_names - _REACHES_OUT
