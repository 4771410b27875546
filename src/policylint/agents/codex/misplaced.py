"""Files and keys that look like policy, where Codex does not read them."""

from collections.abc import Iterator, Sequence

from policylint.agents.codex import profiles, schema
from policylint.agents.codex.config import Config
from policylint.agents.codex.locations import (
    REQUIREMENTS,
    UNREAD_REQUIREMENTS,
    UNREAD_RULES,
    Layer,
    rule_paths,
)
from policylint.agents.codex.rule_files import RuleFiles, guards_in
from policylint.model.finding import Finding, Related, Remedy, Severity
from policylint.model.rule import Scope
from policylint.model.source import Edit, Span
from policylint.model.suggest import closest
from policylint.syntax.document import Node, did_you_mean
from policylint.syntax.nodes import key_of, members
from policylint.syntax.pasted import lone_return
from policylint.workspace import Workspace

_TOP_KEYS = ("approval_policy", "sandbox_mode", "default_permissions", "web_search")
_SPELLINGS = (*_TOP_KEYS, "approvals_reviewer", "sandbox_workspace_write", "mcp_servers")
_LOCKS = {"approval_policy": "allowed_approval_policies", "sandbox_mode": "allowed_sandbox_modes"}
_TO_RULES = "write `prefix_rule(…)` in .codex/rules/default.rules"
_ELSEWHERE = {
    "sandbox": "write `sandbox_mode = …` above the first table",
    **dict.fromkeys(("approval", "approval_mode", "ask_for_approval"), "write `approval_policy`"),
    **dict.fromkeys(schema.WORKSPACE_WRITE, "put it under `[sandbox_workspace_write]`"),
    **dict.fromkeys(("rules", "execpolicy", "allowed_commands", "denied_commands"), _TO_RULES),
    **dict.fromkeys(("allow", "deny", "permission"), _TO_RULES),
    **dict.fromkeys(
        ("allowed_approval_policies", "allowed_sandbox_modes", "allowed_permission_profiles"),
        f"it is read only from {REQUIREMENTS}",
    ),
}
_SERVER_HABITS = {
    "approval_mode": "default_tools_approval_mode",
    "allowed_tools": "enabled_tools",
    **dict.fromkeys(("exclude_tools", "denied_tools", "blocked_tools"), "disabled_tools"),
}
_RESTRICTING = ("rules", "deny", "denied_commands", "disabled_tools", "enabled_tools")
# Tables in which these keys mean something, or are the user's own names.
_OWN_KEYS = ("profiles", "agents", "tools", "features", "env", "set", "apps", "plugins")


def unread_files(workspace: Workspace, layers: Sequence[Layer]) -> Iterator[Finding]:
    for layer in layers:
        for path, (message, help) in _unread_paths(workspace, layer).items():
            source = workspace.read(path)
            if source and (path.endswith(".toml") or "prefix_rule" in source.text):
                yield _finding(source.first_line, message, help, guards_in(source) > 0)


def commented_out(files: RuleFiles) -> Iterator[Finding]:
    """Only in a comment does a carriage return with no line feed leave the file valid."""
    for source in () if files.faults else files.sources:
        if "\rprefix_rule" in source.text and (ending := lone_return(source)):
            message = f"Codex takes rules for part of a comment: {ending.message}"
            yield _finding(source.first_line, message, ending.help, guards=True)


def _unread_paths(workspace: Workspace, layer: Layer) -> dict[str, tuple[str, str]]:
    """Each with what is wrong, and what to do."""
    linked = "Codex skips a rules file that is a symbolic link", "copy it, or link the whole folder"
    found = dict.fromkeys(rule_paths(workspace, layer, links=True), linked)
    if layer.scope is not Scope.MANAGED:
        message = f"Codex reads only `*.rules` files directly in {layer.folder}/rules/"
        for glob in UNREAD_RULES:
            for path in workspace.find(f"{layer.folder}/{glob}"):
                if not workspace.entries(path):
                    found[path] = message, "move or rename the file"
        found[f"{layer.folder}/{UNREAD_REQUIREMENTS}"] = (
            f"Codex reads requirements only from {REQUIREMENTS}",
            "have an administrator install it there, or move its rules to a `.rules` file",
        )
    return found


def unread_keys(config: Config) -> Iterator[Finding]:
    for document in config.documents:
        in_project = config.sources[document.span.source] is Scope.PROJECT
        for key, node in document.value.items():
            if key in ("profile", "profiles") and in_project:
                message = f"Codex ignores `{key}` in a project's config.toml"
                help = "a profile is the user's file ~/.codex/NAME.config.toml, chosen by --profile"
                yield _finding(key_of(node), message, help, False)
            elif key in _ELSEWHERE:
                message = f"Codex does not read `{key}` here"
                yield _finding(key_of(node), message, _ELSEWHERE[key], _restricts(key, node))
            elif key not in _SPELLINGS and (likely := closest(key, _SPELLINGS, 0.88)):
                yield _mistyped(key, node, likely)
            elif key not in _OWN_KEYS:
                yield from _under_a_table(key, node)
        yield from _mistyped_within(document)
    yield from _overruled(config)
    for key, lock in _LOCKS.items():
        if node := config.requirements.get(key):
            message = f"`{key}` locks nothing: it is a key of config.toml, not of the requirements"
            yield _finding(key_of(node), message, f"list what is permitted in `{lock}`", True)
    if config.distrusted:
        message = "this project is marked untrusted, so Codex reads nothing in its .codex/"
        yield _finding(config.distrusted.member_span, message, None, False)


def _under_a_table(table: str, node: Node) -> Iterator[Finding]:
    """In TOML, a key below a table's header belongs to that table."""
    for key, member in members(node).items():
        if key in _TOP_KEYS and isinstance(member.value, str):
            message = f"this `{key}` belongs to the table `{table}`, where Codex ignores it"
            help = "move it above the first table"
            yield _finding(member.member_span, message, help, _restricts(key, member))
        elif key not in _OWN_KEYS:
            yield from _under_a_table(f"{table}.{key}", member)


def _mistyped_within(document: Node) -> Iterator[Finding]:
    tables = [(document.get("sandbox_workspace_write"), [*schema.WORKSPACE_WRITE])]
    tables += [(each, [*schema.PROFILE]) for each in members(document.get("permissions")).values()]
    for table, known in tables:
        for key, node in members(table).items():
            if key not in known and (likely := closest(key, known, 0.8)):
                yield _mistyped(key, node, likely)
    guarding = ("enabled_tools", "disabled_tools", "default_tools_approval_mode")
    for server in members(document.get("mcp_servers")).values():
        for key, node in members(server).items():
            habit = _SERVER_HABITS.get(closest(key, _SERVER_HABITS, 1) or "")
            if key not in schema.SERVER and (likely := habit or closest(key, guarding, 0.88)):
                yield _mistyped(key, node, likely)
    for profile in members(document.get("permissions")).values():
        for key, node in members(profile.get("filesystem")).items():
            if key.startswith(":") and key not in profiles.SPECIAL_PATHS:
                help = did_you_mean(key, profiles.SPECIAL_PATHS)
                message = f"Codex knows no special path `{key}`, and ignores it"
                yield _finding(key_of(node), message, help, _restricts(key, node))


def _overruled(config: Config) -> Iterator[Finding]:
    """The two ways to set the sandbox do not add up."""
    key, winner = profiles.selector(config) or ("", None)
    if winner is None:
        return
    document = next(each for each in config.documents if each.get(key) is winner)
    if key == "default_permissions":
        losers = ["sandbox_mode", "sandbox_workspace_write"]
    else:
        losers = [] if config.merged.get("default_permissions") else ["permissions"]
    for name in losers:
        if (node := document.get(name)) and node.value:
            message = f"`{name}` has no effect beside `{key}`"
            help = "use either a permission profile or `sandbox_mode`, not both"
            related = Related(winner.member_span, "this sets the sandbox")
            yield _finding(key_of(node), message, help, _restricts(name, node), related=(related,))


def _mistyped(key: str, node: Node, likely: str) -> Finding:
    span = key_of(node)
    remedies = (Remedy(f"Write {likely}", edits=(Edit(span, likely),)),) * (span.text == key)
    message, help = f"Codex does not know `{key}`, and ignores it", f"did you mean `{likely}`?"
    return _finding(span, message, help, _restricts(likely, node), remedies=remedies)


def _restricts(key: str, node: Node) -> bool:
    values = (each.value for each in node.walk() if isinstance(each.value, str))
    return key in _RESTRICTING or any(v in ("read-only", ":read-only", "deny") for v in values)


def _finding(
    span: Span,
    message: str,
    help: str | None,
    guards: bool,
    related: tuple[Related, ...] = (),
    remedies: tuple[Remedy, ...] = (),
) -> Finding:
    return Finding(
        "misplaced-setting",
        Severity.ERROR if guards else Severity.WARNING,
        message,
        span,
        span.text,
        label="not read",
        related=related,
        help=help,
        remedies=remedies,
    )
