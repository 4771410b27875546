"""Proposes guards that would end an excess."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import combinations_with_replacement

from policylint.edits.compile.carrying import nearest
from policylint.edits.compile.excess import ExtraAction, TargetAllow, runs_freely
from policylint.edits.compile.result import Cause
from policylint.edits.compile.target import Piece, TargetAgent
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import encode
from policylint.model.glob import Glob, RuleSpec, escape
from policylint.model.policy import Policy
from policylint.model.rule import Role

_ODD_NAMES = ("...", '"')  # Gemini CLI stops a name that holds one


def guards_for(excess: ExtraAction, target: TargetAgent) -> Iterator[list[RuleSpec]]:
    """Each choice is a few rules; the narrowest comes first."""
    stopper = excess.stopper
    for globs in _globs(excess, excess.action) if excess.action else ():
        decision = stopper.decision if stopper and stopper.globs == globs else Decision.ASK
        yield [spec for glob in globs for spec in nearest(target, decision, glob)]


def against_prefix(excess: ExtraAction, target: TargetAgent) -> list[RuleSpec]:
    """For a wrapper, variable or quote that the target looks through before a program's name."""
    if excess.is_plain or not (excess.is_of_builtin and excess.action):
        return []
    specs, subject = next(guards_for(excess, target)), encode(excess.action.value)
    return specs * any(r.pattern.matches(subject) for own in specs for r in target.entries(own))


def against_command(
    allow: TargetAllow, source: Policy, target: TargetAgent, plan: Iterable[Piece]
) -> Iterator[list[RuleSpec]]:
    """A built-in allow cannot be left out, so all but the bare command prompts, or all of it."""

    def runs(line: str) -> bool:
        return runs_freely(source, Action(Kind.SHELL, line))

    specs = (own for own in plan if isinstance(own, RuleSpec) and own.decision is Decision.ALLOW)
    is_needed = runs("ls") or any(spec.glob.kind is Kind.SHELL for spec in specs)
    texts = [glob.text for glob in allow.rule.globs] if is_needed else ["*"]
    # Unlike ` *`, a final ` **` needs a further word.
    for own in ([f"{t}*" if t.endswith(" *") and runs(t[:-2]) else t for t in texts], texts):
        yield [s for text in own for s in nearest(target, Decision.ASK, Glob(Kind.SHELL, text))]


def _globs(excess: ExtraAction, action: Action) -> Iterator[tuple[Glob, ...]]:
    allow, (kind, value, _) = excess.allow, action
    stopping = excess.stopper.globs if excess.stopper else ()
    is_built_in = allow.rule.origin.role is Role.BUILTIN
    if excess.guard or kind is Kind.TOOL:
        yield (Glob(kind, excess.guard or value),)
    elif kind is Kind.SHELL:
        if excess.is_plain and stopping and Glob(kind, "*") not in stopping:
            yield stopping
        elif excess.cause is Cause.SPELLING and "$" in value and allow.is_written:
            yield (Glob(kind, "*$*"),)
    elif is_built_in and value.startswith("~/."):
        own = escape("/".join(value.split("/")[:3]))  # where the agent keeps its files
        yield from ((Glob(kind, text),) for text in (f"{own}/**", own))
    elif not excess.is_plain:
        for text in (text for text in _ODD_NAMES if kind.is_path and text in value):
            yield Glob(kind, f"**/*{text}*"), Glob(kind, f"**/*{text}*/**")
    else:
        if stopping:
            yield stopping
            # Some agents take `folder/**` for the folder too.
            yield tuple(g._replace(text=g.text.removesuffix("/**")) for g in stopping)
            yield tuple(g._replace(text=f"{g.text}/**") for g in stopping if kind.is_path)
        elif kind.is_path:
            yield from names_in(excess, value)
        if is_built_in:
            yield allow.rule.globs
        if not allow.is_written and not excess.is_exception:
            yield (Glob(kind, "**" if kind.is_path else "*"),)


def names_in(excess: ExtraAction, path: str) -> Iterator[tuple[Glob, ...]]:
    """For a built-in guard that no globs describe: the name in the path that it objects to."""
    stopper, kind = excess.stopper, excess.allow.rule.kind
    if stopper is None or stopper.origin.role is not Role.BUILTIN:
        return

    def stops(relative: str) -> bool:
        return stopper.upper.matches(excess.allow.policy.places.absolute(relative))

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
