"""The three functions of a rules file, and the arguments that Codex accepts for them."""

import posixpath
import re
from typing import Any, NamedTuple

from policylint.model import command
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.limits import check_pattern
from policylint.model.rule import Origin, Role, Scope
from policylint.model.source import Span
from policylint.syntax.document import did_you_mean
from policylint.syntax.starlark import FunctionCall, starlark_string
from policylint.syntax.starlark_sites import Site, strings_in

# Each function's parameters, and how many of them it needs.
SIGNATURES = {
    "prefix_rule": (("pattern", "decision", "match", "not_match", "justification"), 1),
    "network_rule": (("host", "protocol", "decision", "justification"), 3),
    "host_executable": (("name", "paths"), 2),
}
DECISIONS = {"allow": Decision.ALLOW, "prompt": Decision.ASK, "forbidden": Decision.DENY}
NAMES = {decision: name for name, decision in DECISIONS.items()}
HABITS = dict.fromkeys(("ask", "ask_user", "confirm"), "prompt")
HABITS |= dict.fromkeys(("deny", "denied", "block", "reject", "forbid"), "forbidden")
_PROTOCOLS = ("http", "https", "https_connect", "http-connect", "socks5_tcp", "socks5_udp")

Words = tuple[tuple[str, ...], ...]  # per position, the alternatives


class BadValue(ParseError):
    """A fault that one `replacement` for its span repairs, if that is given."""

    def __init__(self, message: str, span: Span, help: str | None, replacement: str | None) -> None:
        super().__init__(message, span, help)
        self.replacement = replacement


class InlineTest(NamedTuple):
    words: list[str]
    should_match: bool
    span: Span


class PrefixRule(NamedTuple):
    """`site` is the call, if the rule is a constant one that can be edited in place."""

    words: Words
    origin: Origin
    span: Span
    examples: tuple[InlineTest, ...] = ()
    site: Site | None = None


class NetworkRule(NamedTuple):
    host: str
    origin: Origin


class HostExecutable(NamedTuple):
    name: str
    paths: tuple[str, ...]


def pattern_text(words: Words) -> str:
    def listed(items: list[str]) -> str:
        return f"[{', '.join(items)}]"

    quoted = [[starlark_string(word) for word in options] for options in words]
    return listed([options[0] if len(options) == 1 else listed(options) for options in quoted])


def rule_text(words: Words, decision: Decision) -> str:
    return f'prefix_rule(pattern={pattern_text(words)}, decision="{NAMES[decision]}")'


def read_call(call: FunctionCall, scope: Scope) -> PrefixRule | NetworkRule | HostExecutable:
    """Raises a `ParseError` for a call that Codex refuses."""
    given = _Arguments(call)
    if "justification" in given.values and not given.string("justification").strip():
        raise given.error("justification", "is empty", "give a reason, or leave it out")
    if call.name == "prefix_rule":
        return _prefix_rule(given, scope)
    return _network_rule(given, scope) if call.name == "network_rule" else _host_executable(given)


class _Arguments:
    def __init__(self, call: FunctionCall) -> None:
        self.call = call
        self.names, needed = SIGNATURES[call.name]
        self.values = dict(zip(self.names, call.positional, strict=False))
        if len(call.positional) > len(self.names):
            raise ParseError(f"{call.name} is given too many arguments", call.sites[0].span)
        for name, value in call.named.items():
            if name not in self.names:
                help = did_you_mean("justification" if name == "reason" else name, self.names)
                raise ParseError(f"{call.name} has no argument `{name}`", self.span(name), help)
            if name in self.values:
                raise self.error(name, "is given twice")
            self.values[name] = value
        for name in self.names[:needed]:
            if name not in self.values:
                raise ParseError(f"{call.name} needs a `{name}`", call.sites[0].span)

    def span(self, name: str) -> Span:
        site = self.call.sites[0]
        key = name if name in self.call.named else self.names.index(name)
        return site.arguments.get(key, site.span)

    def error(self, name: str, problem: str, help: str | None = None) -> ParseError:
        return ParseError(f"`{name}` {problem}", self.span(name), help)

    def string(self, name: str) -> str:
        value = self.values[name]
        if not isinstance(value, str):
            raise self.error(name, f"must be a string, not {_type_name(value)}")
        return value

    def items(self, name: str) -> list[Any]:
        value = self.values.get(name, [])
        if not isinstance(value, list):
            help = "write it in square brackets"
            raise self.error(name, f"must be a list, not {_type_name(value)}", help)
        return value

    def strings(self, name: str, item: Any) -> list[str]:
        """An item of the list `name`, which is one string or a list of some."""
        found = item if isinstance(item, list) else [item]
        if not found:
            raise self.error(name, "holds an empty list")
        for value in found:
            if not isinstance(value, str):
                raise self.error(name, f"holds {_type_name(value)} where a string should be")
        return found

    def decision(self, known: dict[str, Decision]) -> Decision:
        name = self.string("decision") if "decision" in self.values else "allow"
        if name in known:
            return known[name]
        likely = HABITS.get(name.lower(), name.lower())
        repair = f'"{likely}"' if likely in known and self.call.sites[0].constant else None
        help = did_you_mean(likely, DECISIONS)
        raise BadValue(f"{name!r} is not a decision", self.span("decision"), help, repair)

    def origin(self, text: str, decision: Decision, scope: Scope, telling: list[str]) -> Origin:
        """A computed rule lies at the innermost call that spells out one of its `telling` words."""
        sites = self.call.sites
        if sites[0].constant and "\n" not in sites[0].span.text:
            text = sites[0].span.text
        spelling = (s for word in telling for s in sites if word in strings_in(s.span.text))
        site = next(spelling, sites[0]) if len(sites) > 1 else sites[0]
        return Origin(text, decision, Role.RULE, scope, site.span)


def _type_name(value: Any) -> str:
    name = value["type"] if isinstance(value, dict) else "list" if value != str(value) else "string"
    return {"NoneType": "None", "int": "a number"}.get(name, f"a {name}")


def _prefix_rule(given: _Arguments, scope: Scope) -> PrefixRule:
    decision = given.decision(DECISIONS)
    words = tuple(tuple(given.strings("pattern", item)) for item in given.items("pattern"))
    if not words:
        raise given.error("pattern", "is empty")
    text = rule_text(words, decision)
    check_pattern(text, given.span("pattern"), "")
    examples = tuple(
        InlineTest(_example_words(given, name, item), name == "match", given.span(name))
        for name in ("match", "not_match")
        for item in given.items(name)
    )
    origin = given.origin(text, decision, scope, [word for options in words for word in options])
    site = given.call.sites[0]
    return PrefixRule(
        words, origin, origin.span or site.span, examples, site if site.constant else None
    )


_EXAMPLE_PIECE = r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^ \t\n'"\\]"""
_EXAMPLE_TOKEN = re.compile(rf"\#[^\n]*|((?:{_EXAMPLE_PIECE})+)|(['\"\\])", re.DOTALL)


def _example_words(given: _Arguments, name: str, example: Any) -> list[str]:
    if not isinstance(example, str):
        return given.strings(name, example)
    tokens = _EXAMPLE_TOKEN.findall(example)
    if any(stray for _, stray in tokens):
        raise given.error(name, f"has an example with an unclosed quote: {example!r}")
    words = ["".join(command.split(word)) for word, _ in tokens if word]
    if not words:
        raise given.error(name, "has an empty example")
    return words


def _network_rule(given: _Arguments, scope: Scope) -> NetworkRule:
    protocol = given.string("protocol")
    if protocol not in _PROTOCOLS:
        raise given.error("protocol", f"cannot be {protocol!r}", did_you_mean(protocol, _PROTOCOLS))
    decision = given.decision(DECISIONS | {"deny": Decision.DENY})
    written = given.string("host")
    parts = re.fullmatch(r"(\[[^\]]+\]|[^:\[][^:]*)(?::\d+)?|([^\[].*)", written.strip())
    host = (parts[1] or parts[2]).rstrip(".").lower() if parts else ""
    if not host or re.search(r"[/?#*\s]", host):
        raise given.error("host", "must be one host, with no wildcard, scheme or path")
    arguments = f'host={starlark_string(written)}, protocol="{protocol}"'
    text = f'network_rule({arguments}, decision="{given.string("decision")}")'
    return NetworkRule(host, given.origin(text, decision, scope, [written]))


def _host_executable(given: _Arguments) -> HostExecutable:
    name = given.string("name")
    if name in ("", ".", "..") or "/" in name:
        raise given.error("name", "must be a program's name, without a folder")
    paths = []
    for path in given.items("paths"):
        if not isinstance(path, str):
            raise given.error("paths", f"holds {_type_name(path)} where a string should be")
        # A path with a drive is absolute for the Codex that it was written for.
        if not re.match(r"[A-Za-z]:[\\/]", path):
            path = re.sub("^//", "/", posixpath.normpath(path))
            if not path.startswith("/") or posixpath.basename(path) != name:
                raise given.error("paths", f"holds {path!r}, not an absolute path to {name!r}")
            paths.append(path)
    return HostExecutable(name, tuple(paths))
