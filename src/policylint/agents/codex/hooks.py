"""The hooks in `config.toml` and `hooks.json`."""

from collections.abc import Sequence
from typing import NamedTuple

from policylint.agents.codex.config import Config
from policylint.agents.codex.locations import Layer
from policylint.agents.documents import read_json
from policylint.agents.hooks import (
    HookFormat,
    approves_like_claude,
    defects_of,
    handlers_in,
    helper,
    lower_hooks,
)
from policylint.model.action import Kind
from policylint.model.finding import Finding, Severity
from policylint.model.hook import Hook
from policylint.model.source import Source
from policylint.syntax.document import Node
from policylint.syntax.nodes import key_of
from policylint.workspace import Workspace

_OTHER_EVENTS = """
    SessionStart SessionEnd UserPromptSubmit Stop SubagentStart SubagentStop PreCompact PostCompact
    Interrupt state managed_dir windows_managed_dir
"""
FORMAT = HookFormat(
    "Codex",
    before=dict.fromkeys(("PreToolUse", "PermissionRequest")),
    after={"PostToolUse": None},
    other_events=_OTHER_EVENTS.split(),
    approving=("PermissionRequest",),
    tools={"Bash": Kind.SHELL} | dict.fromkeys(("apply_patch", "Edit", "Write"), Kind.WRITE),
    is_approval=approves_like_claude,
)


class Hooks(NamedTuple):
    hooks: tuple[Hook, ...]
    sources: list[Source]
    defects: list[Finding]


def read_hooks(workspace: Workspace, layers: Sequence[Layer], config: Config) -> Hooks:
    defects: list[Finding] = []
    tables = [(own.get("hooks"), config.sources[own.span.source]) for own in config.documents]
    paths = [(f"{folder}/hooks.json", scope) for folder, scope in layers]
    for path, scope in paths:
        if document := read_json(workspace, path, defects):
            tables.append((document.get("hooks"), scope))
            if stray := document.get("PreToolUse"):
                message = "Codex does not read these hooks: they stand outside `hooks`"
                help = 'write {"hooks": {"PreToolUse": […]}}'
                defects.append(
                    Finding("misplaced-setting", Severity.ERROR, message, key_of(stray), help=help)
                )
    handlers = [h for table, scope in tables for h in handlers_in(table, scope, workspace)]
    off = _switched_off(config)
    running = () if off else lower_hooks(handlers, FORMAT)
    return Hooks(
        (*running, *helper(config.merged.get("notify"), "notify", workspace)),
        [*filter(None, (workspace.read(path) for path, _ in paths))],
        defects + defects_of(handlers, FORMAT, off),
    )


def _switched_off(config: Config) -> Node | None:
    switch = config.merged.get("features", "hooks") or config.merged.get("features", "codex_hooks")
    return switch if switch and switch.value is False else None
