"""Findings for keys that Claude Code does not read where they stand."""

from collections.abc import Iterator

from policylint.agents.claude import known_keys, modes
from policylint.agents.claude.defects.idle_locks import idle_locks
from policylint.agents.claude.defects.lost_files import counted
from policylint.agents.claude.defects.reporting import unheeded
from policylint.agents.claude.rule_text import Written, parse_rule
from policylint.agents.claude.settings import Layer, Setting, Settings
from policylint.agents.claude.skills import Skill
from policylint.model.action import Decision
from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Related, Remedy, Severity
from policylint.model.policy import Policy
from policylint.model.rule import Scope
from policylint.model.source import Edit
from policylint.model.suggest import closest
from policylint.syntax.document import Node
from policylint.syntax.json_edit import Addition, edit_json
from policylint.syntax.pasted import lone_return

Path = tuple[str, ...]

_CHECK = "misplaced-setting"
_FRONT_MATTER = (
    "put them between a `---` on the very first line and the next `---`, even in a value"
)
_OTHER_NAMES = {
    "allow": "allowed allowedtools allowlist allowedcommands whitelist autoapprove",
    "ask": "confirm prompt",
    "deny": "denied deniedtools disallow disallowed disallowedtools denylist block blocked"
    " blockedcommands blacklist ignorepatterns",
    "defaultMode": "permissionmode",
    "additionalDirectories": "additionaldirs",
}
_SANDBOX_NAMES = {
    "enabled": "sandbox.enable sandbox.active",
    "excludedCommands": "excludecommands unsandboxedcommands",
    "filesystem.allowWrite": "writablepaths writableroots allowedwritepaths allowedpaths",
    "filesystem.denyRead": "deniedpaths denypaths blockedpaths deniedreadpaths filesystem.deny",
    "filesystem.denyWrite": "readonlypaths readonly deniedwritepaths",
    "network.allowedDomains": "allowedhosts allowhosts allowdomains network.allow",
    "network.deniedDomains": "deniedhosts blockeddomains blockedhosts denydomains network.deny",
}
_MEANT_AS_MODE = ("bypassPermissions", "dangerouslySkipPermissions", "acceptEdits")
_SECTIONS = {
    ("permissions",): known_keys.PERMISSIONS,
    ("sandbox",): known_keys.SANDBOX,
    ("sandbox", "filesystem"): known_keys.FILESYSTEM,
    ("sandbox", "network"): known_keys.NETWORK,
}
_MANAGED_ONLY = ("allowManagedPermissionRulesOnly", "allowManagedHooksOnly")
_TOP_LEVEL = ("permissions", "sandbox", "hooks", *_MANAGED_ONLY)
_GUARDING = ("deny", "ask", "denyRead", "denyWrite", "deniedDomains", "sandbox", "enabled")


def misplaced_settings(settings: Settings, policy: Policy) -> Iterator[Finding]:
    yield from idle_locks(settings)
    for layer in settings.layers:
        yield from _stray_keys(layer, policy)
        yield from _repeated_keys(layer, policy)
        yield from _wrong_scope(layer)
        lock = settings.managed_switch("allowManagedPermissionRulesOnly")
        if lock and layer.scope is not Scope.MANAGED:
            yield from _locked_out(layer, lock, policy)


def unread_keys(skill: Skill) -> Iterator[Finding]:
    if stray := skill.stray:
        ending = lone_return(skill.source)
        yield Finding(
            _CHECK,
            Severity.ERROR if stray.text.lower().startswith("dis") else Severity.WARNING,
            "Claude Code takes these rules for prose: they are not in the front matter",
            stray,
            label="not read",
            help=ending.help if ending else _FRONT_MATTER,
        )
    for span in skill.misspelt:
        is_guard = span.text.lower().startswith("dis")
        key = "disallowed-tools" if is_guard else "allowed-tools"
        yield Finding(
            _CHECK,
            Severity.ERROR if is_guard else Severity.WARNING,
            f'Claude Code does not read "{span.text}" in a skill or command',
            span,
            label="not read",
            help=f'did you mean "{key}"?',
            remedies=(Remedy(f'Rename it to "{key}"', edits=(Edit(span, key),)),),
        )


def _stray_keys(layer: Layer, policy: Policy) -> Iterator[Finding]:
    for section in ((), *_SECTIONS):
        holder = layer.get(*section)
        for key, node in holder.value.items() if holder and isinstance(holder.value, dict) else ():
            known = (
                _SECTIONS[section].known if section else (*known_keys.SETTINGS.known, *_TOP_LEVEL)
            )
            is_known = key in known or key in known_keys.UNDERSTOOD.get(section, ())
            if (
                not is_known
                and (node.value or (node.value is False and section[:1] == ("sandbox",)))
                and (place := proper_place(section, key))
            ):
                yield _stray(layer, node, key, place, policy)


def proper_place(section: Path, key: str) -> Path | None:
    plain = key.lower().replace("_", "").replace("-", "")
    if section in ((), ("permissions",)):
        for name in known_keys.PERMISSIONS.known:
            if plain == name.lower() or plain in _OTHER_NAMES.get(name, "").split():
                return ("permissions", name)
        if key in _MEANT_AS_MODE or (section and key == "mode"):
            return ("permissions", "defaultMode")
    if section[:1] != ("sandbox",) and (top := _similar(key, _TOP_LEVEL)):
        return (top,)
    for name, others in _SANDBOX_NAMES.items() if section[:1] == ("sandbox",) else ():
        if f"{section[-1]}.{plain}" in others.split() or plain in others.split():
            return ("sandbox", *name.split("."))
    related = [path for path in _SECTIONS if section and path[0] == section[0]]
    for path in sorted(related, key=lambda path: path != section):
        if likely := _similar(key, tuple(_SECTIONS[path].known)):
            return (*path, likely)
    return None


def _similar(key: str, names: tuple[str, ...]) -> str | None:
    """The test of the first letters spares importing a matcher for most keys."""
    near = [
        name
        for name in names
        if name[:2].lower() == key[:2].lower() and abs(len(name) - len(key)) < 3
    ]
    return closest(key, near, 0.85) if near else None


def _rules_under(layer: Layer, node: Node, key: str, place: Path) -> list[Written]:
    if place == ("permissions",):
        return Layer(layer.scope, layer.source, node).rules()
    if place[-1] not in tuple(Decision):
        return []
    form = "Read({})" if key == "ignorePatterns" else "{}"
    items = [item for item in node.one_or_many() if isinstance(item.value, str)]
    return [
        parse_rule(form.format(i.value), Decision(place[-1]), layer.scope, i.span) for i in items
    ]


def _stray(layer: Layer, node: Node, key: str, place: Path, policy: Policy) -> Finding:
    rules = _rules_under(layer, node, key, place)
    guards = sum(rule.is_guard for rule in rules)
    lost = f", so it ignores {counted(guards, len(rules) - guards)}" if rules else ""
    is_guard = guards or place[-1] in _GUARDING or place[-1].startswith("disable")
    where = f'in "{".".join(place[:-1])}"' if len(place) > 1 else "at the top level"
    return Finding(
        _CHECK,
        Severity.ERROR if is_guard else Severity.WARNING,
        f'Claude Code does not read "{key}" here{lost}',
        node.key_span or node.span,
        label="not read",
        witness=unheeded(sorted(rules, key=lambda rule: not rule.is_guard), policy),
        help=f'it belongs {where}, as "{place[-1]}"'
        if key not in _MEANT_AS_MODE
        else f'a mode is the value of "defaultMode" {where}',
        remedies=_move(layer, node, place, rules) if key not in _MEANT_AS_MODE else (),
    )


def _move(layer: Layer, node: Node, place: Path, rules: list[Written]) -> tuple[Remedy, ...]:
    if layer.get(*place) is None and (len(place) == 1 or not rules):
        added = [Addition(place[:-1], node.plain(), key=place[-1])]
    elif rules:
        added = [Addition(("permissions", r.origin.decision.value), r.origin.text) for r in rules]
    else:
        return ()
    try:
        edits = edit_json(layer.source, layer.root, remove=[node], add=added)
    except ParseError:
        return ()
    return (Remedy(f'Move it to "{".".join(place)}"', edits=edits),)


def _repeated_keys(layer: Layer, policy: Policy) -> Iterator[Finding]:
    for place in (("permissions",), *(("permissions", decision.value) for decision in Decision)):
        last = layer.get(*place)
        for earlier in last.overridden if last else ():
            kept = {rule.origin.text for rule in layer.rules("permissions")}
            rules = [
                r for r in _rules_under(layer, earlier, "", place) if r.origin.text not in kept
            ]
            guards = sum(rule.is_guard for rule in rules)
            if rules and last:
                yield Finding(
                    _CHECK,
                    Severity.ERROR if guards else Severity.WARNING,
                    f'"{place[-1]}" is given again below, so Claude Code ignores'
                    f" {counted(guards, len(rules) - guards)} here",
                    earlier.key_span or earlier.span,
                    label="replaced",
                    related=(Related(last.key_span or last.span, "only this one is read"),),
                    witness=unheeded(rules, policy),
                    help="merge the two",
                    remedies=_move(layer, earlier, place, rules),
                )


def _wrong_scope(layer: Layer) -> Iterator[Finding]:
    mode = layer.get("permissions", "defaultMode")
    if mode and modes.is_ignored(Setting(layer, mode, ())):
        yield Finding(
            _CHECK,
            Severity.WARNING,
            f"Claude Code does not let a project's settings turn on {mode.value} mode",
            mode.member_span,
            label="not read here",
            help="remove it; only the user's or the managed settings can choose this mode",
            remedies=(
                Remedy(
                    "Remove the setting", edits=edit_json(layer.source, layer.root, remove=[mode])
                ),
            ),
        )
    for key in _MANAGED_ONLY if layer.scope is not Scope.MANAGED else ():
        if (node := layer.get(key)) and node.value is True:
            yield Finding(
                _CHECK,
                Severity.ERROR,
                f'Claude Code reads "{key}" only from managed settings',
                node.key_span or node.span,
                label="not read here",
                help="have an administrator set it in managed-settings.json",
            )


def _locked_out(layer: Layer, lock: Setting, policy: Policy) -> Iterator[Finding]:
    rules = layer.rules("permissions")
    guards = [rule for rule in rules if rule.is_guard]
    if rules:
        yield Finding(
            _CHECK,
            Severity.ERROR if guards else Severity.WARNING,
            "the managed settings admit only their own rules, so Claude Code ignores"
            f" {counted(len(guards), len(rules) - len(guards))} in this file",
            (guards or rules)[0].span,
            label="not read",
            related=(Related(lock.node.member_span, "set here"),),
            witness=unheeded(guards, policy),
            help="have an administrator add the rules to the managed settings",
        )
