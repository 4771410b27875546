"""Differences that change no decision: in the sandbox, the hooks and the MCP servers."""

from collections.abc import Hashable, Iterator
from functools import partial
from itertools import islice

from policylint.compare.changes import Change, Doubt
from policylint.compare.tables import TablePair
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import path_word
from policylint.model.hook import Hook, Server
from policylint.model.pattern import ANYTHING
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Table
from policylint.model.sandbox import Sandbox

_USES = {Kind.READ: ("cat", "read"), Kind.WRITE: ("touch", "write"), Kind.FETCH: ("curl", "reach")}
_MOST_USUAL = 20


def runs_commands(policy: Policy) -> bool:
    """False where every command is plainly denied, so that what surrounds commands is moot."""
    for rule in policy.tables[Kind.SHELL].rules:
        if rule.decision is not Decision.DENY or rule.pattern is ANYTHING:
            return rule.decision is not Decision.DENY
    return True


def usual_commands(policy: Policy) -> list[str]:
    """Some that are likely to be allowed."""
    rules = (rule for rule in policy.tables[Kind.SHELL].rules if rule.decision is Decision.ALLOW)
    examples = (action.value for r in rules for g in r.globs[:1] for action in g.examples()[:1])
    return ["echo text", *islice(examples, _MOST_USUAL)]


def _noted(old: Policy, new: Policy, line: str, widens: bool, cause: Origin, note: str) -> Change:
    action = Action(Kind.SHELL, line)
    before, after = old.decide(action).decision, new.decide(action).decision
    removed = cause.span is not None and cause.span.source not in new.sources
    return Change(action, before, after, widens, cause, removed, new.variant, note)


def sandbox_tables(old: Policy, new: Policy) -> Iterator[TablePair]:
    if old.sandbox and new.sandbox:
        for kind in _USES:
            before, after = (_stated(own.tables[kind]) for own in (old.sandbox, new.sandbox))
            yield TablePair(before, after, new.places, partial(_in_sandbox, old, new, kind))


def _stated(table: Table) -> Table:
    """What may follow from another table's entry changes only with that one, and the same way."""
    return Table(rule for rule in table.rules if not (rule.opaque and rule.implied))


def _in_sandbox(
    old: Policy, new: Policy, kind: Kind, subject: str, widens: bool
) -> Change | str | None:
    assert old.sandbox and new.sandbox
    firsts = [sandbox.tables[kind].first(subject) for sandbox in (old.sandbox, new.sandbox)]
    for _, doubted in firsts:
        if doubted and doubted.opaque:
            return doubted.opaque.reason
    (program, verb), target = _USES[kind], new.places.action(kind, subject).value
    cause = next((rule.origin for rule, _ in firsts[::-1] if rule.origin.span), firsts[1][0].origin)
    note = f"the sandbox {'now lets' if widens else 'no longer lets'} commands {verb} {target}"
    return _noted(old, new, f"{program} {path_word(target)}", widens, cause, note)


def differences(old: Policy, new: Policy) -> Iterator[Change | Doubt]:
    for freer, other, widens in ((new, old, True), (old, new, False)):
        for origin, note in _ways_out(freer, other):
            note = f"{'now' if widens else 'before'}: {note}"
            yield _noted(old, new, _a_command(freer), widens, origin, note)
        known = {*map(_identity, _programs(other))}
        for own in (own for own in _programs(freer) if _identity(own) not in known):
            yield from _of_program(old, new, own, widens)
        details = {(_identity(own), own.detail) for own in _programs(other)}
        for own in (own for own in _programs(freer) if _identity(own) in known):
            if (_identity(own), own.detail) not in details:
                yield Doubt(widens, f"{_named(own)} was changed")
        kept = {own.text for own in other.switches}
        for switch in (own for own in freer.switches if own.text not in kept):
            note = f"`{switch.text}` was {'set' if widens else 'removed'}"
            if (switch.decision is Decision.ALLOW) == widens:
                yield Doubt(True, note)
            else:
                yield _noted(old, new, _a_command(new), False, switch, note)
        settings = {(own.name, own.span.text) for own in other.unmodelled}
        for setting in freer.unmodelled:
            if (setting.name, setting.span.text) not in settings:
                yield Doubt(widens, setting.reason)


def _a_command(policy: Policy) -> str:
    fallback, *lines = usual_commands(policy)
    return min(
        (*lines, fallback),
        key=lambda line: policy.decide(Action(Kind.SHELL, line)).decision.strictness,
    )


def _ways_out(freer: Policy, other: Policy) -> Iterator[tuple[Origin, str]]:
    """What confines commands in `other`, and not in `freer`."""
    if other.sandbox is None or not runs_commands(freer):
        return
    switch = next(iter(other.sandbox.settings), Origin("the sandbox", Decision.DENY, Role.SETTING))
    if freer.sandbox is None:
        yield switch, "no sandbox confines commands"
        return
    known = dict(_openings(other.sandbox))
    yield from ((o, note) for note, o in _openings(freer.sandbox) if note not in known)
    if other.sandbox.environment and not freer.sandbox.environment:
        yield other.sandbox.environment, "commands see your credentials in their variables"


def _openings(sandbox: Sandbox) -> Iterator[tuple[str, Origin]]:
    yield from ((f"{own.reason} ({own.origin.text})", own.origin) for own in sandbox.exits)
    if sandbox.opt_out:
        yield "the agent may ask to leave the sandbox", sandbox.opt_out.origin


def _programs(policy: Policy) -> list[Hook | Server]:
    return [*policy.hooks, *policy.servers]


def _named(program: Hook | Server) -> str:
    return "a hook" if isinstance(program, Hook) else f"the MCP server {program.name}"


def _identity(program: Hook | Server) -> Hashable:
    text = program.command or " ".join(program.span.text.split())
    if isinstance(program, Server):
        return program.name, text
    when = program.event, frozenset(program.fires_on.items())
    where = program.follows_cd and program.anchored
    return text, when, where, program.kinds, program.may_stop, program.may_approve


def _of_program(
    old: Policy, new: Policy, program: Hook | Server, added: bool
) -> Iterator[Change | Doubt]:
    what, done = _named(program), "added" if added else "removed"
    if program.command:
        cause = Origin(what, Decision.ALLOW, Role.SETTING, span=program.span)
        note = f"{what} {'now runs' if added else 'no longer runs'} it, with no prompt or sandbox"
        yield _noted(old, new, program.command, added, cause, note)
    else:
        yield Doubt(added, f"{what} was {done}")
    if isinstance(program, Hook) and program.may_stop:
        yield Doubt(not added, f"a hook that may stop actions was {done}")
