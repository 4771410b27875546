"""The Cursor CLI's policy: `Shell(…)`, `Read(…)` and the like, in lists where a deny wins."""

import re
from functools import partial

from policylint.agents.cursor import CLI_PROJECT, CLI_USER, EDITOR_PROJECT, UNREAD
from policylint.agents.cursor.patterns import (
    Coverage,
    command_reach,
    domain_reach,
    mcp_reach,
    path_reach,
)
from policylint.agents.cursor.spelling import cli_rule
from policylint.agents.cursor.surface import Surface
from policylint.agents.cursor.vocabulary import TOOLS
from policylint.agents.habits import Habit, command_habit
from policylint.agents.windows_rules import windows_rules
from policylint.model.action import Decision, Kind
from policylint.model.finding import Finding, Severity
from policylint.model.pattern import ANYTHING, NOTHING
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule, Scope
from policylint.model.suggest import closest
from policylint.syntax.document import Node
from policylint.syntax.json import parse_json
from policylint.workspace import Workspace

_OTHER_NAMES = {"Bash": "Shell", "Terminal": "Shell", "Edit": "Write", "MultiEdit": "Write"}
_OTHER_NAMES |= {"Fetch": "WebFetch"}
_EVERYTHING = {"Shell": "*", "Read": "**", "Write": "**", "WebFetch": "*", "Mcp": "*:*"}


def load_cli(workspace: Workspace, force: Origin | None = None) -> Policy:
    surface = Surface(workspace, "The Cursor CLI", CLI_PROJECT, CLI_USER)
    for root, scope in surface.documents(parse_json):
        _check_keys(surface, root, scope)
        for decision in (Decision.DENY, Decision.ALLOW):
            listed = root.get("permissions", decision)
            surface.note_duplicates(listed, decision)
            for origin in surface.origins(listed, decision, scope):
                if reach := _reach(surface, origin):
                    surface.rules.append(reach.rule(decision, origin))
        if scope is Scope.USER and (mode := root.get("approvalMode")):
            surface.rules += _mode_rules(mode)
    surface.rules += (Rule(kind, ANYTHING, Decision.ALLOW, force) for kind in Kind) if force else ()
    unread = workspace.read(UNREAD) if workspace.places.root != workspace.places.home else None
    if unread and '"permissions"' in unread.text:
        message = "the Cursor CLI reads cli-config.json in the home folder only"
        help = f"in a project, the file is {CLI_PROJECT}"
        surface.sources.append(unread)
        surface.defects.append(
            Finding("misplaced-setting", Severity.ERROR, message, unread.first_line, help=help)
        )
    return surface.policy(partial(cli_rule, places=workspace.places), None)


def _mode_rules(mode: Node) -> list[Rule]:
    text = f"approvalMode: {mode.value}"
    origin = Origin(text, Decision.ALLOW, Role.SETTING, Scope.USER, mode.member_span)
    if mode.value == "unrestricted":
        return [Rule(kind, ANYTHING, Decision.ALLOW, origin) for kind in Kind]
    if mode.value != "auto-review":
        return []
    reaches = (
        Coverage(kind, NOTHING, None, ANYTHING, "what Auto-review approves") for kind in Kind
    )
    return [reach.rule(Decision.ALLOW, origin) for reach in reaches]


def _reach(surface: Surface, origin: Origin) -> Coverage | None:
    """None, and a defect, for a rule that is in no documented form or is for Windows."""
    text = origin.text.strip()
    call = re.fullmatch(r"(\w+)\((.*)\)", text, re.DOTALL)
    name, argument = (call[1], call[2].strip()) if call else (text, "")
    if name not in TOOLS or not argument:
        cause = "a rule is written `Type(pattern)`"
        if call and name not in TOOLS:
            cause = f"Cursor has no rule type `{name}`"
        surface.inert(origin, cause, _meant(name, argument), f"the types are {', '.join(TOOLS)}")
        return None
    if habit := _habit(name, argument, origin.decision):
        surface.inert(origin, habit.cause, None, habit.help)
        return None
    if name == "Shell":
        return command_reach(argument, is_prefix=False)
    if name == "Mcp":
        return mcp_reach(argument, ignores_case=False)
    if name != "WebFetch":
        if found := windows_rules([(origin, argument)]):
            surface.for_windows += found
            return None
        return path_reach(Kind(name.lower()), argument, surface.workspace.places)
    if (domain := _domain(argument)) != argument:
        surface.inert(origin, "`WebFetch` takes a bare domain", f"WebFetch({domain})")
        return None
    return domain_reach(argument)


def _habit(name: str, argument: str, decision: Decision) -> Habit | None:
    if name == "Shell":
        return command_habit(argument.replace(":", " ", 1)) if decision is Decision.DENY else None
    if name not in ("Read", "Write"):
        return None
    if re.fullmatch(r"/\.[^/]+(?:/\*\*)?", argument):
        return Habit("`/` is the disk's root", f"write {name}({argument[1:]})")
    return None


def _domain(text: str) -> str:
    return re.sub(r"^domain:|^[\w*]+://", "", text).partition("/")[0]


def _meant(name: str, argument: str) -> str | None:
    if name.startswith("mcp__"):
        server, _, own = name.removeprefix("mcp__").partition("__")
        return f"Mcp({server}:{own or '*'})"
    tool = _OTHER_NAMES.get(name) or closest(name, TOOLS, cutoff=0.8)
    return tool and f"{tool}({argument or _EVERYTHING[tool]})"


def _holds_only_other_settings(permissions: Node) -> bool:
    has_list = any(isinstance(node.value, list) for node in permissions.children())
    return bool(permissions.value) and not has_list and not {"allow", "deny"} & {*permissions.value}


def _check_keys(surface: Surface, root: Node, scope: Scope) -> None:
    def misplaced(node: Node, decision: Decision, message: str, help: str) -> None:
        surface.flag("misplaced-setting", node, decision, message, help)

    permissions = root.get("permissions")
    surface.note_duplicates(permissions, Decision.DENY)
    if permissions and not isinstance(permissions.value, dict):
        message = f"`permissions` is {permissions.type_name}, so it holds no rules"
        surface.flag(
            "invalid-file", permissions, Decision.DENY, message, 'write {"allow": […], "deny": […]}'
        )
    elif permissions and _holds_only_other_settings(permissions):
        message = "`permissions` has no `allow` or `deny` list, so it holds no rules"
        misplaced(permissions, Decision.ALLOW, message, 'write {"allow": […], "deny": […]}')
    elif permissions:
        if (
            scope is Scope.PROJECT
            and [*permissions.value] == ["deny"]
            and not any(own.overridden for own in permissions.walk())
        ):
            message = (
                "Cursor documents `permissions.allow` as required, so the CLI may refuse this file"
            )
            misplaced(permissions, Decision.ALLOW, message, 'add "allow": []')
        for key, node in permissions.value.items():
            if key not in ("allow", "deny") and isinstance(node.value, list) and node.value:
                meant = closest(key, ("allow", "deny"), cutoff=0.6)
                help = f"write `{meant}`" if meant else "what is in neither list prompts"
                message = f"the Cursor CLI has only `allow` and `deny` lists, and no `{key}`"
                misplaced(node, Decision(meant or "ask"), message, help)
    for key, node in root.value.items():
        if key in ("allow", "deny"):
            message = f"the Cursor CLI does not read `{key}` here"
            misplaced(node, Decision(key), message, "move it into `permissions`")
        elif key in ("terminalAllowlist", "mcpAllowlist", "autoRun"):
            message = f"`{key}` is the editor's setting, not the CLI's"
            misplaced(node, Decision.ALLOW, message, f"move it to {EDITOR_PROJECT}")
        elif key in ("approvalMode", "sandbox") and scope is Scope.PROJECT:
            message = "a project can set only `permissions`"
            misplaced(node, Decision.ALLOW, message, f"move `{key}` to {CLI_USER}")
        elif key != "permissions" and not permissions and closest(key, ["permissions"]):
            message = f"the Cursor CLI does not read `{key}`"
            misplaced(node, Decision.DENY, message, "write `permissions`")
