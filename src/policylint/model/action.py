"""What an agent attempts, what it may decide, and the string that Patterns see of an action."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Mapping
from enum import StrEnum
from functools import lru_cache
from typing import NamedTuple

from policylint.model import charset, command
from policylint.model.errors import PolicylintError
from policylint.model.pattern import Pattern, chars, concat, either, optional, repeat, without
from policylint.model.source import Json


class Kind(StrEnum):
    SHELL = "shell"
    READ = "read"
    WRITE = "write"
    FETCH = "fetch"
    MCP = "mcp"
    TOOL = "tool"

    @property
    def is_path(self) -> bool:
        return self in ("read", "write")


class Decision(StrEnum):
    ALLOW = "allow"
    ASK = "ask"
    DENY = "deny"

    @property
    def strictness(self) -> int:
        return ("allow", "ask", "deny").index(self)


_FIELDS = {
    Kind.SHELL: ("command",),
    Kind.READ: ("path",),
    Kind.WRITE: ("path",),
    Kind.FETCH: ("url",),
    Kind.MCP: ("server", "tool"),
    Kind.TOOL: ("name",),
}


class Action(NamedTuple):
    """An action as a user spells it.

    `value` is a command line, a path (relative to the project, or from `~/` or `/`), a URL,
    `server/tool`, or a tool's name. `path` is the file that a `tool` action works on, if any.
    """

    kind: Kind
    value: str
    path: str | None = None

    @classmethod
    def typed(cls, kind: Kind, value: str) -> Action:
        """An action that a person entered, which may be a slip."""
        if not value.strip():
            raise PolicylintError("the action is empty")
        if kind is Kind.MCP and not all(value.rpartition("/")):
            raise PolicylintError(f"an MCP tool is written SERVER/TOOL, not {value!r}")
        if kind is Kind.FETCH and "://" not in value:
            raise PolicylintError(f"expected a URL, such as https://{value}")
        return cls(kind, value)

    @classmethod
    def from_json(cls, data: Mapping[str, object]) -> Action:
        kind = data.get("kind")
        if not isinstance(kind, str) or kind not in _FIELDS:
            raise PolicylintError(f"an action's kind is one of {', '.join(Kind)}, not {kind!r}")
        names = _FIELDS[Kind(kind)]
        for name in names:
            if not isinstance(data.get(name), str):
                raise PolicylintError(f"a {kind} action needs a string {name!r}")
        path = data.get("path") if kind == Kind.TOOL else None
        value = "/".join(str(data[name]) for name in names)
        return cls(Kind(kind), value, path if isinstance(path, str) else None)

    def to_json(self) -> Json:
        values = self.value.rpartition("/")[::2] if self.kind is Kind.MCP else (self.value,)
        fields = dict(zip(_FIELDS[self.kind], values, strict=True))
        return {"kind": self.kind.value, **fields, **({"path": self.path} if self.path else {})}

    def __str__(self) -> str:
        if self.kind is Kind.SHELL:
            return self.value
        return " ".join(filter(None, (self.kind, self.value, self.path)))


class Witness(NamedTuple):
    """An action, and what the agent really does with it."""

    action: Action
    decision: Decision

    def to_json(self) -> Json:
        return {"action": self.action.to_json(), "decision": self.decision.value}


class Places(NamedTuple):
    """The absolute folders that relative and `~/` paths start from."""

    root: str
    home: str

    def absolute(self, path: str) -> str:
        return _absolute(self, path)

    def spell(self, path: str) -> str:
        """An absolute path as an action spells it."""
        return _spelt(self, path)

    def subject(self, action: Action) -> str:
        """The string that Patterns of the action's kind are matched against."""
        return _subject(self, action)

    def action(self, kind: Kind, subject: str) -> Action:
        if kind is Kind.SHELL:
            return Action(kind, command.decode(subject))
        return Action(kind, self.spell(subject) if kind.is_path else subject)


@lru_cache(maxsize=4096)
def _absolute(places: Places, path: str) -> str:
    if path == "~" or path.startswith("~/"):
        path = places.home + path[1:]
    return "/" + posixpath.normpath(posixpath.join(places.root, path)).lstrip("/")


@lru_cache(maxsize=4096)
def _spelt(places: Places, path: str) -> str:
    if path == places.root:
        return "."
    for folder, prefix in ((places.root, ""), (places.home, "~/")):
        rest = path.removeprefix(folder.rstrip("/") + "/")
        if rest != path:
            return f"./{rest}" if not prefix and rest.startswith("~") else prefix + rest
    return path


@lru_cache(maxsize=4096)
def _subject(places: Places, action: Action) -> str:
    if action.kind is Kind.SHELL:
        return command.encode(action.value)
    if action.kind is Kind.FETCH:
        return _normal_url(action.value)
    return places.absolute(action.value) if action.kind.is_path else action.value


_URL = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*)://(?:[^/\\?#]*@)?([^/\\?#]*)[/\\]?([^#]*)")


def _normal_url(url: str) -> str:
    """Lower-case scheme and host, at least a `/` for a path, no credentials or fragment."""
    parts = _URL.match(url.strip())
    return f"{parts[1].lower()}://{parts[2].lower()}/{parts[3]}" if parts else url


_SEGMENT = without(repeat(chars(~(charset.CONTROLS | charset.of("/"))), 1), either(".", ".."))
_PATHS = repeat(concat("/", _SEGMENT), 1)
_LABEL = repeat(chars(charset.between("a", "z") | charset.DIGITS | charset.of("-")), 1)
_NAME = repeat(chars(charset.LETTERS | charset.DIGITS | charset.of("_-")), 1)

# Per kind, the subjects that the solver ranges over.
SUBJECTS: Mapping[Kind, Pattern] = {
    Kind.SHELL: command.SIMPLE_COMMANDS,
    Kind.READ: _PATHS,
    Kind.WRITE: _PATHS,
    Kind.FETCH: concat(
        either("https://", "http://"),
        _LABEL,
        repeat(concat(".", _LABEL)),
        optional("."),
        optional(":", repeat(chars(charset.DIGITS), 1, 5)),
        "/",
        repeat(chars(~(charset.CONTROLS | charset.of(" #")))),
    ),
    Kind.MCP: concat(_NAME, repeat(concat(".", _NAME)), "/", _NAME, repeat(concat(".", _NAME))),
    Kind.TOOL: concat(_NAME, optional("(", repeat(chars(~charset.CONTROLS), 1), ")")),
}
