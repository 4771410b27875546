"""The hooks in `config.toml` and `hooks.json`."""

from collections.abc import Iterator, Sequence

from policylint.agents.codex.config import Config
from policylint.agents.codex.locations import Layer
from policylint.agents.documents import read_json
from policylint.agents.hooks import Handler, HookFormat, approves_like_claude, handlers_in
from policylint.model.action import Kind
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


def handlers_of(workspace: Workspace, layers: Sequence[Layer], config: Config) -> Iterator[Handler]:
    for document in config.documents:
        yield from handlers_in(
            document.get("hooks"), config.sources[document.span.source], workspace
        )
    for folder, scope in layers:
        if hooks := read_json(workspace, f"{folder}/hooks.json"):
            yield from handlers_in(hooks.get("hooks"), scope, workspace)
