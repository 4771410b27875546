"""Lengthens the list of changes in a direction that one change has settled already.

No verdict hangs on this, and showing that two guards never meet behind any wrappers can take a
second. So for a large edit the effort is bounded, and the rules left open are named.
"""

from collections.abc import Iterator, Sequence

from policylint.compare.changes import Change, Doubt
from policylint.compare.tables import EditedEntry
from policylint.model.rule import Origin
from policylint.solver.budget import SPENT, current_budget, limited

_FEW_SEARCHES = 12
# States of the walk.
_TO_SHARE = 6_000
_FOR_EACH = 120
_WITHOUT_WRAPPERS = 1_600
_MOST_NAMED = 3


class Listing:
    def __init__(self, searches: int) -> None:
        self._is_bounded = searches > _FEW_SEARCHES
        self._shared = _TO_SHARE
        self._unsettled: dict[tuple[bool, str], dict[Origin, None]] = {}

    def further_change(self, entry: EditedEntry, widens: bool) -> list[Change]:
        if not self._is_bounded and not current_budget():
            whole = entry.find(widens)
            return [whole] if isinstance(whole, Change) else []
        answer, where = self._find(entry, widens, max(self._shared, _FOR_EACH)), ""
        if answer == SPENT and entry.rule.bare:
            answer = self._find(entry, widens, _WITHOUT_WRAPPERS, bare=True)
            if answer is None:
                answer, where = SPENT, " behind wrappers"
        if answer == SPENT:
            self._unsettled.setdefault((widens, where), {})[entry.rule.origin] = None
        return [answer] if isinstance(answer, Change) else []

    def _find(
        self, entry: EditedEntry, widens: bool, states: int, *, bare: bool = False
    ) -> Change | str | None:
        callers = current_budget()
        states = min(states, callers.left) if callers else states
        with limited(states):
            answer, budget = entry.find(widens, bare=bare), current_budget()
        assert budget
        self._shared -= states - budget.left
        if callers:
            callers.left -= states - budget.left
        if isinstance(answer, list):
            return None
        return answer.reason if isinstance(answer, Doubt) else answer

    def doubts(self, changes: Sequence[Change]) -> Iterator[Doubt]:
        for (widens, where), origins in self._unsettled.items():
            listed = {change.cause for change in changes if change.widens == widens}
            if texts := [*dict.fromkeys(own.text for own in origins if own not in listed)]:
                named = ", ".join(texts[:_MOST_NAMED])
                if others := len(texts[_MOST_NAMED:]):
                    named += f" and {others} more"
                what = "permitted" if widens else "stopped"
                yield Doubt(widens, f"whether more is newly {what}{where}, for {named}")
