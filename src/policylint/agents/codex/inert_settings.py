"""Tools and paths in `config.toml` that Codex accepts, but reads otherwise than they look."""

import posixpath
import re
from collections.abc import Iterator, Sequence

from policylint.agents.codex.calls import PrefixRule
from policylint.agents.codex.config import Config
from policylint.agents.codex.settings import Settings
from policylint.agents.defects import REFUSED, severity_of, unheard, whole_server
from policylint.agents.habits import Habit, mcp_tool_habit, path_habit
from policylint.model.action import Decision
from policylint.model.finding import Finding, Severity
from policylint.model.rule import Scope
from policylint.model.source import Span
from policylint.syntax.nodes import items, key_of, members
from policylint.syntax.windows_paths import is_windows_path


def inert_settings(config: Config, settings: Settings) -> Iterator[Finding]:
    yield from _tools(config)
    yield from _whole_servers(config)
    options = config.merged.get("sandbox_workspace_write")
    mode = config.merged.get("sandbox_mode")
    if options and options.value and mode and mode.value != "workspace-write":
        yield Finding(
            "misplaced-setting",
            Severity.INFO,
            f"these options do nothing in the sandbox `{mode.value}`",
            key_of(options),
            help='write `sandbox_mode = "workspace-write"`, or remove them',
        )
    for root in items(config.merged.get("sandbox_workspace_write", "writable_roots")):
        if habit := path_habit(root.value) or _root_habit(root.value, root.span.source.path):
            yield _finding(root.span, root.value, Decision.ALLOW, habit)
    for key, node in members(members(settings.profile.table).get("filesystem")).items():
        if node.value in ("deny", "none") and re.fullmatch(r"/\.[^/]+(?:/\*\*)?", key):
            help = f'put "{key[1:]}" under ":workspace_roots"'
            yield _finding(key_of(node), key, Decision.DENY, Habit("`/` is the disk's root", help))
        for path, leaf in members(node).items():
            if habit := path_habit(path):
                decision = Decision.DENY if leaf.value in ("deny", "none") else Decision.ALLOW
                yield _finding(key_of(leaf), path, decision, habit)


def _whole_servers(config: Config) -> Iterator[Finding]:
    for name, server in members(config.merged.get("mcp_servers")).items():
        mode = server.get("default_tools_approval_mode")
        if mode and mode.value == "approve" and not server.get("enabled_tools"):
            is_shared = config.sources[mode.span.source] is Scope.PROJECT
            yield from [whole_server(name, mode.member_span, "enabled_tools")] * is_shared


def _tools(config: Config) -> Iterator[Finding]:
    for name, server in members(config.merged.get("mcp_servers")).items():
        named = [
            (tool.span, tool.value, decision)
            for key, decision in (("disabled", Decision.DENY), ("enabled", Decision.ALLOW))
            for tool in items(server.get(f"{key}_tools"))
        ]
        for tool, options in members(server.get("tools")).items():
            if mode := options.get("approval_mode"):
                decision = Decision.ASK if mode.value == "prompt" else Decision.ALLOW
                named.append((key_of(options), tool, decision))
        for span, tool, decision in named:
            if habit := mcp_tool_habit(name, tool):
                yield _finding(span, tool, decision, habit)


def _root_habit(path: str, file: str) -> Habit | None:
    if is_windows_path(path):
        return None
    if "*" in path:
        return Habit("`writable_roots` takes no wildcards", "name the folder")
    if file == ".codex/config.toml" and not path.startswith(("/", "~", "..")):
        help = f"write `{posixpath.normpath(f'../{path}')}`, or remove it: the project is writable"
        return Habit("the path starts at .codex/, and not at the project", help)
    return None


def _finding(span: Span, text: str, decision: Decision, habit: Habit) -> Finding:
    message = f"this {decision} does not match what it names: {habit.cause}"
    return Finding(
        "inert-rule", severity_of(decision), message, span, text, "never matches", help=habit.help
    )


def unheard_prompts(
    config: Config, settings: Settings, rules: Sequence[PrefixRule]
) -> Iterator[Finding]:
    asks = [rule.origin for rule in rules if rule.origin.decision is Decision.ASK]
    reviewer, policy = (config.merged.get(key) for key in ("approvals_reviewer", "approval_policy"))
    if settings.approval.rule_prompt is Decision.DENY and policy:
        yield from unheard(
            asks, policy.member_span, REFUSED, 'write "on-request", or "forbidden" in the rules'
        )
    elif reviewer and reviewer.value != "user":
        help = 'write `approvals_reviewer = "user"`, or "forbidden" in the rules'
        yield from unheard(
            asks,
            reviewer.member_span,
            "go to the automatic reviewer, a model, and not to you",
            help,
        )
