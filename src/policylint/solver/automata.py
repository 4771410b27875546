"""A query as automata, for those on which solvers' regular expressions are too slow.

Each Pattern is given as its own automaton, together with the sets of states that they can be in
at once. The solver is asked whether those sets miss the start, let a letter lead out of them, or
hold a member. If it finds none of the three, no string of any length is a member.
"""

from collections import deque
from collections.abc import Iterator, Sequence

from policylint.model import charset
from policylint.model.charset import CharSet
from policylint.model.pattern import ANYTHING, NOTHING, Pattern
from policylint.solver.alphabet import classes_to_try, plainest
from policylint.solver.answers import Query
from policylint.solver.cancellation import checkpoint
from policylint.solver.logic import all_of, any_of, comment, declared, implies, negated, script

MOST_STATES = 20_000


class _Automaton:
    """What the query reaches of a Pattern's automaton. In state 0 it rules a string out."""

    def __init__(self, name: str, start: Pattern, is_inside: bool) -> None:
        self.name = name
        self.is_inside = is_inside
        self.states = [NOTHING if is_inside else ANYTHING]
        self.moves: dict[tuple[int, int], CharSet] = {}
        self._numbers = {self.states[0]: 0}
        self.start = self._number(start)

    def _number(self, state: Pattern) -> int:
        if state not in self._numbers:
            self._numbers[state] = len(self.states)
            self.states.append(state)
        return self._numbers[state]

    def move(self, state: int, letters: CharSet) -> int:
        """All of `letters` must lead to the same state."""
        target = self._number(self.states[state].step(plainest(letters)[-1]))
        self.moves[state, target] = self.moves.get((state, target), 0) | letters
        return target

    def admits(self, state: int) -> bool:
        return self.states[state].nullable == self.is_inside


def automata_script(query: Query, most_states: int = MOST_STATES) -> str | None:
    """None if there are too many sets of states."""
    automata = [_Automaton(f"in{n}", p, True) for n, p in enumerate(query.inside, 1)]
    automata += [_Automaton(f"out{n}", p, False) for n, p in enumerate(query.outside, 1)]
    reached = _explore(automata, most_states)
    return None if reached is None else script("QF_UF", _lines(automata, reached))


def _explore(automata: Sequence[_Automaton], most_states: int) -> list[tuple[int, ...]] | None:
    start = tuple(automaton.start for automaton in automata)
    reached = dict.fromkeys([start] if all(start) else [])
    pending = deque(reached)
    while pending:
        checkpoint()
        if len(reached) > most_states:
            return None
        states = pending.popleft()
        for letters in classes_to_try([a.states[s] for a, s in zip(automata, states, strict=True)]):
            targets = []
            for automaton, state in zip(automata, states, strict=True):
                targets.append(automaton.move(state, letters))
                if not targets[-1]:
                    break
            else:
                if (following := tuple(targets)) not in reached:
                    reached[following] = None
                    pending.append(following)
    return list(reached)


def _lines(automata: Sequence[_Automaton], reached: Sequence[tuple[int, ...]]) -> Iterator[str]:
    used = dict.fromkeys(letters for a in automata for letters in a.moves.values())
    classes = charset.partition(charset.ALL, used)
    yield comment("The classes of characters that the automata tell apart, each with a member.")
    yield from (declared(f"c{n}", ascii(plainest(own)[-1])) for n, own in enumerate(classes))
    any_in = {own: any_of(f"c{n}" for n, c in enumerate(classes) if c & own) for own in used}
    for a in automata:
        yield comment(f"{a.name}: its states before and after one character, and its moves.")
        yield "".join(
            declared(f"{a.name}_{s}") + declared(f"{a.name}_{s}n") for s in range(len(a.states))
        )
        for (state, target), letters in a.moves.items():
            move = implies(all_of([f"{a.name}_{state}", any_in[letters]]), f"{a.name}_{target}n")
            yield f"(assert {move})"

    def within(suffix: str) -> str:
        return any_of(
            all_of(f"{a.name}_{s}{suffix}" for a, s in zip(automata, states, strict=True))
            for states in reached
        )

    yield comment("The sets of states that are claimed to be all that can be reached.")
    yield f"(define-fun before () Bool {within('')})"
    yield f"(define-fun after () Bool {any_of([within('n'), *(f'{a.name}_0n' for a in automata)])})"
    start = all_of(f"{a.name}_{a.start}" for a in automata)
    missed = all_of([start, "(not before)", *(f"(not {a.name}_0)" for a in automata)])
    leaves = all_of(["before", any_of(f"c{n}" for n in range(len(classes))), "(not after)"])
    ruled_out = (f"{a.name}_{s}" for a in automata for s in range(len(a.states)) if not a.admits(s))
    yield comment("They miss the start, or a character leads out of them, or they hold a member.")
    yield f"(assert {any_of([missed, leaves, all_of(['before', negated(any_of(ruled_out))])])})"
