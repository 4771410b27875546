"""Explains why what an `only` permits must prompt all the same."""

from collections.abc import Iterator

from policylint.edits.repair.costs import by_every_tool
from policylint.edits.repair.rounds import Rounds
from policylint.hazards.catalog import Catalog
from policylint.model.action import Action, Decision
from policylint.model.glob import RuleSpec
from policylint.model.pattern import union
from policylint.model.policy import Policy
from policylint.proofs.sets import ActionSet
from policylint.solver.answers import Found
from policylint.solver.search import search


def _runs(policy: Policy, action: Action) -> bool:
    decisions = (policy.decide(own).decision for own in by_every_tool(action, policy))
    return Decision.ALLOW in decisions


def near_miss_notes(rounds: Rounds, catalog: Catalog) -> Iterator[str]:
    before, after = rounds.policies[0], rounds.edited_policies[0]
    for invariant in rounds.choice.held:
        named = ActionSet(invariant.assertion, after, catalog)
        for glob in named.globs if named.is_inverted else ():
            for example in glob.examples()[:1]:
                if not _runs(before, example) or _runs(after, example):
                    continue
                entries = rounds.rewriter.preview(RuleSpec(Decision.ALLOW, glob))
                if not entries:
                    yield f"`{example}` is stopped too: {after.title} has no allow for {glob.text}"
                allowed = union(rule.pattern for rule in entries if rule.kind is glob.kind)
                shouted = after.places.subject(Action(glob.kind, example.value.upper()))
                found = search(glob.kind, [allowed, named.members(glob.kind)], candidates=[shouted])
                if isinstance(found, Found):
                    also = after.places.action(glob.kind, found.subject)
                    yield (
                        f"`{example}` is stopped too: in {after.title}, the nearest allow of "
                        f"{glob.text} also runs `{also}`, which breaks `{invariant.name}`"
                    )
