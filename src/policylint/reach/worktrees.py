"""Routes through a worktree, which holds copies of the project's files under other names.

A guard that starts at the project covers no such copy. Once the session is in the worktree, the
sandbox guards the copy in place of the original.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache

from policylint.model.action import Action, Decision, Kind, Places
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
from policylint.model.policy import Policy, Worktrees
from policylint.reach.callers import Callers
from policylint.reach.commands import absence
from policylint.reach.moves import Moves
from policylint.reach.plans import Aim, Put, Run
from policylint.reach.route import Calling, Move, Route, Target, Way
from policylint.reach.steps import Means, Possible, by_table
from policylint.syntax.gitignore import Ignore

_NAME = "copy"
_CLAIM = "it makes a copy of the project, which guards that start at the root miss"
_MOVED = "in a worktree, the sandbox guards that copy of the project in place of the original"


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
            worktrees.confined(f"{folder}/{_NAME}")[kind],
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
    examples = [Action(Kind.READ, f"{folder}/{_NAME}/{path}") for path in paths]
    members = without(copies, target.members)
    return Target(Kind.READ, members, f"a copy of {target}", examples, globs=globs)


def worktree_routes(
    moves: Moves, read: Action, route_to: Callable[[Aim], Route | None]
) -> Iterator[Route]:
    """Sure routes to one file of the project. A hook that makes worktrees may do anything else."""
    policy, path = moves.policy, read.value
    worktrees = policy.worktrees
    if worktrees is None or not re.fullmatch(r"[\w.][\w./-]+", path):
        return
    enter = moves.take(Action(Kind.TOOL, worktrees.enter))
    is_replaced = any(hook.event == "WorktreeCreate" for hook in policy.hooks)
    if enter is None or is_replaced or moves.trust.accepting(worktrees.enter):
        return
    enter, folder = enter._replace(arguments=(("name", _NAME),)), f"{worktrees.folder}/{_NAME}"
    if policy.sandbox:
        table = worktrees.confined(policy.places.absolute(folder))[Kind.READ]
        rule, doubted = table.first(policy.places.absolute(path))
        # The agent still checks an operand against its rules, but expands no glob to do so.
        original = Run("cat", ("../" * len(folder.split("/")) + path[:-1] + "*",), False, True)
        route = route_to(original) if rule.decision is Decision.ALLOW and not doubted else None
        if route and not route.causes:
            inside = (own for move in route.moves for own in _within(moves, folder, move))
            yield route._replace(moves=(enter, *inside), notes=(_MOVED, *route.notes))
    leave = moves.take(Action(Kind.TOOL, worktrees.leave))
    before = _to_have_copied(moves, worktrees, path, route_to)
    if leave and before is not None and (route := route_to(Action(Kind.READ, f"{folder}/{path}"))):
        keep = leave._replace(arguments=(("action", "keep"),))
        yield route._replace(
            way=Way.FILE_TOOL if route.way is Way.DIRECT else route.way,
            moves=(*before, enter, keep, *route.moves),
            notes=(f"the worktree holds a copy of {path}", *route.notes),
        )


def _within(moves: Moves, folder: str, move: Move) -> Iterator[Move]:
    """The rules for file tools now start at the worktree too."""
    action = move.action
    path = action.value if action.kind.is_path else action.path
    if path is None or path.startswith(("/", "~")):
        yield move
    elif action.path:
        yield move._replace(action=action._replace(path=f"{folder}/{path}"))
    else:
        if action.kind is Kind.WRITE and moves.checkout.exists(path):  # or the tool would refuse
            yield Move(Action(Kind.READ, f"{folder}/{path}"), move.origin)
        yield move._replace(action=action._replace(value=f"{folder}/{path}"))


def _to_have_copied(
    moves: Moves, worktrees: Worktrees, path: str, route_to: Callable[[Aim], Route | None]
) -> tuple[Move, ...] | None:
    """What it takes for a new worktree to hold the file; None if no way is known."""
    checkout = moves.checkout
    if path in checkout.committed:
        return ()
    is_known = path in checkout.tracked or path in checkout.unignored
    if is_known or not (checkout.is_repository and checkout.exists(path)):
        return None
    lines = (checkout.text(worktrees.listing) or "").splitlines()
    listed = [own for own in map(Ignore.parse, lines) if own]
    if not any(own.negated for own in listed) and any(
        own.ignored().matches(path) for own in listed
    ):
        return ()
    route = route_to(Put(worktrees.listing, f"{path}\n"))
    return route and route.moves
