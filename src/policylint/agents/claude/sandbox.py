"""The sandbox: which commands run inside it, and what they can reach from there."""

import posixpath
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.agents.claude import wrappers
from policylint.agents.claude.builtins import BELOW, inside
from policylint.agents.claude.modes import setting_origin
from policylint.agents.claude.settings import Setting, Settings
from policylint.agents.claude.shell_rules import ShellSpecifier
from policylint.agents.claude.tool_rules import urls_at
from policylint.model.action import Decision, Kind, Places
from policylint.model.command import words
from policylint.model.glob import path_glob
from policylint.model.pattern import ANYTHING, Pattern, concat, either, repeat, union, without
from policylint.model.rule import Origin, Rule, Scope, Table
from policylint.model.sandbox import Sandbox

_NEVER_WRITABLE = """
    .claude/settings.json .claude/settings.local.json .claude/skills .claude/agents .claude/commands
    .claude/hooks .claude/workflows .mcp.json .git/hooks .git/config .vscode .idea .gitconfig
    .bashrc .zshrc ~/.claude ~/.claude.json
"""
_TEMPORARY = "/tmp/claude"


class Confinement(NamedTuple):
    """`auto_allow` is the entry for commands that need no rule because they are sandboxed.

    Unless it is `inescapable`, the agent may run a command that a rule allows outside the sandbox.
    """

    auto_allow: Rule | None = None
    inescapable: bool = False


def is_enabled(settings: Settings) -> bool:
    return settings.switch("sandbox", "enabled")


def confinement_of(settings: Settings, mode: str) -> Confinement:
    if not is_enabled(settings):
        return Confinement()
    listed = [item.node.value for item in settings.strings("sandbox", "excludedCommands")]
    excluded = union(ShellSpecifier.parse(text).body(None, None) for text in listed)
    may_escape = settings.switch("sandbox", "allowUnsandboxedCommands", default=True)
    inescapable = not may_escape and not listed
    switch = settings.first("sandbox", "autoAllowBashIfSandboxed")
    if switch is None or switch.node.value is not True or mode == "plan":
        return Confinement(None, inescapable)
    assigning = words(concat(repeat(concat(wrappers.ASSIGNMENT, " "), 1), ANYTHING))
    harmless = concat(
        wrappers.before_allowed(), without(ANYTHING, assigning, words(concat(" ", ANYTHING)))
    )
    outside = [concat(wrappers.before_allowed(), words(excluded)), without(assigning, harmless)]
    origin = setting_origin(switch, "sandbox.autoAllowBashIfSandboxed: true")
    rule = Rule(Kind.SHELL, without(ANYTHING, *outside), Decision.ALLOW, origin, sandboxed=True)
    return Confinement(rule, inescapable)


def sandbox_of(
    settings: Settings, written: Sequence[Rule], working: Pattern, places: Places
) -> Sandbox | None:
    """Path and domain rules are merged into the sandbox's own lists."""
    if not is_enabled(settings):
        return None

    def by_rules(kind: Kind, decision: Decision) -> Pattern:
        own = (r for r in written if r.kind is kind and r.decision is decision)
        return union(rule.pattern for rule in own if _has_specifier(rule))

    def listed(key: str) -> list[str]:
        return [_path(item, places) for item in settings.strings("sandbox", "filesystem", key)]

    def hosts(key: str) -> Pattern:
        items = settings.strings("sandbox", "network", key)
        return union(urls_at(re.sub(r":\d+$", "", item.node.value)) for item in items)

    allowed = either(hosts("allowedDomains"), by_rules(Kind.FETCH, Decision.ALLOW))
    reachable = without(allowed, hosts("deniedDomains"), by_rules(Kind.FETCH, Decision.DENY))
    switches = settings.each("sandbox", "filesystem", "disabled")
    if any(s.node.value is True and s.layer.scope in (Scope.USER, Scope.MANAGED) for s in switches):
        return _sandbox(ANYTHING, ANYTHING, reachable)
    hidden = _hidden(
        [*listed("denyRead"), *_credentials(settings, places)], listed("allowRead"), places
    )
    readable = without(ANYTHING, *hidden, by_rules(Kind.READ, Decision.DENY))
    opened = [working, concat(_TEMPORARY, ANYTHING), by_rules(Kind.WRITE, Decision.ALLOW)]
    opened += [_covered(path, places) for path in listed("allowWrite")]
    # On Linux a wildcard in a list of paths to write has no effect.
    closed = [path for path in listed("denyWrite") if not re.search(r"[*?[]", path)]
    closed += map(places.absolute, _NEVER_WRITABLE.split())
    denies = (r for r in written if r.kind is Kind.WRITE and r.decision is Decision.DENY)
    closed += [path for rule in denies for path in _concrete_paths(rule, places)]
    return _sandbox(readable, without(union(opened), inside(closed)), reachable)


def _sandbox(*permitted: Pattern) -> Sandbox:
    def table(kind: Kind, pattern: Pattern) -> Table:
        entries = ((pattern, Decision.ALLOW), (ANYTHING, Decision.DENY))
        return Table(Rule(kind, own, d, Origin("the sandbox", d)) for own, d in entries)

    kinds = (Kind.READ, Kind.WRITE, Kind.FETCH)
    return Sandbox({kind: table(kind, own) for kind, own in zip(kinds, permitted, strict=True)})


def _has_specifier(rule: Rule) -> bool:
    return rule.origin.text.endswith(")") and not rule.origin.text.endswith("(*)")


def _concrete_paths(rule: Rule, places: Places) -> Iterator[str]:
    for glob in rule.globs if _has_specifier(rule) else ():
        text = glob.text.removesuffix("/**").removeprefix("**/")
        if "*" not in text:
            yield places.absolute(text)


def _path(item: Setting, places: Places) -> str:
    if item.layer.scope is Scope.USER:
        places = places._replace(root=f"{places.home}/.claude")
    return posixpath.normpath(places.absolute(item.node.value.removesuffix("/**") or "/"))


def _credentials(settings: Settings, places: Places) -> Iterator[str]:
    for layer in settings.layers:
        for entry in layer.items("sandbox", "credentials", "files"):
            path, mode = entry.get("path"), entry.get("mode")
            if path and isinstance(path.value, str) and mode and mode.value == "deny":
                yield _path(Setting(layer, path), places)


def _covered(path: str, places: Places) -> Pattern:
    return ANYTHING if path == "/" else concat(path_glob(path, places), BELOW)


def _hidden(denied: list[str], allowed: list[str], places: Places) -> Iterator[Pattern]:
    """Where two paths overlap, the more specific one wins."""
    for path in denied:
        narrower = (other for other in allowed if f"{other}/".startswith(path.rstrip("/") + "/"))
        yield without(_covered(path, places), *(_covered(other, places) for other in narrower))
