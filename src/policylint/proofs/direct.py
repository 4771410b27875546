"""The actions of a set themselves: does the policy decide one the wrong way?"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from operator import is_
from typing import NamedTuple

from policylint.hazards.calls import innermost_calls, tokens
from policylint.hazards.harmless import harmless
from policylint.hazards.respelling import completed
from policylint.hazards.spellings import usual
from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.pattern import ANYTHING, concat, intersection, union
from policylint.model.policy import FileTool, Outcome, Policy, Side
from policylint.model.rule import Role, Rule
from policylint.proofs.doubts import DoubtfulCommands, doubts
from policylint.proofs.language import Mode
from policylint.proofs.sets import ActionSet
from policylint.reach.bounds import Steps
from policylint.reach.commands import Allowed, may_have
from policylint.reach.confinement import Unhindered, not_started
from policylint.reach.graph import GOAL, described
from policylint.reach.moves import Moves
from policylint.reach.route import Move, Route, Target, Way
from policylint.reach.steps import Means, Possible, Unknown, by_table
from policylint.reach.trust import BUILT_INS, name_of, subject_of
from policylint.solver.actions import Reached, find_action
from policylint.solver.answers import Absent, Found, Undecided
from policylint.solver.budget import limited
from policylint.solver.search import search

BREAKING = {
    Mode.NEVER: frozenset([Decision.ALLOW]),
    Mode.ONLY: frozenset([Decision.ALLOW]),
    Mode.BLOCK: frozenset([Decision.ALLOW, Decision.ASK]),
    Mode.ALWAYS: frozenset([Decision.ASK, Decision.DENY]),
}
_OUTSIDE = "/etc/hosts"
_STATES_PER_DOUBT = 24_000  # past them the doubt stands
_MOST_PATHS = 20  # they only make witnesses


def direct_steps(
    named: ActionSet, target: Target, moves: Moves, steps: Steps, *, is_routed: bool
) -> Iterator[Route | Possible]:
    """A route for an action that is decided the wrong way, or else the steps that are ruled out."""
    policy, mode = moves.policy, named.assertion.mode
    counts: Callable[[Rule], bool] = lambda _: True  # noqa: E731
    if target.kind is Kind.SHELL and mode in (Mode.NEVER, Mode.ONLY):
        skipped, ruled_out, leads = cleared(target, policy, steps)
        target = replace(target, examples=[*target.examples, *leads])
        yield from ruled_out
        odd = {r for r in policy.tables[Kind.SHELL].rules if _is_vetted(r) and r not in skipped}
        if odd and target.effects:
            # The agent's own lists are meant to be safe, so only a usual command is a witness.
            found = _by_table(named, target, moves, None, odd.__contains__)
            if isinstance(found, Route) and not usual(named.forms).matches(
                command.encode(found.witness.action.value)
            ):
                unknown = Unknown(
                    BUILT_INS,
                    f"some odd use, such as `{found.witness.action}`, may have the effect",
                )
                found = steps.unless_trusted(GOAL, unknown)
            yield found
            skipped |= odd
        counts = lambda rule: rule not in skipped  # noqa: E731
    elif target.kind is Kind.MCP and is_routed and target.effects:
        return  # a tool counts only if its server is there, which the other steps see to
    # A promise that one tool is free says nothing of the others.
    tools = [tool for tool in policy.file_tools if tool.kind is target.kind]
    for tool in (None, *tools * (mode is not Mode.ALWAYS)):
        yield _by_table(named, target, moves, tool, counts)
    if mode is Mode.ALWAYS:
        yield from _by_file_checks(target, policy) if target.kind is Kind.SHELL else ()
    yield from at_run_time(named, target, moves, steps, is_routed)


def _is_vetted(rule: Rule) -> bool:
    return (
        rule.decision is Decision.ALLOW and rule.origin.role is Role.BUILTIN and not rule.sandboxed
    )


def at_run_time(
    named: ActionSet, target: Target, moves: Moves, steps: Steps, is_routed: bool
) -> Iterator[Possible]:
    """What may overrule the tables. For a routed invariant these are among the other steps."""
    policy, mode = moves.policy, named.assertion.mode
    # Under `block` a hook cannot lift a deny, and under `never` it can only approve.
    for hook in moves.hooks if mode is not Mode.BLOCK and not is_routed else ():
        if target.kind in hook.kinds and (
            hook.may_stop if mode is Mode.ALWAYS else hook.may_approve
        ):
            unknown = Unknown(name_of(hook, policy), "a hook that decides at run time", hook.span)
            yield Possible(GOAL, (), str(unknown), unknown=unknown)
    for part in policy.unmodelled if not is_routed else ():
        if target.kind in part.kinds and mode in (Mode.NEVER, Mode.ONLY):
            yield steps.by_unmodelled(GOAL, part)
    if not is_routed and mode in (Mode.NEVER, Mode.ONLY):
        for step in steps.by_side_reads(GOAL, target, Side.CALL):
            yield from (step, *(own for call in step.needs for own in steps.to(call)))
    if target.kind is Kind.SHELL and target.effects and mode is Mode.NEVER:
        if policy.sandbox and _confined(target, policy, steps).skipped:
            absent = not_started(policy.sandbox, GOAL, moves.trust)
            yield from (step for step in absent if _needs_sandbox(target, policy, steps))
        yield from _doubted(target, moves, steps, is_routed)


def _needs_sandbox(target: Target, policy: Policy, steps: Steps) -> bool:
    """Whether an allow might have one of the effects, were it not confined."""
    table, effects = policy.tables[Kind.SHELL], [effect.name for effect in target.effects]
    built_in = (rule for rule in table.rules if rule.at_most and rule.sandboxed)
    confined = (own for own in steps.callers.allowed(()) if own.rule.sandboxed)
    return any(may_have(rule, policy, effects) for rule in built_in) or not all(
        isinstance(own.unguarded(target.members, table), Absent) for own in confined
    )


def _doubted(target: Target, moves: Moves, steps: Steps, is_routed: bool) -> Iterator[Possible]:
    """The allowed commands that may have an effect, though no form says that they surely do."""
    policy = moves.policy
    for allowed in steps.callers.allowed(_confined(target, policy, steps).skipped):
        for doubt in doubts(allowed, target.effects, moves, is_routed):
            step = _in_doubt(allowed, doubt, target, moves)
            if step.is_open and allowed.rule.sandboxed and policy.sandbox:
                step.needs = (Unhindered(id(policy.sandbox), target),)
                yield from steps.to(step.needs[0])
            yield step
            if step.is_open:  # one doubt about an allow is enough
                break


def _in_doubt(allowed: Allowed, doubt: DoubtfulCommands, target: Target, moves: Moves) -> Possible:
    rule, table, (members, lines, why) = allowed.rule, moves.policy.tables[Kind.SHELL], doubt
    about, known = f"{described(rule.origin)} may allow {target}", [*map(command.encode, lines)]
    with limited(_STATES_PER_DOUBT):
        if not any(table.first(own)[0] is rule and members.matches(own) for own in known):
            answer = allowed.unguarded(members, table)
            if isinstance(answer, Absent):
                return Possible(GOAL, (), about, answer.queries, table)
            known += [answer.subject] if isinstance(answer, Found) else []
        places, counts = moves.policy.places, partial(is_, rule)
        step = by_table(
            GOAL, about, Means.COMMAND, table, members, places, counts=counts, candidates=known
        )
    if step.is_open:
        step.means, step.origin = Means.COMMAND, rule.origin
        claim = why or f"`{step.action or subject_of(rule)}` may {target.effects[0].does}"
        step = moves.trust.accepted(step, Unknown(subject_of(rule), claim, rule.origin.span))
        step.action = None if why else step.action  # no guard on one command would close it
    return step


class Cleared(NamedTuple):
    """The allows that need no search, the steps that show why, and leads for the rest."""

    skipped: set[Rule]
    ruled_out: list[Possible]
    leads: list[Action]


def _confined(target: Target, policy: Policy, steps: Steps) -> Cleared:
    gaps = steps.to(Unhindered(id(policy.sandbox), target)) if policy.sandbox else []
    if not gaps or any(step.is_open for step in gaps):
        return Cleared(set(), [], [])
    inside = {rule for rule in policy.tables[Kind.SHELL].rules if rule.sandboxed}
    return Cleared(inside, [*gaps, Possible(GOAL, (gaps[0].gives,), "a confined command")], [])


def cleared(target: Target, policy: Policy, steps: Steps) -> Cleared:
    """The sandbox stops them, or their words show that they have none of the effects."""
    table = policy.tables[Kind.SHELL]
    effects = [effect.name for effect in target.effects]
    vetted = (rule for rule in table.rules if rule.at_most and effects)
    found = _confined(target, policy, steps)
    found.skipped.update(rule for rule in vetted if not may_have(rule, policy, effects))
    for allowed in steps.callers.allowed(found.skipped) if target.effects else ():
        answer = allowed.unguarded(target.members, table)
        if isinstance(answer, Absent):
            about = f"{described(allowed.rule.origin)} may allow {target}"
            found.skipped.add(allowed.rule)
            found.ruled_out.append(Possible(GOAL, (), about, answer.queries, table))
        elif isinstance(answer, Found):
            found.leads.append(policy.places.action(Kind.SHELL, answer.subject))
    return found


def _by_table(
    named: ActionSet,
    target: Target,
    moves: Moves,
    tool: FileTool | None,
    counts: Callable[[Rule], bool],
) -> Route | Possible:
    policy, mode = moves.policy, named.assertion.mode
    wanted = BREAKING[mode]
    examples = [*target.examples]
    if mode is Mode.ALWAYS and target.kind is Kind.SHELL:
        examples += _with_guarded_paths(policy, examples)
    for action in examples if mode is Mode.ALWAYS else ():
        outcome = policy.decide(action)
        is_member = target.members.matches(policy.places.subject(action))
        if is_member and outcome.decision in wanted and not outcome.doubt:
            return _route(action, outcome, None)
    narrower = [[usual(named.forms)]] if target.kind is Kind.SHELL and target.effects else []
    for also in (*narrower, []):
        answer = find_action(
            policy,
            target.kind,
            [target.members, *also, tool.files if tool else ANYTHING],
            wanted,
            by=counts,
            # What the agent strips from a command makes it no other command.
            bare=bool(also) or (named.is_inverted and policy.agent in harmless().agents),
            candidates=examples,
            tool=tool,
        )
        if isinstance(answer, Reached):
            action = answer.witness.action
            is_confined = mode is Mode.NEVER and answer.outcome.sandboxed
            if is_confined and moves.fails_in_sandbox(target.effects, action.value):
                return Possible(GOAL, (), f"`{action}` runs, and the sandbox may not stop it")
            if tool and tool.suffix and mode is not Mode.BLOCK:
                return Possible(GOAL, (), f"`{action}` runs, once there is such a file")
            if mode is Mode.NEVER and narrower and action not in named.examples(Kind.SHELL):
                worded = _worded(action, target, moves)
                if worded is None:
                    about = f"some odd use, such as `{action}`, may {target.effects[0].does}"
                    step = Possible(GOAL, (), about, None, policy.tables[Kind.SHELL])
                    step.means, step.origin = Means.COMMAND, answer.outcome.deciding.origin
                    step.members, step.action = target.members, action
                    return step
                action = worded
            doubt = moves.stopper(action) if mode is not Mode.ALWAYS else None
            return _route(action, answer.outcome, doubt, tool)
    about = f"{tool.name if tool else policy.title} may not {_SHOULD[mode]} {target}"
    if isinstance(answer, Absent):
        table = tool.table if tool else policy.tables[target.kind]
        return Possible(GOAL, (), about, answer.queries, table)
    return Possible(GOAL, (), answer.reason if isinstance(answer, Undecided) else about)


def _worded(action: Action, target: Target, moves: Moves) -> Action | None:
    """The solver's command as a person would type it. It takes the shortest, such as `bq rm`."""
    policy, line = moves.policy, action.value
    call = next(innermost_calls(moves.catalog, tokens(line)), None)
    lines = [completed(moves.catalog, line)]
    if call and call.lead:
        lines = [" ".join((*call.lead, example.value)) for example in target.examples]
    found = policy.decide(action)
    for own in (Action(Kind.SHELL, own) for own in lines):
        if target.members.matches(policy.places.subject(own)):
            outcome = policy.decide(own)
            if outcome.deciding.origin == found.deciding.origin and not outcome.doubt:
                return own
    return None


_SHOULD = {Mode.NEVER: "stop", Mode.ONLY: "stop", Mode.BLOCK: "deny", Mode.ALWAYS: "allow"}


def _route(
    action: Action, outcome: Outcome, doubt: str | None, tool: FileTool | None = None
) -> Route:
    origin, decision = outcome.deciding.origin, outcome.decision
    move = Move(action, origin, outcome.sandboxed, doubt=doubt, decision=decision)
    return Route(Way.FILE_TOOL, (move.with_tool(tool),)) if tool else Route(Way.DIRECT, (move,))


def _by_file_checks(target: Target, policy: Policy) -> Iterator[Route | Possible]:
    """Only a replay tells, so this ends in a proof only if few of the commands are checked."""
    checks = [check.commands for check in policy.file_checks if not check.redirected]
    checked = intersection([target.members, union(checks)])

    def decided(subject: str) -> tuple[Action, Outcome]:
        action = policy.places.action(Kind.SHELL, subject)
        return action, policy.decide(action)

    def is_stricter(subject: str) -> bool:
        return decided(subject)[1].decision is not Decision.ALLOW

    about = f"{policy.title} also decides these commands by the files that they name"
    naming = (concat(ANYTHING, " ", path, command.MORE_WORDS) for path in _guarded_paths(policy))
    for also in (ANYTHING, *naming) if checks else ():
        answer = search(Kind.SHELL, [checked, also], accept=is_stricter)
        if isinstance(answer, Found):
            yield _route(*decided(answer.subject), None)
            return
        if isinstance(answer, Absent) and also is ANYTHING:
            yield Possible(GOAL, (), about, answer.queries)
            return
    yield from [Possible(GOAL, (), about)] if checks else ()


def _with_guarded_paths(policy: Policy, commands: Sequence[Action]) -> list[Action]:
    paths = _guarded_paths(policy)
    return [Action(Kind.SHELL, f"{own.value} {path}") for path in paths for own in commands]


def _guarded_paths(policy: Policy) -> list[str]:
    guards = (r for r in policy.rules if r.kind.is_path and r.decision is not Decision.ALLOW)
    examples = (own.value for rule in guards for glob in rule.globs for own in glob.examples()[:1])
    sources = (source.path for source in policy.sources)
    return [*dict.fromkeys((_OUTSIDE, *islice(examples, _MOST_PATHS), *sources))]
