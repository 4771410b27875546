"""The rules and settings that were written for Codex on Windows."""

from collections.abc import Iterable, Iterator

from policylint.agents.codex.calls import PrefixRule
from policylint.agents.codex.config import Config
from policylint.agents.codex.settings import Settings
from policylint.agents.windows_rules import WindowsRule, windows_rules
from policylint.model.action import Decision
from policylint.model.rule import Origin, Role
from policylint.syntax.document import Node
from policylint.syntax.nodes import items, members
from policylint.syntax.windows_paths import is_windows_path


def for_windows(
    config: Config, settings: Settings, prefixes: Iterable[PrefixRule]
) -> list[WindowsRule]:
    programs = (rule for rule in prefixes if any(map(is_windows_path, rule.words[0])))
    return [
        *(WindowsRule(rule.origin) for rule in programs),
        *windows_rules(_paths(config, settings)),
    ]


def _paths(config: Config, settings: Settings) -> Iterator[tuple[Origin, str]]:
    def origin(node: Node, denies: bool) -> Origin:
        return config.origin(node, Decision.DENY if denies else Decision.ALLOW, Role.RULE)

    for node in items(config.merged.get("sandbox_workspace_write", "writable_roots")):
        yield origin(node, False), node.value
    for node in items(config.requirements.get("permissions", "filesystem", "deny_read")):
        yield origin(node, True), node.value
    profile = members(settings.profile.table)
    for path, node in members(profile.get("workspace_roots")).items():
        yield origin(node, False), path
    for key, node in members(profile.get("filesystem")).items():
        for below, leaf in (members(node) or {key: node}).items():
            path = key if is_windows_path(key) else below
            yield origin(leaf, leaf.value in ("deny", "none")), path
