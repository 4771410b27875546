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
    """No subject qualifies if none of these queries has a member, which `confirm` asks z3."""

    queries: tuple[Query, ...] = ()


class Undecided(NamedTuple):
    reason: str


Answer = Found | Absent | Undecided
