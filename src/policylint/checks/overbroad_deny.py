"""A deny also stops everyday work."""

import posixpath
import re
from collections.abc import Iterator
from functools import lru_cache

from policylint.checks.context import Context
from policylint.checks.exposure.guards import Guard, find_guards
from policylint.checks.exposure.wording import MOST_ALSO, folded, specs, spelt
from policylint.hazards.everyday import everyday
from policylint.model import glob
from policylint.model.action import Action, Decision, Kind, Places, Witness
from policylint.model.finding import Finding, Remedy, Severity
from policylint.model.glob import RuleSpec
from policylint.model.index import PatternIndex
from policylint.model.pattern import Pattern
from policylint.model.rule import Rule

_CHECK = "overbroad-deny"


def run(context: Context) -> Iterator[Finding]:
    denies = {
        guard.rule: guard
        for guard in context.once(find_guards)
        if guard.decision is Decision.DENY and context.is_new(guard.origin)
    }
    places = context.policy.places
    caught: dict[Guard, list[Action]] = {}
    for action in _suspects(tuple((rule.kind, rule.pattern) for rule in denies), places):
        for guard in _catching(context, denies, action):
            caught.setdefault(guard, []).append(action)
    findings = [_finding(guard, actions) for guard, actions in caught.items()]
    yield from folded(findings, _subject, "so does this")


def _subject(finding: Finding) -> str:
    """Denies of `.env.example` and of `cat .env.example` have one cause."""
    return finding.witness.action.value.rpartition(" ")[2] if finding.witness else ""


@lru_cache(maxsize=16)
def _suspects(denies: tuple[tuple[Kind, Pattern], ...], places: Places) -> list[Action]:
    """The everyday actions that these denies might match."""
    found: list[Action] = []
    for kind in (Kind.READ, Kind.WRITE, Kind.SHELL):
        if patterns := [pattern for own, pattern in denies if own is kind]:
            index, work = PatternIndex(patterns), everyday()
            values = work.lookalikes if kind.is_path else (*work.commands, *work.careful_commands)
            actions = (Action(kind, value) for value in values)
            found += (action for action in actions if index.candidates(places.subject(action)))
    return found


def _catching(context: Context, denies: dict[Rule, Guard], action: Action) -> list[Guard]:
    """The denies that catch the action by accident, unless another does so on purpose."""
    policy = context.policy
    rules = policy.tables[action.kind].nearby(policy.places.subject(action))
    guards = [denies[rule] for rule in rules if rule in denies and denies[rule].matches(action)]
    is_accident = _catches_a_lookalike if action.kind.is_path else _splits_a_word
    if not guards or not all(is_accident(guard, action.value) for guard in guards):
        return []
    outcome = policy.decide(action)
    return guards if outcome.decision is Decision.DENY and not outcome.doubt else []


def _catches_a_lookalike(guard: Guard, path: str) -> bool:
    """It matches the secret that the file resembles, but not any file beside it."""
    folder, name = posixpath.split(path)
    other = posixpath.join(folder, "other" + posixpath.splitext(name)[1])
    secrets = (Action(guard.kind, secret) for secret in everyday().lookalikes[path])
    return any(map(guard.matches, secrets)) and not guard.matches(Action(guard.kind, other))


def _splits_a_word(guard: Guard, line: str) -> bool:
    """It matches only because a wildcard starts or ends in the middle of a word."""
    for named in guard.rule.globs:
        pieces = [piece.strip() for piece in glob.pieces(named.text)]
        whole = r".*".join(rf"(?<![\w-]){re.escape(p)}(?![\w.-])" for p in pieces if p)
        if len(pieces) > 8 or re.search(whole, line):
            return False
    return bool(guard.rule.globs)


def _may_be_meant(guard: Guard, action: Action) -> bool:
    """`.env.*` names a family of files, and few projects have a `tokenizer.py`."""
    if action.kind is Kind.SHELL:
        return action.value in everyday().careful_commands
    return "/" in action.value or any(".*" in named.text for named in guard.rule.globs)


def _finding(guard: Guard, actions: list[Action]) -> Finding:
    action = actions[0]
    narrower = _narrower(guard, actions)
    text = spelt(guard.policy, narrower)
    work = f"`{action.value}`" if action.kind is Kind.SHELL else f"work on {action.value}"
    return Finding(
        _CHECK,
        Severity.INFO if _may_be_meant(guard, action) else Severity.WARNING,
        f"this deny also stops {work}",
        guard.span,
        guard.origin.text,
        label="the wildcard matches more than it seems to",
        witness=Witness(action, Decision.DENY),
        also=tuple(actions[1 : 1 + MOST_ALSO]),
        help=f"name what you mean: {text}"
        if text
        else "name what you mean, with no wildcard inside a word",
        remedies=(Remedy("Narrow the deny", (guard.origin,), narrower),) if text else (),
    )


def _narrower(guard: Guard, actions: list[Action]) -> tuple[RuleSpec, ...]:
    if guard.kind.is_path:
        names = [name for family in everyday().families for name in family]
        kept = [name for name in names if guard.matches(Action(guard.kind, name))]
        anywhere = bool(kept) and guard.matches(Action(guard.kind, f"app/{kept[0]}"))
        return specs(Decision.DENY, guard.kind, ("**/" * anywhere + name for name in kept))
    texts = [re.sub(r"(?<=\w)\*$", " *", named.text) for named in guard.rule.globs]
    rules = specs(Decision.DENY, Kind.SHELL, texts)
    subjects = [guard.policy.places.subject(action) for action in actions]
    patterns = [rule.glob.pattern(guard.policy.places) for rule in rules]
    return () if any(p.matches(subject) for p in patterns for subject in subjects) else rules
