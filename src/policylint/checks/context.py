"""What a check is given."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from policylint.model.action import Action, Kind, Witness
from policylint.model.policy import Policy
from policylint.model.rule import Origin
from policylint.model.source import Span

if TYPE_CHECKING:
    from policylint.hazards.catalog import Catalog
    from policylint.reach.checkout import Checkout
    from policylint.reach.moves import Moves
    from policylint.reach.permits import Permits

_T = TypeVar("_T")


class Context:
    """`policy` is the one to check, and `policies` are all of the project's, of every agent.

    `earlier` are the contexts of those that were checked before it.

    A check runs once per policy, variants included. The runner drops a finding that it already has
    from the same agent (same check, span and topic), and names the variant in a note.
    """

    def __init__(
        self,
        policy: Policy,
        policies: Sequence[Policy],
        earlier: Sequence[Context],
        catalog: Callable[[], Catalog],
        checkout: Checkout,
    ) -> None:
        self.earlier = earlier
        self.policy = policy
        self.policies = policies
        self._catalog = catalog
        self._checkout = checkout
        self._results: dict[Callable[[Context], Any], Any] = {}

    @property
    def catalog(self) -> Catalog:
        return self._catalog()

    @cached_property
    def moves(self) -> Moves:
        from policylint.reach.moves import Moves
        from policylint.reach.trust import Trust

        return Moves(self.policy, self.catalog, self._checkout, Trust())

    @property
    def permits(self) -> Permits:
        return self.moves.permits

    def whole(self, witness: Witness, fits: Callable[[str], bool] = lambda _: True) -> Witness:
        """The words of a rule may be only the start of a command."""
        if witness.action.kind is not Kind.SHELL:
            return witness
        from policylint.hazards.respelling import completed

        def is_alike(line: str) -> bool:
            decision = self.policy.decide(Action(Kind.SHELL, line)).decision
            return decision is witness.decision and fits(line)

        line = completed(self.catalog, witness.action.value, is_alike)
        return Witness(Action(Kind.SHELL, line), witness.decision)

    def once(self, analysis: Callable[[Context], _T]) -> _T:
        """The result of an analysis that several checks share."""
        if analysis not in self._results:
            self._results[analysis] = analysis(self)
        result: _T = self._results[analysis]
        return result

    def is_new(self, origin: Origin) -> bool:
        """False for what an earlier policy of this agent also holds, and was checked there."""
        return not self._checked_before or origin.span not in self._checked_before

    @cached_property
    def _checked_before(self) -> set[Span]:
        earlier = self.policies[: self.policies.index(self.policy)]
        own = (policy for policy in earlier if policy.agent == self.policy.agent)
        return {rule.origin.span for policy in own for rule in policy.rules if rule.origin.span}
