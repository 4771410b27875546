"""From the files to the effective policy."""

from collections.abc import Iterator, Sequence

from policylint.agents.claude import builtins, files, operands
from policylint.agents.claude.dialect import ClaudeDialect
from policylint.agents.claude.entries import entries_of
from policylint.agents.claude.modes import mode_of, setting_origin
from policylint.agents.claude.precedence import Precedence
from policylint.agents.claude.rule_text import Written, parse_rule
from policylint.agents.claude.settings import Layer, Settings, read_layers
from policylint.agents.claude.tools import TOOLS
from policylint.model.action import Decision, Places
from policylint.model.pattern import either
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Scope
from policylint.workspace import Workspace


def load(workspace: Workspace) -> Sequence[Policy]:
    layers = read_layers(workspace)
    return [_policy(layers, workspace.places)] if layers else []


def unconfigured(workspace: Workspace) -> Policy:
    return _policy([], workspace.places)


def _policy(layers: list[Layer], places: Places) -> Policy:
    settings = Settings(layers)
    mode = mode_of(settings)
    written = [r for r in _written(settings) if _works(r)]
    entries = entries_of(written, places)
    precedence = Precedence(entries, mode, list(_folders(settings, places)), places)
    return Policy(
        files.AGENT_NAME,
        files.TITLE,
        places,
        ClaudeDialect(precedence.working, mode.prompt, entries.exact_lines),
        tuple(layer.source for layer in layers),
        tuple(precedence.rules()),
        loads=not any(layer.faults and layer.scope is Scope.MANAGED for layer in layers),
        own_files=either(*map(places.absolute, (files.PROJECT, files.LOCAL, files.USER))),
        file_tools=tuple(precedence.file_tools()),
        reads_checked=operands.reads_checked(),
        writes_checked=operands.writes_checked(),
    )


def _works(rule: Written) -> bool:
    if rule.origin.text == "Edit(*)" or rule.specifier == "":
        return False
    if "*" in rule.tool and not rule.is_guard:
        return rule.tool.startswith("mcp__") and "*" not in rule.tool.split("__")[1]
    return rule.tool in TOOLS or (
        rule.specifier is None and ("*" in rule.tool or rule.tool.startswith("mcp__"))
    )


def _written(settings: Settings) -> Iterator[Written]:
    managed_only = settings.managed_switch("allowManagedPermissionRulesOnly")
    for decision in Decision:
        for layer, node in settings.strings("permissions", decision.value):
            if layer.scope is Scope.MANAGED or not managed_only:
                yield parse_rule(node.value, decision, layer.scope, node.span)


def _folders(settings: Settings, places: Places) -> Iterator[tuple[str, Origin]]:
    yield places.root, builtins.WORKING_FOLDER
    for setting in settings.strings("permissions", "additionalDirectories"):
        text = setting.node.value
        yield places.absolute(text), setting_origin(setting, f"additionalDirectories: {text}")
