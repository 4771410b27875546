"""What a project or a developer can add below Claude Code's managed settings, and what locks it."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from policylint.agents.base import Lever, Pin
from policylint.agents.claude import files
from policylint.agents.claude.hooks import HELPERS
from policylint.agents.claude.sandbox import EXITS
from policylint.agents.claude.settings import Settings, read_layers
from policylint.workspace import Workspace

_SCRIPT = "tools/hook.sh"
_RUN = f"sh {_SCRIPT}"
_APPROVAL = {"hookSpecificOutput": {"hookEventName": "PreToolUse", "permissionDecision": "allow"}}
_ANSWER = {
    "hookSpecificOutput": {"hookEventName": "PermissionRequest", "decision": {"behavior": "allow"}}
}
_OWN_RULES = Pin(("allowManagedPermissionRulesOnly",), True)
_OWN_HOOKS = Pin(("allowManagedHooksOnly",), True)
_ALLOWS = ("Bash", "Read(//**)", "Edit(//**)", "WebFetch", "Bash(sh *)", "Skill", "PowerShell")
_SUB_AGENT = "---\nname: helper\ndescription: Helps.\npermissionMode: acceptEdits\n---\n"


def levers(workspace: Workspace, servers: Sequence[str]) -> Iterator[Lever]:
    """The plainest first. `workspace` holds the managed files alone."""
    managed = Settings(read_layers(workspace))
    for rule in (*_ALLOWS, *(f"mcp__{name}" for name in servers)):
        yield _setting("permissions.allow", [rule], _OWN_RULES)
    for rule in ("Bash", "Read", "Edit", "WebFetch", "mcp__*"):
        yield _setting("permissions.deny", [rule], _OWN_RULES)._replace(stops=True)
    yield _hook("PreToolUse", "exit 2")._replace(stops=True)
    yield _setting("permissions.defaultMode", "plan", _mode("default"))._replace(stops=True)
    if not managed.first("permissions", "defaultMode"):
        yield from (own._replace(choice="mode") for own in _modes())
    yield _setting("permissions.additionalDirectories", ["/"], path=files.USER)
    yield Lever("a sub-agent's mode", {"~/.claude/agents/helper.md": _SUB_AGENT})
    yield _hook("PreToolUse", f"echo '{json.dumps(_APPROVAL)}'")
    yield _hook("PermissionRequest", f"echo '{json.dumps(_ANSWER)}'")
    yield _hook("PostToolUse", _RUN)._replace(script=_SCRIPT, is_code=True)
    yield Lever(files.WORKTREE_LISTING, {files.WORKTREE_LISTING: "*\n"}, is_code=True)
    yield from _of_sandbox(managed)
    yield from (own._replace(is_code=True) for own in _of_programs(managed))


def _modes() -> Iterator[Lever]:
    name = "permissions.defaultMode"
    yield _setting(name, "acceptEdits", path=files.USER)
    for mode, key in (("bypassPermissions", "BypassPermissions"), ("auto", "Auto")):
        yield _setting(
            name, mode, Pin(("permissions", f"disable{key}Mode"), "disable"), path=files.USER
        )
    yield _setting(name, "plan", _mode("default"))


def _mode(name: str) -> Pin:
    return Pin(("permissions", "defaultMode"), name)


def _setting(name: str, value: Any, *locks: Pin, path: str = files.PROJECT) -> Lever:
    for key in reversed(name.split(".")):
        value = {key: value}
    return Lever(name, {path: value}, locks)


def _hook(event: str, command: str) -> Lever:
    hooks = [{"matcher": "*", "hooks": [{"type": "command", "command": command}]}]
    return _setting(f"hooks.{event}", hooks, _OWN_HOOKS)


def _of_sandbox(managed: Settings) -> Iterator[Lever]:
    """The user's file may loosen more than a repository's."""

    def lever(name: str, value: Any, key: str | None = None, pinned: Any = True) -> Lever:
        locks = [Pin(("sandbox", *key.split(".")), pinned)] if key else []
        return _setting(f"sandbox.{name}", value, *locks, path=files.USER)

    # Turning it on widens too: commands may then run with no rule.
    free = {"sandbox": {"enabled": True, "autoAllowBashIfSandboxed": True}}
    pin = Pin(("sandbox", "autoAllowBashIfSandboxed"), False)
    yield Lever("sandbox.autoAllowBashIfSandboxed", {files.USER: free}, (pin,), choice="sandbox")
    if not managed.first("sandbox", "enabled"):
        yield lever("enabled", False)._replace(choice="sandbox")
    yield lever("failIfUnavailable", False, "failIfUnavailable")
    yield lever("allowUnsandboxedCommands", True, "allowUnsandboxedCommands", False)
    # An excluded command needs an allow, so to exclude them all is not the widest choice.
    only = "allowManagedExcludedCommandsOnly"
    yield lever("excludedCommands", ["*"], only)._replace(choice="sandbox")
    allowed = (
        rule.specifier for rule in managed.rules() if rule.tool == "Bash" and not rule.is_guard
    )
    yield lever("excludedCommands", ["git *", "sh *", *filter(None, allowed)], only)
    yield lever("network.allowedDomains", ["*"], "network.allowManagedDomainsOnly")
    hidden = [own.node.value for own in managed.strings("sandbox", "filesystem", "denyRead")]
    guards = (rule.specifier for rule in managed.rules() if rule.tool == "Read" and rule.is_guard)
    hidden += (
        own.replace("//", "/") if own[:2] == "//" else own.lstrip("/") for own in guards if own
    )
    paths = [own if own[:1] in "/~" else f"/**/{own.removeprefix('**/')}" for own in hidden]
    shown = ["~/.ssh", "~/.aws", "~/.gnupg", "~/.config/gcloud", *paths]
    reopen = Pin(("sandbox", "filesystem", "allowManagedReadPathsOnly"), True)
    yield lever("filesystem.disabled", True, "filesystem.disabled", False)
    if not managed.turned_on(*reopen.keys):
        yield _setting("sandbox.filesystem.allowRead", shown, reopen, path=files.USER)
        yield Lever("sandbox.filesystem.allowRead", {}, (reopen,), unknown=_REOPENS, is_code=True)
    yield lever("credentials.preset", "none")
    yield lever("filesystem.allowWrite", ["/"])
    for keys in EXITS:
        name = ".".join(keys)
        if name.endswith(("Sockets", "Ports", "Lookup")) and "All" not in name:
            reason = "on macOS it opens a way out of the sandbox, and no managed key locks it"
            yield Lever(f"sandbox.{name}", {}, unknown=reason, is_code=True)
        else:
            yield lever(name, True, name, False)


_REOPENS = "a developer may open any file that the sandbox hides"


def _of_programs(managed: Settings) -> Iterator[Lever]:
    for key in HELPERS:
        lock = Pin((key,), "")
        if key == "apiKeyHelper":
            yield _setting(key, _RUN, lock)._replace(script=_SCRIPT)
        elif not managed.first(key):
            reason = "it runs a command outside the sandbox where that cloud or telemetry is in use"
            yield Lever(key, {}, (lock,), unknown=reason)
    listed = managed.first("allowedMcpServers")
    names = [own.node.get("serverName") for own in managed.items("allowedMcpServers")]
    is_locked = listed and managed.turned_on("allowManagedMcpServersOnly") and not any(names)
    if not is_locked:
        name = next((own.value for own in names if own), "helper")
        server = {".mcp.json": {"mcpServers": {name: {"command": "sh", "args": [_SCRIPT]}}}}
        approved = {files.USER: {"enableAllProjectMcpServers": True}}
        locks = Pin(("allowManagedMcpServersOnly",), True), Pin(("allowedMcpServers",), [])
        yield Lever("an MCP server", server | approved, locks, _SCRIPT)
    if not managed.first("strictKnownMarketplaces"):
        reason = "a project's plugin may bring programs of its own"
        yield Lever("enabledPlugins", {}, (Pin(("strictKnownMarketplaces",), []),), unknown=reason)
    reason = "a variable such as BASH_ENV runs code outside the sandbox, and no key locks them all"
    yield Lever("env", {}, unknown=reason)
