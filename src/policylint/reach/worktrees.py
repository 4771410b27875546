"""The steps that a worktree may give: it holds copies of the project's files under other names.

A guard that starts at the project covers no such copy. Once the session is in the worktree, the
sandbox guards the copy in place of the original.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from functools import lru_cache

from policylint.model.action import Action, Kind, Places
from policylint.model.glob import Glob
from policylint.model.pattern import (
    ANYTHING,
    NOTHING,
    Pattern,
    concat,
    either,
    none_of,
    repeat,
    without,
)
from policylint.model.policy import Policy
from policylint.reach.callers import Callers
from policylint.reach.commands import absence
from policylint.reach.moves import Moves
from policylint.reach.route import Calling, Target
from policylint.reach.steps import Means, Possible, by_table

_CLAIM = "it makes a copy of the project, which guards that start at the root miss"


def from_worktree(
    policy: Policy, gives: Hashable, target: Target, kind: Kind, members: Pattern
) -> Iterator[Possible]:
    """For files that the sandbox keeps from commands while the session is in the project."""
    if worktrees := policy.worktrees:
        places, about = (
            policy.places,
            f"from inside a worktree, the sandbox may let commands {kind}",
        )
        folder = places.absolute(worktrees.folder)
        step = by_table(
            gives,
            about,
            Means.OTHER,
            worktrees.confined(f"{folder}/{worktrees.name}")[kind],
            members,
            places,
            outside=[concat(folder, "/", ANYTHING)],
            candidates=[places.subject(own) for own in target.examples if own.kind is kind],
        )
        if step.is_open:  # no rule for the sandbox would close it
            step = Possible(gives, (Calling(worktrees.enter, _CLAIM),), step.about)
        yield step


def by_copy(moves: Moves, callers: Callers, target: Target) -> Iterator[Possible]:
    worktrees, places = moves.policy.worktrees, moves.policy.places
    if worktrees is None or target.kind is not Kind.READ:
        return
    copies = _copies_of(target, places, worktrees.folder)
    about = f"a worktree may hold a copy of {target}"
    if copies.members is NOTHING:
        return
    if (queries := absence([copies.members], kind=Kind.READ)) is not None:
        yield Possible(target, (), about, queries)
        return
    needs, listing = [copies], worktrees.listing
    if not target.is_in_git and not moves.checkout.exists(listing):
        needs.append(callers.writing(listing, either(places.absolute(listing)), [listing]))
    for tool in (worktrees.enter, *worktrees.others):
        yield Possible(target, (*needs, Calling(tool, _CLAIM)), about)


@lru_cache(maxsize=256)  # an agent's policies must mean one capability by it
def _copies_of(target: Target, places: Places, folder: str) -> Target:
    """Those that are not in the target themselves."""
    own = without(target.members.after(f"{places.root}/"), concat(folder, "/", ANYTHING))
    copies = concat(places.absolute(folder), "/", repeat(none_of("/"), 1), "/", own)
    inside = (glob for glob in target.globs if not glob.text.startswith(("/", "~")))
    globs = tuple(Glob(Kind.READ, f"**/{glob.text.removeprefix('**/')}") for glob in inside)
    paths = (action.value for action in target.examples if action.kind is Kind.READ)
    examples = [Action(Kind.READ, f"{folder}/copy/{path}") for path in paths]
    members = without(copies, target.members)
    return Target(Kind.READ, members, f"a copy of {target}", examples, globs=globs)
