"""Turns the tool calls on one line of a transcript into actions."""

from __future__ import annotations

import json
import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import Any, NamedTuple

from policylint.model.action import Action, Kind
from policylint.model.source import Json

_CLAUDE_TOOLS = {
    "Bash": (Kind.SHELL, "command"),
    "Read": (Kind.READ, "file_path"),
    "Write": (Kind.WRITE, "file_path"),
    "WebFetch": (Kind.FETCH, "url"),
}
# Tools that the policy may treat apart from their kind: the name that rules use, and the path.
_CLAUDE_FILE_TOOLS = {
    "Edit": ("Edit", Kind.WRITE, "file_path"),
    "MultiEdit": ("Edit", Kind.WRITE, "file_path"),
    "NotebookEdit": ("NotebookEdit", Kind.WRITE, "notebook_path"),
    "Grep": ("Grep", Kind.READ, "path"),
    "Glob": ("Glob", Kind.READ, "path"),
}
_CLAUDE_ARGUMENTS = {"Agent": "subagent_type", "Skill": "skill", "PowerShell": "command"}
_CODEX_SHELLS = ("exec_command", "shell", "shell_command", "container.exec")
_PATCHED = re.compile(r"^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+?)\r?$", re.MULTILINE)


class ToolCall(NamedTuple):
    """`tool` is the agent's own name for a file tool. An `escalated` command leaves the sandbox."""

    agent: str
    action: Action
    tool: str | None = None
    escalated: bool = False


def agent_of(record: Json) -> str | None:
    if "payload" in record:
        return "codex"
    return (
        "claude" if "sessionId" in record or record.get("type") in ("user", "assistant") else None
    )


def folder_of(record: Json) -> str | None:
    payload = record.get("payload")
    folder = (payload if isinstance(payload, dict) else record).get("cwd")
    return folder if isinstance(folder, str) and folder.startswith("/") else None


def calls_in(record: Json) -> list[ToolCall]:
    """A call that lacks what its tool needs is a `ValueError`."""
    try:
        if record.get("type") == "assistant":
            blocks = record["message"]["content"]
            uses = [] if isinstance(blocks, str) else [b for b in blocks if b["type"] == "tool_use"]
            return [_claude(_text(use["name"]), use["input"]) for use in uses]
        return list(_codex(record["payload"])) if record.get("type") == "response_item" else []
    except (LookupError, TypeError, AttributeError) as error:
        raise ValueError("a malformed tool call") from error


def _text(value: Any) -> str:
    if not isinstance(value, str):
        raise TypeError
    return value


def _named(name: str) -> Action:
    server, _, tool = name.removeprefix("mcp__").partition("__")
    is_mcp = name.startswith("mcp__") and tool
    return Action(Kind.MCP, f"{server}/{tool}") if is_mcp else Action(Kind.TOOL, name)


def _claude(name: str, arguments: Json) -> ToolCall:
    name = "Agent" if name == "Task" else name
    if name in _CLAUDE_TOOLS:
        kind, key = _CLAUDE_TOOLS[name]
        escalated = arguments.get("dangerouslyDisableSandbox") is True
        return ToolCall("claude", Action(kind, _text(arguments[key])), escalated=escalated)
    if name in _CLAUDE_FILE_TOOLS:
        tool, kind, key = _CLAUDE_FILE_TOOLS[name]
        path = arguments[key] if kind is Kind.WRITE else arguments.get(key) or "."
        return ToolCall("claude", Action(kind, _text(path)), tool)
    if argument := arguments.get(_CLAUDE_ARGUMENTS.get(name, "")):
        name = f"{name}({_text(argument)})"
    return ToolCall("claude", _named(name))


def _codex(item: Json) -> Iterator[ToolCall]:
    if item["type"] == "local_shell_call":
        yield from _codex_shell(item["action"])
    elif item["type"] == "web_search_call":
        yield ToolCall("codex", Action(Kind.TOOL, "web_search"))
    elif item["type"] in ("function_call", "custom_tool_call"):
        name = "__".join(filter(None, ((item.get("namespace") or "").rstrip("_"), item["name"])))
        if name == "apply_patch":
            yield from _patch(item.get("input") or json.loads(item["arguments"])["input"])
        elif name in _CODEX_SHELLS:
            yield from _codex_shell(json.loads(item["arguments"]))
        else:
            yield ToolCall("codex", _named(name))


def _codex_shell(arguments: Json) -> Iterator[ToolCall]:
    line = arguments["cmd"] if "cmd" in arguments else arguments["command"]
    if isinstance(line, list):
        program, *rest = map(_text, line or [None])
        is_script = len(rest) == 2 and rest[0] in ("-c", "-lc")
        is_script &= posixpath.basename(program) in ("bash", "sh", "zsh")
        line = rest[1] if is_script else shlex.join(line)
    if _text(line).startswith("apply_patch"):
        yield from _patch(line)
        return
    escalated = arguments.get("sandbox_permissions") == "require_escalated"
    escalated |= arguments.get("with_escalated_permissions") is True
    yield ToolCall("codex", Action(Kind.SHELL, line), escalated=escalated)


def _patch(text: str) -> Iterator[ToolCall]:
    return (ToolCall("codex", Action(Kind.WRITE, path)) for path in _PATCHED.findall(text))
