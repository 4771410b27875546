"""Which commands run inside Claude Code's sandbox."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from policylint.agents.claude import unchecked, wrappers
from policylint.agents.claude.modes import PermissionMode
from policylint.agents.claude.settings import Setting, Settings
from policylint.agents.claude.shell_rules import ShellSpecifier
from policylint.model.action import Decision, Kind
from policylint.model.command import encode, spelt, words
from policylint.model.glob import pieces
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    concat,
    either,
    intersection,
    repeat,
    union,
    without,
)
from policylint.model.rule import Origin, Role, Rule, Scope
from policylint.model.sandbox import OptOut

_OPTION = "dangerouslyDisableSandbox"
_INLINE_CODE = (
    r"(?:\w*sh|python[\d.]*|pypy3?|node|nodejs|bun|deno|perl|ruby|php|lua) (?:[-+]\S* )*"
    r"(?:-\w*[ceEpr]\b|--(?:eval|print|require|import)|eval\b)"
    r"|[gmn]?awk |g?sed (?:-f|.*\be\b|.*\d[erw])|(?:xargs|busybox|flock|source|eval) "
    r"|git (?:-[cC] |submodule foreach|difftool|.*(?: --(?:output|exec|\w+-pack)\b| -O))"
)


class Exclusion(NamedTuple):
    """An entry of `excludedCommands`, and the simple commands that it takes out of the sandbox."""

    setting: Setting
    specifier: ShellSpecifier
    pattern: Pattern

    def may_overlap(self, rule: Rule) -> bool:
        return (
            any(map(self._may_begin, [glob.text for glob in rule.globs] or ["*"]))
            or rule.pattern.after(encode(self.specifier.pieces[0])) is not NOTHING
        )

    def _may_begin(self, glob: str) -> bool:
        head, *later = pieces(glob.removesuffix(" *"))
        rest = self.pattern.after(encode(head))
        if later or not head.isalnum():
            return rest is not NOTHING
        # The name ends here, so `comm` is not the start of the wrapper `command`.
        return rest.nullable or rest.step(" ") is not NOTHING


class Confinement(NamedTuple):
    """settings:   what turns the sandbox on and keeps commands in; none if it is off
    auto_allow: the entry for commands that need no rule because they are sandboxed
    open_by:    why the agent may ask to leave the sandbox, if it may
    """

    settings: tuple[Origin, ...] = ()
    exclusions: tuple[Exclusion, ...] = ()
    auto_allow: Rule | None = None
    open_by: Origin | None = None

    def lets_out(self, rule: Rule, unconditional: Sequence[Origin | None]) -> bool:
        """A request to leave passes under an allow that names commands, or one of `unconditional`.

        Under any other allow it prompts.
        """
        is_own = rule.origin.role is Role.RULE and rule.origin.text.endswith(")")
        is_let_out = (is_own and rule.origin.text != "Bash(*)") or rule.origin in unconditional
        return self.open_by is not None and is_let_out

    def confined(self, rule: Rule) -> Iterator[Rule]:
        """The excluded part of an allow comes first, so that the rest needs no complement."""
        for exclusion in self.exclusions:
            if not rule.sandboxed and exclusion.may_overlap(rule):
                yield _excluded_part(rule, exclusion)
        yield replace(rule, sandboxed=True)

    def unless_excluded(self, rule: Rule) -> Rule:
        excluded = [own.pattern for own in self.exclusions if own.may_overlap(rule)]
        if not excluded:
            return rule
        pattern, bare = without(rule.pattern, *excluded), without(rule.core, *excluded)
        return replace(rule, pattern=pattern, bare=bare)

    def opt_out(
        self, rules: Iterable[Rule], unconditional: Sequence[Origin | None]
    ) -> OptOut | None:
        allows = (r for r in rules if r.kind is Kind.SHELL and r.decision is Decision.ALLOW)
        let_out = union(rule.upper for rule in allows if self.lets_out(rule, unconditional))
        if self.open_by is None or let_out is NOTHING:
            return None
        commands = without(let_out, *(exclusion.pattern for exclusion in self.exclusions))
        return OptOut(self.open_by, "Bash", _OPTION, commands)


def may_stay_inside(line: str) -> bool:
    """An exclusion is ignored with inline code or a redirection. Proofs do not count on that."""
    is_redirected = re.search(r" [<>]+ (?!/dev/null)", encode(line))
    return bool(is_redirected or re.search(rf"(?:^|[ /])(?:{_INLINE_CODE})", line))


def _excluded_part(rule: Rule, exclusion: Exclusion) -> Rule:
    named = exclusion.specifier.glob
    head = exclusion.specifier.pieces[0]
    is_wider = all(head.startswith(pieces(g.text)[0]) and not g.is_exact for g in rule.globs)
    return replace(
        rule,
        pattern=intersection([rule.pattern, exclusion.pattern]),
        bare=intersection([rule.core, _as_spelt(exclusion.specifier)]),
        globs=(named,) if is_wider else rule.globs,
        opaque=None,
    )


def _as_spelt(specifier: ShellSpecifier) -> Pattern:
    gap = None if specifier.is_exact else wrappers.BLANKS
    return spelt(specifier.body(gap, gap))


def is_required(settings: Settings) -> bool:
    """An administrator holds commands in, so a repository's files cannot loosen the sandbox."""
    strict = settings.first("sandbox", "allowUnsandboxedCommands")
    is_strict = strict and strict.layer.scope is Scope.MANAGED and strict.node.value is False
    locked = settings.managed_switch("sandbox", "network", "allowManagedDomainsOnly")
    return bool(is_strict or locked)


def exclusions_of(settings: Settings) -> Iterator[Exclusion]:
    managed_only = settings.managed_switch("sandbox", "allowManagedExcludedCommandsOnly")
    for setting in settings.strings("sandbox", "excludedCommands"):
        if managed_only and setting.layer.scope is not Scope.MANAGED:
            continue
        if not (setting.layer.is_in_repository and is_required(settings)):
            specifier = ShellSpecifier.parse(setting.node.value)
            yield Exclusion(setting, specifier, _excluded(specifier))


def _excluded(specifier: ShellSpecifier) -> Pattern:
    unwrapped = concat(wrappers.before_excluded(), _as_spelt(specifier))
    return without(unwrapped, _assigning())


def _assigning() -> Pattern:
    """Commands that begin by setting a variable that is not known to be harmless."""
    assigning = words(concat(repeat(concat(wrappers.ASSIGNMENT, " "), 1), ANYTHING))
    plain = without(ANYTHING, assigning, words(concat(" ", ANYTHING)))
    return without(assigning, concat(words(wrappers.setting_harmless_variables()), plain))


def confinement_of(
    settings: Settings, mode: PermissionMode, written: Sequence[Rule]
) -> Confinement:
    enabled = settings.turned_on("sandbox", "enabled")
    if enabled is None:
        return Confinement()
    exclusions = tuple(exclusions_of(settings))
    auto_allow = None
    switch = settings.turned_on("sandbox", "autoAllowBashIfSandboxed")
    if switch and mode.name not in ("plan", "auto"):
        outside = either(_assigning(), *(exclusion.pattern for exclusion in exclusions))
        refused = unchecked.anywhere(unchecked.OTHERS_HOME), unchecked.PROCESS_VARIABLES
        pattern = without(ANYTHING, outside, wrappers.with_assignment(), *refused)
        auto_allow = Rule(Kind.SHELL, pattern, Decision.ALLOW, switch.origin(), sandboxed=True)
    required = settings.turned_on("sandbox", "failIfUnavailable")
    kept_in = [setting.origin(Decision.DENY) for setting in (enabled, required) if setting]
    if closed_by := _closed_by(settings, written):
        return Confinement((*kept_in, closed_by), exclusions, auto_allow)
    open_by = settings.turned_on("sandbox", "allowUnsandboxedCommands") or enabled
    return Confinement(tuple(kept_in), exclusions, auto_allow, open_by.origin())


def _closed_by(settings: Settings, written: Sequence[Rule]) -> Origin | None:
    """What keeps the agent from leaving unasked. A repository cannot undo the user's `false`."""
    given = [*settings.each("sandbox", "allowUnsandboxedCommands")]
    outside = [setting for setting in given if not setting.layer.is_in_repository]
    for setting in (*given[:1], *outside[:1]):
        if setting.node.value is False:
            return setting.origin(Decision.DENY)
    for rule in written:
        on_option = rule.kind is Kind.TOOL and rule.pattern.matches(f"Bash({_OPTION}:true)")
        on_tool = rule.kind is Kind.SHELL and rule.pattern is ANYTHING
        if rule.decision is not Decision.ALLOW and (on_option or on_tool):
            return rule.origin
    return None
