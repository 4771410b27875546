"""The Cursor editor's policy: two allowlists, and no way to deny."""

import re

from policylint.agents.cursor import CLI_PROJECT, EDITOR_PROJECT, EDITOR_USER
from policylint.agents.cursor.patterns import Coverage, command_reach, mcp_reach
from policylint.agents.cursor.spelling import editor_rule
from policylint.agents.cursor.surface import UNDOCUMENTED, Surface, parse_jsonc
from policylint.model.action import Decision, Kind
from policylint.model.pattern import ANYTHING, NOTHING
from policylint.model.policy import Policy
from policylint.model.rule import Opaque, Origin, Role, Rule
from policylint.model.suggest import closest
from policylint.syntax.document import Node
from policylint.workspace import Workspace

LISTS = {Kind.SHELL: "terminalAllowlist", Kind.MCP: "mcpAllowlist"}

_REVIEWED = Opaque(ANYTHING, "a model reads `autoRun`, and decides at run time")
_IN_APP = Opaque(ANYTHING, "with no such list in permissions.json, Cursor's own settings decide")


def load_editor(workspace: Workspace) -> Policy:
    surface = Surface(workspace, "Cursor", EDITOR_PROJECT, EDITOR_USER)
    unset = {*LISTS, Kind.FETCH}
    reviews: list[Origin] = []
    for root, scope in surface.documents(parse_jsonc):
        _check_keys(surface, root)
        for kind, key in LISTS.items():
            listed = root.get(key)
            unset -= {kind} if listed and isinstance(listed.value, list) else set()
            surface.note_duplicates(listed, Decision.ALLOW)
            for origin in surface.origins(listed, Decision.ALLOW, scope):
                if reach := _reach(surface, kind, origin):
                    surface.rules.append(reach.rule(Decision.ALLOW, origin))
        if (prose := root.get("autoRun")) and prose.value:
            reviews.append(Origin("autoRun", Decision.ALLOW, Role.SETTING, scope, prose.key_span))
    for kind in (*LISTS, Kind.FETCH):
        if reviews:
            surface.rules.append(Rule(kind, NOTHING, Decision.ALLOW, reviews[-1], opaque=_REVIEWED))
        elif kind in unset:
            surface.rules.append(Rule(kind, NOTHING, Decision.ALLOW, UNDOCUMENTED, opaque=_IN_APP))
    return surface.policy(editor_rule, "editor")


def _reach(surface: Surface, kind: Kind, origin: Origin) -> Coverage | None:
    text = origin.text.strip()
    if call := re.fullmatch(r"(?:Shell|Bash|Mcp)\((.+)\)", text):
        meant = call[1].removesuffix(":*") if kind is Kind.SHELL else call[1]
        surface.inert(origin, "the editor's lists take no `Type(…)` around a pattern", meant)
        return None
    if kind is Kind.SHELL:
        return command_reach(text, is_prefix=True)
    if ":" not in text:
        server, _, tool = re.sub(r"__", "/", text.removeprefix("mcp__"), count=1).partition("/")
        surface.inert(origin, "Cursor ignores an MCP entry with no `:`", f"{server}:{tool or '*'}")
        return None
    return mcp_reach(text, ignores_case=True)


def _check_keys(surface: Surface, root: Node) -> None:
    for key, node in root.value.items():
        if key in (*LISTS.values(), "autoRun") or not node.children():
            continue
        message = f"the Cursor editor ignores `{key}`"
        if key in ("permissions", "allow", "deny") or re.search(r"(?i)deny|block", key):
            guards = key != "allow" and (key != "permissions" or node.get("deny"))
            decision = Decision.DENY if guards else Decision.ALLOW
            help = f"it has only allowlists; the CLI's `permissions` belong in {CLI_PROJECT}"
            surface.flag("misplaced-setting", node, decision, message, help)
        elif meant := closest(key, (*LISTS.values(), "autoRun")):
            surface.flag("misplaced-setting", node, Decision.ALLOW, message, f"write `{meant}`")
