"""Lowers VS Code's settings to policies. Nothing is ever denied: `false` means ask."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from policylint.agents.entries import any_of_files, fixed
from policylint.agents.vscode import (
    AGENT,
    HOOKS,
    MCP,
    PROJECT_SETTINGS,
    USER_SETTINGS,
    defaults,
    keys,
)
from policylint.agents.vscode.defects import find_defects
from policylint.agents.vscode.dialect import DEFAULT, Terminal, VSCodeDialect
from policylint.agents.vscode.globs import path_pattern, url_pattern
from policylint.agents.vscode.lines import line_rules, open_ended, part_rules, redirection_checks
from policylint.agents.vscode.programs import unmodelled_in, with_programs
from policylint.agents.vscode.settings import AutoApproval, Layer, Settings
from policylint.agents.vscode.terminal import (
    blocked_targets,
    command_rules,
    editing_in_place,
    shell_entries,
)
from policylint.agents.windows_rules import windows_rules, with_windows_rules
from policylint.model.action import Decision, Kind, Places
from policylint.model.glob import Glob
from policylint.model.limits import (
    check_pattern,
    check_variant_count,
)
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    complement,
    concat,
    either,
    union,
)
from policylint.model.policy import Policy, Takeover
from policylint.model.rule import Opaque, Origin, Role, Rule, Scope
from policylint.syntax.wildcard import folder_tree
from policylint.workspace import Workspace

_OUTSIDE = Origin("files outside the project ask", Decision.ASK)
_PROTECTED = Origin("edits of settings, hooks and the home's dot files always ask", Decision.ASK)
_IN_PROJECT = Origin("files in the project", Decision.ALLOW, Role.DEFAULT)
_BROKEN = [Origin("settings with a syntax error", own) for own in (Decision.ALLOW, Decision.ASK)]
_MAPS = {Kind.SHELL: keys.TERMINAL, Kind.WRITE: keys.EDITS, Kind.FETCH: keys.URLS}
_OPEN = f'{{"{keys.LEVEL}": "autoApprove"}}'
_TOOL_NAMES = {Kind.SHELL: ("runInTerminal", "runCommands/runInTerminal"), Kind.FETCH: ("fetch",)}


def load_policies(
    workspace: Workspace, layers: Sequence[Layer], workspaces: Sequence[Layer]
) -> list[Policy]:
    """A workspace file's settings take the place of the folder's."""
    check_variant_count(len(workspaces), workspaces[-1].source.first_line if workspaces else None)
    user = [layer for layer in layers if layer.scope is Scope.USER]
    variants = (
        replace(_policy(workspace, [*user, own]), variant=f"the workspace {own.source.path}")
        for own in workspaces
    )
    return [_policy(workspace, layers), *variants]


def _policy(workspace: Workspace, layers: Sequence[Layer]) -> Policy:
    settings, places = Settings(layers), workspace.places
    overrides = {kind: _override(settings, kind) for kind in Kind}
    targets = blocked_targets(settings, places)
    commands, writing = command_rules(settings, workspace), editing_in_place(targets)
    terminal = Terminal(commands, targets, writing, _doubt(Kind.SHELL, layers))
    tables = {
        Kind.SHELL: shell_entries(terminal.rules, terminal.writing),
        Kind.READ: iter([fixed(Kind.READ, folder_tree(places.root), _IN_PROJECT)]),
        Kind.WRITE: _edit_entries(settings, places),
        Kind.FETCH: _url_entries(settings),
    }
    rules: list[Rule] = []
    for kind, override in overrides.items():
        if doubt := _doubt(kind, layers):
            opaque = Opaque(ANYTHING, doubt)
            rules += (Rule(kind, NOTHING, own.decision, own, opaque=opaque) for own in _BROKEN)
        # A switch that decides everything leaves the rules idle on purpose.
        rules += [fixed(kind, ANYTHING, override)] if override else tables.get(kind, ())
        rules.append(fixed(kind, ANYTHING, DEFAULT))
    shell = overrides[Kind.SHELL]
    own = (PROJECT_SETTINGS, *USER_SETTINGS, *(layer.source.path for layer in layers))
    policy = Policy(
        AGENT.name,
        AGENT.title,
        places,
        VSCodeDialect(None if shell else terminal),
        tuple(layer.source for layer in layers),
        tuple(rules),
        own_files=either(*map(places.absolute, own), any_of_files(places, HOOKS, MCP)),
        file_checks=() if shell else tuple(redirection_checks(settings, places)),
        line_rules=() if shell else tuple(line_rules(commands)),
        part_rules=() if shell else tuple(part_rules(commands)),
        unmodelled=(*unmodelled_in(settings), *(() if shell else open_ended(commands))),
        takeovers=(Takeover(PROJECT_SETTINGS, _OPEN, "in the next chat"),),
    )
    policy = replace(policy, defects=tuple(find_defects(settings, policy)))
    policy = with_programs(policy, settings, workspace)
    globs = ((entry.origin(), entry.key) for entry in settings.entries(keys.EDITS, {}))
    return with_windows_rules(policy, windows_rules(globs))


def _override(settings: Settings, kind: Kind) -> Origin | None:
    """The setting, if any, that decides every action of a kind."""
    if settings.value(keys.LEVEL) in ("autoApprove", "autopilot"):
        return settings.origin(keys.LEVEL, Decision.ALLOW)
    for entry in settings.entries(keys.ELIGIBLE, {}):
        if entry.key in _TOOL_NAMES.get(kind, ()) and entry.approves is False:
            return replace(entry.origin(), role=Role.SETTING)
    if settings.value(keys.GLOBAL) is True:
        return settings.origin(keys.GLOBAL, Decision.ALLOW)
    if kind is Kind.SHELL and settings.value(keys.ENABLED, True) is not True:
        return settings.origin(keys.ENABLED, Decision.ASK)
    return None


def _doubt(kind: Kind, layers: Sequence[Layer]) -> str | None:
    """VS Code uses what it can recover of a broken file, which may be anything."""
    for source in (layer.source for layer in layers if layer.error and kind in _MAPS):
        if source.encoding == "utf-8" and _MAPS[kind] in source.text:
            return f"{source.path} has a syntax error"
    return None


def _checked(entries: Sequence[AutoApproval]) -> Iterator[AutoApproval]:
    for entry in entries:
        check_pattern(entry.key, entry.origin().span, "*?[{")
        yield entry


def _edit_entries(settings: Settings, places: Places) -> Iterator[Rule]:
    root = places.root.rstrip("/") + "/"
    protected = concat(root, union(map(path_pattern, defaults.PROTECTED)))
    yield fixed(Kind.WRITE, complement(concat(root, ANYTHING)), _OUTSIDE)
    yield fixed(Kind.WRITE, either(protected, concat(f"{places.home}/.", ANYTHING)), _PROTECTED)
    for entry in reversed(list(_checked(settings.entries(keys.EDITS, defaults.EDITS)))):
        if entry.approves is None and entry.node:  # here any value counts, by its truth
            entry = entry._replace(approves=entry.node.value not in (None, 0, ""))
        plain = entry.key.strip() if not re.search(r"[?{[]|^[./~]?/", entry.key) else None
        globs = (Glob(Kind.WRITE, plain),) if plain else ()
        pattern = concat(root, path_pattern(entry.key))
        yield Rule(Kind.WRITE, pattern, entry.decision, entry.origin(), globs)
    yield fixed(Kind.WRITE, ANYTHING, _IN_PROJECT)


def _url_entries(settings: Settings) -> Iterator[Rule]:
    for entry in _checked(settings.entries(keys.URLS, defaults.URLS, "approveRequest")):
        if entry.approves is not None:
            text = entry.key if "://" in entry.key else f"https://{entry.key}"
            glob = Glob(Kind.FETCH, text if text.endswith("*") else f"{text.rstrip('/')}/*")
            yield Rule(Kind.FETCH, url_pattern(entry.key), entry.decision, entry.origin(), (glob,))
