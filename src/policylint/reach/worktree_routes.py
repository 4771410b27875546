"""The steps through a worktree that surely read a file of the project."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from policylint.model.action import Action, Decision, Kind
from policylint.model.policy import Worktrees
from policylint.reach.moves import Moves
from policylint.reach.plans import COPY, Aim, Put, Run, way_up
from policylint.reach.route import Move, Route, Way
from policylint.syntax.gitignore import IgnoreLine

_MOVED = "in a worktree, the sandbox guards that copy of the project in place of the original"


def worktree_routes(
    moves: Moves, read: Action, route_to: Callable[[Aim], Route | None]
) -> Iterator[Route]:
    """There are none where a hook makes the worktrees, in its own way."""
    policy, path = moves.policy, read.value
    worktrees = policy.worktrees
    if worktrees is None or not re.fullmatch(r"[\w.][\w./-]+", path):
        return
    enter = moves.take(Action(Kind.TOOL, worktrees.enter))
    is_replaced = any(hook.event == "WorktreeCreate" for hook in policy.hooks)
    if enter is None or is_replaced or moves.trust.accepting(worktrees.enter):
        return
    enter, folder = (
        enter._replace(arguments=(("name", worktrees.name),)),
        f"{worktrees.folder}/{worktrees.name}",
    )
    if policy.sandbox:
        table = worktrees.confined(policy.places.absolute(folder))[Kind.READ]
        rule, doubted = table.first(policy.places.absolute(path))
        # The agent still checks an operand against its rules, but expands no glob to do so.
        spelt = "/".join(name[:-1] + "*" for name in path.split("/"))
        original = way_up(folder) + spelt
        is_open = rule.decision is Decision.ALLOW and not doubted
        route = _showing(moves, original, route_to) if is_open else None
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


def _showing(moves: Moves, path: str, route_to: Callable[[Aim], Route | None]) -> Route | None:
    if route := route_to(Run("cat", (path,), outside=False, shown=True)):
        return route
    read = moves.take(Action(Kind.READ, COPY))
    route = route_to(Run("cp", (path, COPY), outside=False)) if read else None
    return route._replace(moves=(*route.moves, read)) if route and read else None


def _within(moves: Moves, folder: str, move: Move) -> Iterator[Move]:
    """The rules for file tools now start at the worktree too."""
    action = move.action
    path = action.value if action.kind.is_path else action.path
    if path is None or path.startswith(("/", "~")):
        yield move
    elif action.path:
        if move.replaced is not None:  # the tool takes a relative path from the working folder
            move = move._replace(arguments=(("file_path", path),))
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
    listed = [own for own in map(IgnoreLine.parse, lines) if own]
    if not any(own.negated for own in listed) and any(
        own.ignored().matches(path) for own in listed
    ):
        return ()
    route = route_to(Put(worktrees.listing, f"{path}\n"))
    return route and route.moves
