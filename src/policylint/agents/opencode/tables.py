"""Lowers an agent's entries, of which the last match wins, to first-match Rules of every kind."""

import re
from collections.abc import Iterable, Iterator, Sequence
from string import punctuation

from policylint.agents.opencode.builtin import EXTERNAL
from policylint.agents.opencode.config import Permission
from policylint.agents.opencode.dialect import unchecked_commands
from policylint.agents.opencode.matching import deciding, has_wildcard, language
from policylint.agents.opencode.paths import PERMISSIONS, path_rules
from policylint.agents.opencode.vocabulary import TOOLS
from policylint.model.action import Decision, Kind, Places
from policylint.model.charset import Translation
from policylint.model.command import spelt
from policylint.model.glob import Glob
from policylint.model.pattern import ANYTHING, NOTHING, concat, either, none_of, view
from policylint.model.rule import Opaque, Origin, Role, Rule
from policylint.syntax.wildcard import wildcards

_OWN_KINDS = ("bash", "webfetch", EXTERNAL, *PERMISSIONS.values())
# The server's name and the tool's are joined by `_`, which also replaces any special character.
_TOOL_NAME = Translation(dict.fromkeys(set(punctuation + " ") - {"-", "_"}, "_"))


def lower(
    entries: Sequence[Permission], places: Places, servers: Iterable[str]
) -> tuple[Rule, ...]:
    names = sorted(servers, key=len, reverse=True)

    def rules(entries: Sequence[Permission]) -> Iterator[Rule]:
        yield from map(_shell_rule, deciding(entries, "bash"))
        for kind in PERMISSIONS:
            yield from path_rules(kind, entries, places)
        yield from map(_fetch_rule, deciding(entries, "webfetch"))
        yield from (_mcp_rule(entry, names) for entry in reversed(entries) if _names_mcp(entry))
        yield from (_tool_rule(e) for e in reversed(entries) if e.key not in _OWN_KINDS)

    known = [entry for entry in entries if not entry.variable]
    unknown = [doubt for e in entries if e.variable for doubt in _doubts(e, rules([e]))]
    found = (unchecked_commands(known), *unknown, *rules(known))
    return tuple(rule for rule in found if rule.upper is not NOTHING)


def _doubts(entry: Permission, widest: Iterable[Rule]) -> Iterator[Rule]:
    """A rule with a variable in it might decide anything that it could match."""
    origin = Origin(
        entry.origin.text, entry.decision, Role.SETTING, entry.origin.scope, entry.origin.span
    )
    reason = f"{entry.variable} is only known when OpenCode starts"
    is_written = entry.node is not None and entry.node.value == entry.decision
    reach = {rule.kind: rule.pattern for rule in widest if rule.origin is entry.origin}
    if any(language(entry.key).matches(name) for name in PERMISSIONS.values()):
        kinds = [kind for kind, name in PERMISSIONS.items() if language(entry.key).matches(name)]
        reach |= dict.fromkeys(kinds, ANYTHING)
    for kind, within in reach.items():
        for decision in [entry.decision] if is_written else Decision:
            yield Rule(kind, NOTHING, decision, origin, opaque=Opaque(within, reason))


def _globs(kind: Kind, text: str) -> tuple[Glob, ...]:
    return () if "?" in text else (Glob(kind, text),)


def _shell_rule(entry: Permission) -> Rule:
    text = entry.pattern
    pattern = spelt(language(text, backslashes=True))
    bare = spelt(language(text)) if "/" in text else None
    return Rule(Kind.SHELL, pattern, entry.decision, entry.origin, _globs(Kind.SHELL, text), bare)


def _fetch_rule(entry: Permission) -> Rule:
    globs = _globs(Kind.FETCH, entry.pattern)
    return Rule(Kind.FETCH, language(entry.pattern), entry.decision, entry.origin, globs)


def _names_mcp(entry: Permission) -> bool:
    """For an MCP tool, what the pattern is matched against is a lone `*`."""
    fits = has_wildcard(entry.key) or ("_" in entry.key and entry.key not in TOOLS)
    return fits and language(entry.pattern).matches("*")


def _mcp_rule(entry: Permission, servers: Sequence[str]) -> Rule:
    key = entry.key
    server = next((s for s in servers if key.startswith(f"{tool_name(s)}_")), None)
    text = f"{server}/{key[len(server) + 1 :]}" if server else key.replace("_", "/", 1)
    pattern = view(_TOOL_NAME, language(key))
    bare = wildcards(text) if "/" in text and tool_name(key) == key else None
    return Rule(Kind.MCP, pattern, entry.decision, entry.origin, _globs(Kind.MCP, text), bare)


def _tool_rule(entry: Permission) -> Rule:
    """`task(review)` is the tool with an argument; the name alone stands for the argument `*`."""
    name, argument = wildcards(entry.key, none_of("(")), language(entry.pattern)
    pattern = either(concat(name, "(", argument, ")"), name if argument.matches("*") else NOTHING)
    if argument is ANYTHING and language(entry.key) is ANYTHING:
        pattern = ANYTHING
    text = entry.key if argument is ANYTHING else f"{entry.key}({entry.pattern})"
    implied = entry.key != "*" and _names_mcp(entry)
    globs = () if implied else _globs(Kind.TOOL, text)
    return Rule(Kind.TOOL, pattern, entry.decision, entry.origin, globs, implied=implied)


def tool_name(text: str) -> str:
    """The text as it appears in an MCP tool's name. Wildcards are kept."""
    return re.sub(r"[^A-Za-z0-9_*?-]", "_", text)
