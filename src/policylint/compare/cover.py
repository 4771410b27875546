"""Is one entry the reason for any decision, and if not, which others cover it?"""

from __future__ import annotations

from collections.abc import Sequence
from functools import lru_cache

from policylint.compare.difference import Difference, Lemma
from policylint.model.action import Action, Decision, Kind, Places
from policylint.model.glob import Glob, pieces
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule, Table
from policylint.solver.answers import Found, Undecided
from policylint.solver.search import is_well_formed
from policylint.solver.structure import includes_plainly


def decides_its_example(policy: Policy, table: Table, rule: Rule) -> bool:
    """The usual case, told quickly: on some subject, only the default has a say after it."""
    for subject in _subjects(rule.kind, rule.globs, policy.places)[:2]:
        matching = table.matching(subject)
        if next(matching) is not rule or rule.implied:
            break
        following = next(matching, None)
        if following is not None and following.origin.role is Role.DEFAULT:
            return True
    return False


def cover_of(
    policy: Policy, table: Table, rule: Rule, removed: set[Origin]
) -> list[Rule] | Undecided | None:
    """What decides as before without the entry and the `removed` rules; None if it is needed."""
    subjects = _subjects(rule.kind, rule.globs, policy.places)
    if not subjects and examples_of(rule.kind, rule.globs):
        return _cover_of_line(policy, table, rule, removed)

    def is_rival(other: Rule) -> bool:
        """A rule that restates a default or a mode still holds when another layer changes those."""
        role = other.origin.role
        is_free_anyway = role is Role.BUILTIN and other.decision is Decision.ALLOW
        return not _agree(other, rule) or not (role is Role.RULE or is_free_anyway or rule.implied)

    difference = Difference(table, rule, table, is_rival, _Gone(removed, rule.origin))
    answer = difference.find(candidates=subjects)
    if isinstance(answer, Found | Undecided):
        return None if isinstance(answer, Found) or rule.opaque else answer
    cover = [] if answer else [table.rules[-1]]
    for lemma in answer:
        if is_plain(lemma):
            cover += lemma.cover
            continue
        from policylint.solver.confirm import confirm

        confirmed = confirm(lemma.query, quickly=True)
        if isinstance(confirmed, Undecided):
            return confirmed
        cover += (other for other in lemma.cover if other.pattern in confirmed.needed)
    return list(dict.fromkeys(cover))


class _Gone:
    def __init__(self, removed: set[Origin], own: Origin) -> None:
        self._removed, self._own = removed, own

    def __contains__(self, origin: object) -> bool:
        return origin is self._own or origin in self._removed


def is_plain(lemma: Lemma) -> bool:
    """The text alone shows it: one rule is the same, or is the start of this one and a wildcard."""
    if len(lemma.cover) != 1:
        return False
    inner, (outer,) = lemma.rule, lemma.cover
    starts = (pieces(glob.text) for glob in outer.globs)
    prefixes = tuple(own[0] for own in starts if own[1:] == [""])
    named = (g in outer.globs or f"{pieces(g.text)[0]} ".startswith(prefixes) for g in inner.globs)
    if outer.origin.role is Role.RULE and inner.globs and all(named):
        return True
    return includes_plainly(outer.pattern, inner.upper)


def _agree(one: Rule, other: Rule) -> bool:
    return one.decision is other.decision and one.sandboxed == other.sandboxed


def _cover_of_line(
    policy: Policy, table: Table, rule: Rule, removed: set[Origin]
) -> list[Rule] | None:
    """The solver does not range over compound lines, so only plain cases of them are judged."""
    lines = examples_of(rule.kind, rule.globs)
    for twin in table.matching(policy.places.subject(lines[0])):
        is_other = twin.origin is not rule.origin and twin.origin not in removed
        is_alike = twin.globs == rule.globs and twin.origin.role is Role.RULE
        if is_other and is_alike and _agree(twin, rule):
            return [twin]
    if all(glob.is_exact for glob in rule.globs):
        steps = [policy.decide(line).deciding for line in lines]
        if all(s.decision.strictness > rule.decision.strictness and not s.doubt for s in steps):
            covering = [policy.written.get(step.origin) for step in steps]
            return [own[0] for own in covering if own] if all(covering) else None
    return None


def examples_of(kind: Kind, globs: Sequence[Glob]) -> list[Action]:
    own = (glob for glob in globs if glob.kind is kind or glob.kind.is_path)
    return [Action(kind, action.value) for glob in own for action in glob.examples()]


@lru_cache(maxsize=4096)
def _subjects(kind: Kind, globs: tuple[Glob, ...], places: Places) -> list[str]:
    """Examples. The second is behind a wrapper, which a built-in allow may not look through."""
    subjects = [places.subject(action) for action in examples_of(kind, globs)]
    subjects = [subject for subject in subjects if is_well_formed(kind, subject)]
    if kind is Kind.SHELL and subjects:
        subjects.insert(1, f"nice {subjects[0]}")
        subjects += [f"xargs {subjects[0]}", f"{subjects[0]} *"]
    return subjects
