"""The values for which Codex refuses to start. It ignores keys that it does not know.

A shape is a type, a set of the strings allowed, a list of its items' shape, a table of shapes
(`*` for any other key), or a tuple of alternatives.
"""

from collections.abc import Iterator
from typing import Any

from policylint.agents.codex.config import Config
from policylint.model.errors import ParseError
from policylint.syntax.document import Node, did_you_mean
from policylint.syntax.nodes import items, key_of, members


def _each(keys: tuple[str, ...], shape: Any) -> dict[str, Any]:
    return dict.fromkeys(keys, shape)


SANDBOX_MODES = {"read-only", "workspace-write", "danger-full-access"}
_GRANULAR_NEEDS = ("sandbox_approval", "rules", "mcp_elicitations")
_APPROVAL = (
    {"untrusted", "on-request", "on-failure", "never"},
    {"granular": _each((*_GRANULAR_NEEDS, "skill_approval", "request_permissions"), bool)},
)
_TOOL_APPROVAL = {"auto", "prompt", "writes", "approve"}
_ACCESS = {"read", "write", "deny", "none"}
_DOMAINS = {"*": {"allow", "deny"}}
_FILESYSTEM = {"glob_scan_max_depth": int, "*": (_ACCESS, {"*": _ACCESS})}

PROFILE = {
    "description": str,
    "extends": str,
    "workspace_roots": {"*": bool},
    "filesystem": _FILESYSTEM,
    "network": {"enabled": bool, "domains": _DOMAINS},
}
WORKSPACE_WRITE = {
    "writable_roots": [str],
    **_each(("network_access", "exclude_slash_tmp", "exclude_tmpdir_env_var"), bool),
}
SERVER = {
    **_each(("command", "url", "cwd", "bearer_token_env_var"), str),
    **_each(("args", "enabled_tools", "disabled_tools"), [str]),
    **_each(("env", "http_headers", "env_http_headers"), {"*": str}),
    **_each(("enabled", "required"), bool),
    **_each(("startup_timeout_sec", "tool_timeout_sec"), (int, float)),
    "startup_timeout_ms": int,
    "env_vars": list,
    "default_tools_approval_mode": _TOOL_APPROVAL,
    "tools": {"*": {"approval_mode": _TOOL_APPROVAL}},
}
_STDIO_ONLY = ("args", "env", "env_vars", "cwd", "bearer_token")
_HTTP_ONLY = ("url", "bearer_token_env_var", "bearer_token", "http_headers", "env_http_headers")
_HOOK_EVENTS = ("PreToolUse", "PermissionRequest", "PostToolUse", "SessionStart", "Stop")
_CONFIG = {
    "approval_policy": _APPROVAL,
    "approvals_reviewer": {"user", "auto_review", "guardian_subagent"},
    "sandbox_mode": SANDBOX_MODES,
    "sandbox_workspace_write": WORKSPACE_WRITE,
    "default_permissions": str,
    "permissions": {"*": PROFILE},
    "mcp_servers": {"*": SERVER},
    "web_search": {"disabled", "cached", "indexed", "live"},
    "features": {
        "network_proxy": (bool, {"enabled": bool, "domains": _DOMAINS}),
        "multi_agent": bool,
        "*": (bool, dict),
    },
    "hooks": _each(_HOOK_EVENTS, [{"matcher": str, "hooks": [dict]}]),
    "projects": {"*": {"trust_level": {"trusted", "untrusted"}}},
    "profiles": {"*": {"approval_policy": _APPROVAL, "sandbox_mode": SANDBOX_MODES}},
    "shell_environment_policy": {
        "inherit": {"core", "all", "none"},
        "ignore_default_excludes": bool,
        "set": {"*": str},
        **_each(("exclude", "include_only"), [str]),
    },
    # What follows is no policy, but a slip in it takes the policy down too.
    "model_reasoning_summary": {"auto", "concise", "detailed", "none"},
    "model_verbosity": {"low", "medium", "high"},
    "personality": {"none", "friendly", "pragmatic"},
    "file_opener": {"vscode", "vscode-insiders", "windsurf", "cursor", "none"},
    "forced_login_method": {"chatgpt", "api"},
    "cli_auth_credentials_store": {"file", "keyring", "auto", "ephemeral"},
    "mcp_oauth_credentials_store": {"file", "keyring", "auto", "disabled"},
    "tui": {"notifications": (bool, list), "status_line": list, "theme": str},
    "history": {"persistence": {"save-all", "none"}},
    "windows": {"sandbox": {"elevated", "unelevated", "mxc"}},
    "agents": {"max_threads": int, "max_depth": int, "enabled": bool},
    "skills": {"config": list},
    **_each(("tools", "notice", "feedback", "apps", "plugins", "memories", "auto_review"), dict),
    **_each(("model", "model_reasoning_effort", "review_model", "service_tier"), str),
    **_each(("instructions", "developer_instructions", "model_instructions_file"), str),
    **_each(("model_context_window", "model_auto_compact_token_limit"), int),
    **_each(("project_doc_max_bytes", "tool_output_token_limit"), int),
    **_each(("project_doc_fallback_filenames", "project_root_markers"), [str]),
    **_each(("plan_mode_reasoning_effort", "compact_prompt", "log_dir"), str),
    **_each(("allow_login_shell", "hide_agent_reasoning", "show_raw_agent_reasoning"), bool),
}
_REQUIRED_RULE = {
    "pattern": [{"token": str, "any_of": [str]}],
    "decision": {"prompt", "forbidden"},
    "justification": str,
}
_REQUIREMENTS = {
    "allowed_approval_policies": [_APPROVAL],
    "allowed_sandbox_modes": [SANDBOX_MODES | {"external-sandbox"}],
    "allowed_permission_profiles": {"*": bool},
    "default_permissions": str,
    "permissions": {"filesystem": {"deny_read": [str]}, "*": PROFILE},
    "rules": {"prefix_rules": [_REQUIRED_RULE]},
    "mcp_servers": dict,
}
_TYPE_NAMES = {dict: "a table", list: "a list", str: "a string", bool: "true or false"}


def schema_faults(config: Config) -> Iterator[ParseError]:
    """Codex judges the merged layers, so a value that another layer replaces does no harm."""
    yield from _faults(config.merged, _CONFIG, "")
    yield from _faults(config.requirements, _REQUIREMENTS, "")
    if legacy := config.merged.get("profile"):
        help = "move the profile to ~/.codex/NAME.config.toml, and start Codex with --profile NAME"
        yield ParseError("`profile` is no longer supported", legacy.member_span, help)
    if approval := config.merged.get("approval_policy"):
        yield from _approval_faults(approval)
    for name, server in members(config.merged.get("mcp_servers")).items():
        yield from _transport_faults(name, server)
    groups = (g for event in _HOOK_EVENTS for g in items(config.merged.get("hooks", event)))
    for hook in (hook for group in groups for hook in items(group.get("hooks"))):
        if not hook.get("type"):
            yield hook.error("a hook needs a `type`", 'add `type = "command"`')
    yield from _requirement_faults(config)


def _requirement_faults(config: Config) -> Iterator[ParseError]:
    rules = config.requirements.get("rules", "prefix_rules")
    for listed in (rules, config.requirements.get("allowed_approval_policies")):
        if listed and listed.value == []:
            yield listed.error("this list cannot be empty")
    for rule in items(rules):
        pattern = items(rule.get("pattern"))
        one_each = all(len(members(word).keys() & {"token", "any_of"}) == 1 for word in pattern)
        hollow = any((options := word.get("any_of")) and not options.value for word in pattern)
        if hollow or not (pattern and one_each and rule.get("decision")):
            yield rule.error("a rule needs a `decision`, and a `pattern` of `token` or `any_of`")


def _faults(node: Node, shape: Any, name: str) -> Iterator[ParseError]:
    options = shape if isinstance(shape, tuple) else (shape,)
    shape = next((option for option in options if _type_of(option) is type(node.value)), None)
    if shape is None:
        wanted = _TYPE_NAMES.get(_type_of(options[0]), "a number")
        found = _TYPE_NAMES.get(type(node.value), "a number")
        help = did_you_mean("", sorted(options[0])) if isinstance(options[0], set) else None
        yield node.error(f"`{name}` must be {wanted}, not {found}", help)
    elif isinstance(shape, set) and node.value not in shape:
        help = did_you_mean(node.value, sorted(shape - {"untrusted", "on-failure"} or shape))
        yield node.error(f"`{name}` cannot be {node.value!r}", help)
    elif isinstance(shape, list):
        for item in node.value:
            yield from _faults(item, shape[0], f"{name}[…]")
    elif isinstance(shape, dict):
        for key, member in node.value.items():
            if inner := shape.get(key, shape.get("*")):
                yield from _faults(member, inner, f"{name}.{key}" if name else key)


def _type_of(shape: Any) -> type:
    return shape if isinstance(shape, type) else str if isinstance(shape, set) else type(shape)


def _approval_faults(approval: Node) -> Iterator[ParseError]:
    if approval.value == "untrusted":
        help = 'remove it, or write "on-request"'
        yield approval.error('`approval_policy = "untrusted"` is no longer supported', help)
    elif isinstance(approval.value, dict):
        missing = [key for key in _GRANULAR_NEEDS if not approval.get("granular", key)]
        if set(approval.value) != {"granular"}:
            yield approval.error("a table for `approval_policy` must hold `granular` alone")
        elif missing:
            yield approval.error(f"`approval_policy.granular` needs {', '.join(missing)}")


def _transport_faults(name: str, server: Node) -> Iterator[ParseError]:
    given = members(server)
    kind = next((key for key in ("command", "url") if key in given), None)
    if kind is None and isinstance(server.value, dict):
        help = "give one here: only those whose own config.toml defines this server can start Codex"
        message = f"the MCP server {name!r} has neither `command` nor `url`"
        yield ParseError(message, key_of(server), help)
    for key in {"command": _HTTP_ONLY, "url": _STDIO_ONLY, None: ()}[kind]:
        if key in given:
            message = f"an MCP server with a `{kind}` cannot have `{key}`"
            yield ParseError(message, key_of(given[key]), "remove it")
