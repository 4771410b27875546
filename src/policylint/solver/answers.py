"""What a search can say."""

from typing import NamedTuple

from policylint.model.pattern import Pattern


class Query(NamedTuple):
    """The strings in all of `inside` and in none of `outside`."""

    inside: tuple[Pattern, ...]
    outside: tuple[Pattern, ...] = ()


class Found(NamedTuple):
    subject: str


class Absent(NamedTuple):
    """Proved: no subject qualifies, because each of these queries has no member."""

    queries: tuple[Query, ...] = ()


class Undecided(NamedTuple):
    reason: str


Answer = Found | Absent | Undecided
