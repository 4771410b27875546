"""Compares two policies by meaning. It needs no knowledge of what programs do."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from policylint.model.action import Action, Decision, Kind
from policylint.model.pattern import Pattern
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role
from policylint.proofs.alignment import standing
from policylint.proofs.changes import Change, Comparison, Doubt, replayed
from policylint.proofs.quoting import path_word
from policylint.proofs.table_diff import Edited, TablePair
from policylint.solver.actions import Reached, find_action
from policylint.solver.answers import Found, Undecided
from policylint.solver.search import is_well_formed, search

Pair = tuple[Policy, Policy]

_DIRECTIONS = (True, False)
_FILE_COMMANDS = {Kind.READ: ("cat ",), Kind.WRITE: ("tee ", "touch ", "rm ", "echo text > ")}
# For each part of a Sandbox: its kind, a command that uses it, and what that command does.
_SANDBOX_USES = (
    (Kind.READ, "cat", "read"),
    (Kind.WRITE, "touch", "write"),
    (Kind.FETCH, "curl", "reach"),
)


def compare(pairs: Iterable[Pair]) -> Comparison:
    """Pairs of an old and a new policy with equal `places`: an agent's, then its variants'.

    There is one change for each changed rule and direction.
    """
    changes: dict[object, Change] = {}
    shown: set[tuple[Action, Decision, Decision]] = set()
    doubts: dict[Doubt, None] = {}
    sampled: dict[Origin, None] = {}
    for old, new in pairs:
        for found in _differences(old, new):
            if isinstance(found, Doubt):
                doubts[found] = None
            elif isinstance(found, Origin):
                sampled[found] = None
            elif (outcome := (found.action, found.before, found.after)) not in shown:
                shown.add(outcome)
                place = found.span and found.span.location
                changes.setdefault((place, found.cause.text, found.removed, found.widens), found)
    ordered = sorted(changes.values(), key=lambda change: not change.widens)
    return Comparison(tuple(ordered), tuple(doubts), tuple(sampled))


def table_pairs(old: Policy, new: Policy) -> list[TablePair]:
    tools = {tool.name: tool.kind for tool in (*new.file_tools, *old.file_tools)}
    pairs = [TablePair(old, new, kind) for kind in Kind]
    return pairs + [TablePair(old, new, kind, name) for name, kind in tools.items()]


def _differences(old: Policy, new: Policy) -> Iterator[Change | Doubt | Origin]:
    if old.loads != new.loads:
        side = "old" if new.loads else "new"
        yield Doubt(new.loads, f"{new.title} refuses to start with the {side} policy")
    for pair in table_pairs(old, new):
        for edited in pair.edited:
            lines = [*_on_compound_lines(old, new, edited)] if pair.kind is Kind.SHELL else []
            yield from lines
            shown = {change.widens for change in lines if isinstance(change, Change)}
            yield from filter(None, (edited.find(way) for way in _DIRECTIONS if way not in shown))
    yield from _through_operands(old, new)
    yield from _in_sandbox(old, new)
    yield from _in_operand_checks(old, new)
    if _deciding_hooks(old) != _deciding_hooks(new):
        yield from (
            Doubt(way, "a hook that can overrule decisions has changed") for way in _DIRECTIONS
        )


def _on_compound_lines(old: Policy, new: Policy, edited: Edited) -> Iterator[Change | Origin]:
    """The solver ranges over simple commands, so a rule on a whole line is tried on examples."""
    lines = [a for a in edited.examples if not is_well_formed(a.kind, new.places.subject(a))]
    outcomes = [replayed(old, new, line) for line in lines]
    changes = [edited.blamed(outcome) for outcome in outcomes if isinstance(outcome, Change)]
    yield from changes
    is_exhaustive = all(glob.is_exact for glob in edited.rule.globs) and not any(outcomes)
    if lines and not changes and not is_exhaustive:
        yield edited.rule.origin


def _through_operands(old: Policy, new: Policy) -> Iterator[Change]:
    """A path rule that the tables do not need may still be what stops `cat` or `tee`."""
    before, after = (
        {(r.kind, r.pattern, standing(r)): r for r in p.rules if r.kind.is_path and r.globs}
        for p in (old, new)
    )
    edited = [(rule, True) for key, rule in before.items() if key not in after]
    edited += [(rule, False) for key, rule in after.items() if key not in before]
    for rule, removed in edited:
        for example in rule.globs[0].examples():
            for probe in _FILE_COMMANDS[rule.kind]:
                line = Action(Kind.SHELL, probe + path_word(example.value))
                decided = (old if removed else new).decide(line).steps
                is_cause = any(step.origin is rule.origin for step in decided)
                if is_cause and isinstance(change := replayed(old, new, line), Change):
                    yield change._replace(cause=rule.origin, removed=removed)


def _in_sandbox(old: Policy, new: Policy) -> Iterator[Change | Doubt]:
    """A command that stays allowed and confined may still reach more, or less."""
    if old.sandbox is None or new.sandbox is None:
        return
    for kind, program, verb in _SANDBOX_USES:
        before, after = old.sandbox.permitted(kind), new.sandbox.permitted(kind)
        for widens, more, less in ((True, after, before), (False, before, after)):
            answer = search(kind, [more], [less])
            if isinstance(answer, Undecided):
                yield Doubt(widens, answer.reason)
            elif isinstance(answer, Found):
                note = f"the sandbox {'now lets' if widens else 'no longer lets'} it {verb}"
                note += f" {new.places.action(kind, answer.subject).value}"
                use = Action(Kind.SHELL, f"{program} {path_word(answer.subject)}")
                yield from _confined_change(old, new, use, widens, note)


def _confined_change(
    old: Policy, new: Policy, use: Action, widens: bool, note: str
) -> Iterator[Change | Doubt]:
    freer = new if widens else old
    found = find_action(freer, Kind.SHELL, (), by=lambda rule: rule.sandboxed, candidates=[use])
    if isinstance(found, Undecided):
        yield Doubt(widens, found.reason)
    elif isinstance(found, Reached):
        action = found.witness.action
        before, after = old.decide(action).decision, new.decide(action).decision
        cause = Origin(note, after, Role.SETTING, span=found.rule.origin.span)
        yield Change(action, before, after, widens, cause, not widens, new.variant, note)


def _in_operand_checks(old: Policy, new: Policy) -> Iterator[Change | Doubt]:
    """An agent may check the files of other commands than before, or stop checking them."""
    checks: Sequence[tuple[Pattern, Pattern]] = (
        (old.reads_checked, new.reads_checked),
        (old.writes_checked, new.writes_checked),
    )
    for before, after in checks:
        for widens, more, less in ((True, before, after), (False, after, before)):
            if isinstance(search(Kind.SHELL, [more], [less]), Found | Undecided):
                yield Doubt(widens, "the agent checks the files of other commands than before")
    if old.redirects_free == new.redirects_free:
        return
    widens = new.redirects_free
    found = find_action(new if widens else old, Kind.SHELL, (), bare=True)
    if isinstance(found, Reached):
        outcome = replayed(old, new, Action(Kind.SHELL, f"{found.witness.action} > ~/notes.txt"))
        if isinstance(outcome, Change) and outcome.widens == widens:
            yield outcome
            return
    if isinstance(found, Reached | Undecided):
        yield Doubt(widens, "the agent treats redirections differently than before")


def _deciding_hooks(policy: Policy) -> set[tuple[frozenset[Kind], str]]:
    return {(hook.kinds, " ".join(hook.span.text.split())) for hook in policy.hooks if hook.kinds}
