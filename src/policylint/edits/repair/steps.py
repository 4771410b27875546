"""A repair as it is told to the user: each rule that goes or comes, and why."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.edits.repair.evidence import Counterexample
from policylint.edits.repair.moves import Allow, Drop, Move, removal_of, specs_of
from policylint.edits.repair.rewriting import origins_by_place
from policylint.edits.repair.rounds import Rounds
from policylint.hazards.catalog import Catalog
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import RuleSpec
from policylint.model.rule import Origin
from policylint.model.source import Json
from policylint.proofs.trust import Trust
from policylint.proofs.verdicts import Way


class Added(NamedTuple):
    """`text` is in the agent's syntax."""

    decision: Decision
    text: str


class Step(NamedTuple):
    """`action` breaks `invariant` without this step. Neither is given where a new guard has made
    the removed allow idle. `trust` is the entry under that key which may spare the allow.
    """

    removed: Origin | None
    added: tuple[Added, ...]
    invariant: str | None = None
    action: Action | None = None
    trust: str | None = None

    def to_json(self) -> Json:
        span = self.removed.span if self.removed else None
        return {
            "removed": self.removed.text if self.removed else None,
            "location": span.location.to_json() if span else None,
            "added": [{"decision": own.decision.value, "rule": own.text} for own in self.added],
            "invariant": self.invariant,
            "action": self.action.to_json() if self.action else None,
            "trust": self.trust,
        }


def steps_of(rounds: Rounds, catalog: Catalog) -> Iterator[Step]:
    """Removals in the files' order, then additions."""
    moves, origins = rounds.choice.moves, origins_by_place(rounds.policies)
    causes = _causes(rounds)

    def added(spec: RuleSpec) -> Added:
        spelt = rounds.policies[0].dialect.spell(spec)
        return Added(spec.decision, spelt or rounds.rewriter.preview(spec)[0].origin.text)

    drops = sorted(move for move in moves if isinstance(move, Drop))
    others = (move for move in moves if not isinstance(move, Drop))
    for move in (*drops, *(m for m in others if not (isinstance(m, Allow) and m.narrows))):
        heirs = [
            other.spec for other in moves if isinstance(other, Allow) and other.narrows == move
        ]
        removed = origins[move] if isinstance(move, Drop) else None
        step = Step(removed, tuple(map(added, (*specs_of(move), *heirs))))
        if own := causes.get(move):
            first = min(own, key=lambda found: (bool(found.doubt), found.way is Way.EXPANSION))
            trust = _sparing(own, catalog) if removed else None
            step = Step(removed, step.added, first.invariant.name, first.case.action, trust)
        yield step


def _causes(rounds: Rounds) -> dict[Move, list[Counterexample]]:
    causes: dict[Move, list[Counterexample]] = {}
    for demand in rounds.market.demands:
        found = demand.found
        if found.invariant in rounds.choice.held:
            entries = rounds.market.entries(found.case)
            removals = (removal_of(rule) for rule in entries if rule.decision in found.wrong)
            for move in (*filter(None, removals), *rounds.market.remedies(demand)):
                causes.setdefault(move, []).append(found)
    return causes


def _sparing(causes: Sequence[Counterexample], catalog: Catalog) -> str | None:
    globs = [glob.text for glob in causes[0].rule.globs if glob.kind is Kind.SHELL]
    trust = Trust(globs, catalog)
    is_excused = (
        found.form
        and found.way is not Way.DIRECT
        and trust.excuses(found.case.action.value, found.form)
        for found in causes
        if found.way is not Way.EXPANSION
    )
    return globs[0] if len(globs) == 1 and all(is_excused) else None
