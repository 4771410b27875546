"""Proposes guards that would end an excess."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from itertools import combinations_with_replacement

from policylint.edits.compile.excess import Excess, Extent
from policylint.model.action import Action, Kind
from policylint.model.glob import Glob, escape
from policylint.model.rule import Role

_ODD_NAMES = ("...", '"')  # Gemini CLI stops a name that holds one


def guards_for(excess: Excess) -> Iterator[tuple[Glob, ...]]:
    """Each choice is a few globs to prompt for; the narrowest comes first."""
    entry, action = excess.entry, excess.action
    if excess.variant:
        yield from [_shell(excess.variant.guard)] if excess.variant.guard else []
    elif action is None:
        return
    elif action.kind is Kind.TOOL:
        yield (Glob(Kind.TOOL, action.value),)
    elif action.kind is Kind.SHELL:
        yield from _of_command(excess, action.value)
    elif entry.rule.origin.role is Role.BUILTIN and action.value.startswith("~/."):
        own = escape("/".join(action.value.split("/")[:3]))  # where the agent keeps its files
        yield (Glob(action.kind, f"{own}/**"),)
        yield (Glob(action.kind, own),)
    elif excess.reach is Extent.SPELLINGS:
        if action.kind.is_path and not entry.tool:
            yield from _of_odd_name(action)
    elif excess.reach is Extent.ORDINARY:
        if excess.stopper and excess.stopper.globs:
            yield excess.stopper.globs
            # Some agents take `folder/**` for the folder too.
            yield tuple(g._replace(text=g.text.removesuffix("/**")) for g in excess.stopper.globs)
            if action.kind.is_path:
                yield tuple(g._replace(text=f"{g.text}/**") for g in excess.stopper.globs)
        elif action.kind.is_path:
            yield from names_in(excess, action.value)
        if entry.rule.origin.role is Role.BUILTIN and entry.rule.globs:
            yield entry.rule.globs
        if not entry.is_written and not excess.is_exception:
            yield (Glob(action.kind, "**" if action.kind.is_path else "*"),)


def _of_command(excess: Excess, line: str) -> Iterator[tuple[Glob, ...]]:
    texts = [glob.text for glob in excess.stopper.globs] if excess.stopper else []
    if excess.reach is Extent.QUOTED:
        if opening := re.match(r"""[^"']* ["']""", line):
            yield _shell(f"{escape(opening[0])}*")
    elif excess.reach is Extent.OPERANDS:
        if excess.stem:
            yield _shell(f"{escape(excess.stem)} *")
    elif excess.reach is Extent.SPELLINGS:
        if "$" in line and excess.entry.is_written:
            yield _shell("*$*")
    elif texts and "*" not in texts:
        yield _shell(*texts)


def _of_odd_name(action: Action) -> Iterator[tuple[Glob, ...]]:
    for text in _ODD_NAMES:
        if text in action.value:
            yield Glob(action.kind, f"**/*{text}*"), Glob(action.kind, f"**/*{text}*/**")


def names_in(excess: Excess, path: str) -> Iterator[tuple[Glob, ...]]:
    """For a built-in guard that no globs describe: the name in the path that it objects to."""
    stopper, kind = excess.stopper, excess.entry.rule.kind
    if stopper is None or stopper.origin.role is not Role.BUILTIN:
        return

    def stops(relative: str) -> bool:
        return stopper.upper.matches(excess.entry.policy.places.absolute(relative))

    if stops("example"):
        return
    for name in path.split("/"):
        if name.startswith(".") and kind is Kind.WRITE:
            yield Glob(kind, "**/.*"), Glob(kind, "**/.*/**")
        if stops(name) or stops(f"{name}/example"):
            text = _generalised(name, stops)
            below = [Glob(kind, f"**/{text}/**")] if stops(f"{name}/example") else []
            yield Glob(kind, f"**/{text}"), *below


def _generalised(name: str, stops: Callable[[str], bool]) -> str:
    """The name, with a wildcard for the longest part of it that does not matter."""
    cuts = sorted({0, len(name), *(n for m in re.finditer(r"[-_.]", name) for n in m.span())})
    gaps = sorted(combinations_with_replacement(cuts, 2), key=lambda gap: gap[0] - gap[1])
    for start, end in gaps:
        if all(stops(name[:start] + filler + name[end:]) for filler in ("example", "1")):
            return f"{escape(name[:start])}*{escape(name[end:])}"
    return escape(name)


def _shell(*texts: str) -> tuple[Glob, ...]:
    return tuple(Glob(Kind.SHELL, text) for text in texts)
