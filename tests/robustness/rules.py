"""Writes shell and path rules of any text in each agent's syntax."""

import json

from policylint.syntax.starlark import starlark_string
from policylint.syntax.toml import toml_string
from tests.robustness.formats import FORMATS


def _claude(allow, deny, paths):
    guards = [*(f"Bash({text})" for text in deny), *(f"Read({path})" for path in paths)]
    permissions = {"allow": [f"Bash({text})" for text in allow], "deny": guards}
    return FORMATS["claude"].files(json.dumps({"permissions": permissions}, indent=1))


def _codex(allow, deny, paths):
    calls = (
        f"prefix_rule([{', '.join(map(starlark_string, text.split(' ')))}], decision={decision})\n"
        for decision, texts in (('"allow"', allow), ('"forbidden"', deny))
        for text in texts
    )
    files = FORMATS["codex-rules"].files("".join(calls))
    if paths:
        head = 'default_permissions = "a"\n[permissions.a.filesystem.":workspace_roots"]\n'
        lines = (f'{toml_string(path)} = "deny"\n' for path in paths)
        files |= FORMATS["codex-config"].files(head + "".join(lines))
    return files


def _gemini(allow, deny, paths):
    tables = (
        f'[[rule]]\ntoolName = "run_shell_command"\ncommandPrefix = {toml_string(text)}\n{rest}\n'
        for rest, texts in (
            ('decision = "allow"\npriority = 1', allow),
            ('decision = "deny"\npriority = 2', deny),
        )
        for text in texts
    )
    ignored = {".geminiignore": "\n".join(paths)} if paths else {}
    return FORMATS["gemini-policy"].files("".join(tables)) | ignored


def _opencode(allow, deny, paths):
    bash = {"*": "ask"} | dict.fromkeys(allow, "allow") | dict.fromkeys(deny, "deny")
    permission = {"bash": bash, "read": dict.fromkeys(paths, "deny")}
    return FORMATS["opencode"].files(json.dumps({"permission": permission}, indent=1))


def _vscode(allow, deny, paths):
    settings = {
        "chat.tools.terminal.autoApprove": dict.fromkeys(allow, True) | dict.fromkeys(deny, False),
        "chat.tools.edits.autoApprove": dict.fromkeys(paths, False),
    }
    return FORMATS["vscode"].files(json.dumps(settings, indent=1))


def _cursor(allow, deny, paths):
    def shell(text):
        return f"Shell({text.replace(' ', ':', 1)})"

    guards = [*map(shell, deny), *(f"Read({path})" for path in paths)]
    permissions = {"allow": [*map(shell, allow)], "deny": guards}
    return FORMATS["cursor-cli"].files(json.dumps({"permissions": permissions}, indent=1))


_WRITERS = {
    "claude": _claude,
    "codex": _codex,
    "gemini": _gemini,
    "opencode": _opencode,
    "vscode": _vscode,
    "cursor": _cursor,
}
AGENTS = tuple(_WRITERS)


def files_with(agent, allow=(), deny=(), paths=()):
    """`allow` and `deny` are commands, and `paths` are guarded globs."""
    return _WRITERS[agent](allow, deny, paths)
