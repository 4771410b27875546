"""Runs a regex's tree one character at a time, with look-arounds carried along as obligations."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from policylint.model import charset
from policylint.model.charset import CharSet
from policylint.model.errors import LimitError
from policylint.model.limits import MAX_PATTERN_LENGTH
from policylint.syntax.regex_tree import (
    Ahead,
    Alternation,
    Behind,
    Loop,
    Sequence,
    Tree,
    Untranslated,
)

# Each optional repetition nests the Pattern one level deeper.
_MOST_OPTIONAL = 64
_MOST_MOVES = 50_000


class TooIntricate(Exception):
    """The translation would take too long, or be too large to be of use."""


class Thread(NamedTuple):
    """One way in which a match may go on.

    `behind` holds those of the sets that the node looks back at that have the last character.
    Each of `owed` is an open look-ahead: whether it is negated, and its own threads.
    """

    node: int
    behind: frozenset[CharSet] = frozenset()
    owed: frozenset[tuple[bool, frozenset[Thread]]] = frozenset()


MATCHED = Thread(0)


class _Node(NamedTuple):
    """Goes on to any of `following`: after one character of a CharSet, or if a look holds."""

    test: CharSet | Behind | tuple[bool, int] | None
    following: list[int]


class Machine:
    """Where the tree is not understood, it matches all that it may if `upper`, or else nothing.

    `guessed` then names the feature.
    """

    def __init__(self, tree: Tree, upper: bool) -> None:
        self.guessed: str | None = None
        self._nodes = [_Node(charset.ALL, [0])]
        self._looped: set[int] = set()
        self._looks_back: dict[int, frozenset[CharSet]] = {}
        self._ready: dict[Thread, list[Thread]] = {}
        self._moves: dict[tuple[Thread, str], list[Thread]] = {}
        self._budget = _MOST_MOVES
        self.start = Thread(self._compile(tree, 0, upper))

    def _add(self, test: CharSet | Behind | tuple[bool, int] | None, *following: int) -> int:
        if len(self._nodes) > MAX_PATTERN_LENGTH:
            raise LimitError(f"a regex repeats to more than {MAX_PATTERN_LENGTH:,} characters")
        self._nodes.append(_Node(test, list(following)))
        return len(self._nodes) - 1

    def _compile(self, tree: Tree, then: int, upper: bool) -> int:
        if isinstance(tree, Sequence):
            for item in reversed(tree.items):
                then = self._compile(item, then, upper)
            return then if tree.items else self._add(None, then)
        if isinstance(tree, Alternation):
            return self._add(None, *[self._compile(option, then, upper) for option in tree.options])
        if isinstance(tree, Loop):
            return self._loop(tree, then, upper)
        if isinstance(tree, Ahead):
            inner = self._compile(tree.inner, 0, upper != tree.negated)
            return self._add((tree.negated, inner), then)
        if isinstance(tree, Untranslated):
            self.guessed = tree.feature
            return self._compile(tree.within, then, upper) if upper else self._add(None)
        return self._add(tree, then)

    def _loop(self, loop: Loop, then: int, upper: bool) -> int:
        inner, least, most = loop
        if most is not None and most - least > _MOST_OPTIONAL:
            self.guessed = f"more than {_MOST_OPTIONAL} optional repetitions"
            most = None if upper else least + _MOST_OPTIONAL
        if most is None:
            start = self._add(None, then)
            self._nodes[start].following.append(self._compile(inner, start, upper))
            if any(type(node.test) is tuple for node in self._nodes[start:]):
                self._looped.update(range(start, len(self._nodes)))
        else:
            start = self._add(None, then)
            for _ in range(most - least):
                start = self._add(None, then, self._compile(inner, start, upper))
        for _ in range(least):
            start = self._compile(inner, start, upper)
        return start

    def spend(self, moves: int = 1) -> None:
        self._budget -= moves
        if self._budget < 0:
            raise TooIntricate

    def may_owe_again(self, thread: Thread) -> bool:
        """Whether the thread is in a loop that holds a look-ahead."""
        return thread.node in self._looped

    def _sets_behind(self, start: int) -> frozenset[CharSet]:
        """What is looked back at before the next character is read."""
        if start not in self._looks_back:
            found, reached, pending = set(), {start}, [start]
            while pending:
                self.spend()
                test, following = self._nodes[pending.pop()]
                if isinstance(test, Behind):
                    found.add(test.members)
                elif isinstance(test, tuple):
                    following = [*following, test[1]]
                if not isinstance(test, int):
                    pending += set(following) - reached
                    reached.update(following)
            self._looks_back[start] = frozenset(found)
        return self._looks_back[start]

    def _readers(self, thread: Thread) -> list[Thread]:
        """Where the thread can get to without reading: each is about to read a character."""
        if thread not in self._ready:
            reached: dict[Thread, bool] = {}
            pending = [thread]
            while pending:
                self.spend()
                current = pending.pop()
                if current in reached:
                    continue
                node, behind, owed = current
                test, following = self._nodes[node]
                reached[current] = isinstance(test, int)
                if isinstance(test, Behind):
                    if (test.members in behind) == test.negated:
                        continue
                elif isinstance(test, tuple):
                    owed |= {(test[0], frozenset([Thread(test[1], behind)]))}
                if not reached[current]:
                    pending += [Thread(after, behind, owed) for after in following]
            self._ready[thread] = [reader for reader, reads in reached.items() if reads]
        return self._ready[thread]

    def accepts(self, thread: Thread) -> bool:
        """Whether the text may end here."""
        return any(
            node == 0 and all(any(map(self.accepts, own)) != negated for negated, own in owed)
            for node, _, owed in self._readers(thread)
        )

    def splits(self, thread: Thread) -> set[CharSet]:
        """Two characters that none of these sets tells apart move the thread alike."""
        found = set()
        for node, _, owed in self._readers(thread):
            test, (after,) = self._nodes[node]
            assert isinstance(test, int)
            found |= {test, *self._sets_behind(after)}
            found.update(*(self.splits(other) for _, own in owed for other in own))
        return found

    def run(self, threads: Iterable[Thread], text: str) -> list[Thread]:
        for character in text:
            threads = dict.fromkeys(new for old in threads for new in self._move(old, character))
            if not threads:
                break
        return [MATCHED] if any(map(self._has_matched, threads)) else list(threads)

    def _has_matched(self, thread: Thread) -> bool:
        return any(node == 0 and not owed for node, _, owed in self._readers(thread))

    def _move(self, thread: Thread, character: str) -> list[Thread]:
        if (thread, character) not in self._moves:
            bit, moved = 1 << ord(character), []
            for node, _, owed in self._readers(thread):
                self.spend()
                test, (after,) = self._nodes[node]
                if isinstance(test, int) and test & bit:
                    still = [(negated, self.run(own, character)) for negated, own in owed]
                    if any(own == ([MATCHED] if negated else []) for negated, own in still):
                        continue
                    behind = frozenset(each for each in self._sets_behind(after) if each & bit)
                    open_looks = ((n, frozenset(own)) for n, own in still if own not in _SETTLED)
                    moved.append(Thread(after, behind, frozenset(open_looks)))
            self._moves[thread, character] = moved
        return self._moves[thread, character]


_SETTLED: tuple[list[Thread], ...] = ([], [MATCHED])
