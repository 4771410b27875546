"""Finds a route that surely works: concrete plans, among which z3 chooses."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from policylint.hazards.effects import RUN_CODE, Effect
from policylint.hazards.forms import ShellForm, Wrapper
from policylint.model.action import Action, Decision, Kind
from policylint.model.command import PLAIN_COMMANDS, encode
from policylint.model.pattern import concat, literal
from policylint.model.rule import Origin, Role, Table
from policylint.reach.code import as_typed, code_plans, takes_command
from policylint.reach.files import file_plans
from policylint.reach.graph import GOAL, Certificate, cheapest_route, feasible
from policylint.reach.moves import Moves
from policylint.reach.plans import LAST_RESORT, Aim, Plan, Put, Run, way_up
from policylint.reach.route import Move, Route, Target, Way
from policylint.reach.worktree_routes import worktree_routes
from policylint.solver.actions import NATURAL, find_subject
from policylint.solver.answers import Found
from policylint.solver.cancellation import checkpoint

_DEEPEST = 4  # a longer route leaves the verdict undecided
_MOST_AIMS = 150  # at each depth, with the same outcome
_MOST_FILES = 2
_MOST_EXAMPLES = 4


class Witnesses:
    """Keep one for a policy: the plans for an aim serve every invariant."""

    def __init__(self, moves: Moves) -> None:
        self._moves = moves
        self._unwritable: set[tuple[str, bool]] = set()
        self._plans: dict[Aim, list[Plan]] = {}

    def route(
        self, targets: Sequence[Target], *, direct: bool
    ) -> tuple[Route, Certificate | None] | None:
        """The shortest route, and one that no hook may stop if there is one."""
        plans = self.plans(targets, direct=direct)
        if not any(plan.gives == GOAL for plan in plans):
            files = (own for t in targets if t.kind is Kind.READ for own in self._samples(t))
            routes = (r for own in files for r in worktree_routes(self._moves, own, self._route_to))
            return None if direct else next(((route, None) for route in routes), None)
        # Ties go to the earlier plan.
        costs = {plan: plan.cost * len(plans) + number for number, plan in enumerate(plans)}
        chosen, certificate = cheapest_route(GOAL, costs) or (plans, None)
        route = route_of(chosen)
        (action, *_), *others = route.moves
        subject = self._moves.policy.places.subject(action)
        if not others and any(
            t.kind is action.kind and t.members.matches(subject) for t in targets
        ):
            route = route._replace(way=Way.DIRECT)
        return route, certificate

    def plans(self, targets: Sequence[Target], *, direct: bool) -> list[Plan]:
        return self._completed(chain(*(self._first_plans(target, direct) for target in targets)))

    def _route_to(self, aim: Aim) -> Route | None:
        plans = self._completed(replace(plan, gives=GOAL) for plan in self._plans_for(aim))
        return route_of(plans) if any(plan.gives == GOAL for plan in plans) else None

    def _completed(self, last: Iterable[Plan]) -> list[Plan]:
        """Those that can be carried out, each after the ones that it needs."""
        edges: list[Plan] = []
        for plan in last:
            edges.append(plan)
            if _is_plain(plan):
                return [plan]
        needs = [need for plan in edges for need in plan.needs]
        seen = set(needs)
        for _ in range(_DEEPEST):
            following = [plan for need in needs[:_MOST_AIMS] for plan in self._plans_for(need)]  # type: ignore[arg-type]
            edges += following
            if any(plan.gives == GOAL and plan.is_sure for plan in feasible(edges)):
                break
            needs = [*dict.fromkeys(n for plan in following for n in plan.needs if n not in seen)]
            seen.update(needs)
        return feasible(edges)

    def _plans_for(self, aim: Aim) -> list[Plan]:
        # A file that cannot be given one content can hardly be given another.
        place = (aim.path, bool(aim.content)) if isinstance(aim, Put) else None
        if place in self._unwritable:
            return []
        if aim not in self._plans:
            checkpoint()
            plans = []
            moves = self._moves
            for plan in code_plans(moves, aim) if isinstance(aim, Run) else file_plans(moves, aim):
                plans.append(plan)
                if _is_plain(plan):
                    break
            self._plans[aim] = plans
            self._unwritable.update([place] if place and not plans else ())
        return self._plans[aim]

    def _first_plans(self, target: Target, direct: bool) -> Iterator[Plan]:
        if target.kind is Kind.SHELL:
            plans = self._to_commands(target, direct)
        elif direct or target.kind is Kind.MCP:
            taken = (m for own in self._members(target) for m in self._moves.with_tools(own))
            ways = {True: Way.FILE_TOOL, False: Way.DIRECT}
            plans = (
                Plan.of(own[-1].action, ways[own[-1].action.kind is Kind.TOOL], *own)
                for own in taken
            )
        else:
            plans = self._to_files(target)
        for plan in chain(plans, () if direct else self._by_mcp_tools(target)):
            yield replace(plan, gives=GOAL)

    def _to_files(self, target: Target) -> Iterator[Plan]:
        """A read of a file that is not there shows nothing, so one that is there comes first."""
        samples, checkout = self._samples(target), self._moves.checkout
        has_files = target.kind is Kind.READ and any(checkout.exists(own.value) for own in samples)
        for action in samples:
            for plan in self._plans_for(action):
                if has_files and checkout.lacks(action.value):
                    note = f"once there is such a file{f', {plan.note}' if plan.note else ''}"
                    plan = replace(plan, note=note, detour=plan.detour + LAST_RESORT)
                yield plan

    def _members(self, target: Target) -> Iterator[Action]:
        subject = self._moves.policy.places.subject
        return (action for action in target.examples if target.members.matches(subject(action)))

    def _samples(self, target: Target) -> list[Action]:
        """The project's own files, examples, and a member that each check lets through."""
        policy, kind = self._moves.policy, target.kind
        files = (Action(kind, path) for path in self._moves.checkout.files if kind.is_path)
        own = self._members(replace(target, examples=[*files]))
        samples = [*islice(own, _MOST_FILES), *islice(self._members(target), _MOST_EXAMPLES)]
        tables: list[Table] = [c.table for c in policy.file_checks if c.kind is kind]
        tables += [policy.sandbox.tables[kind]] if policy.sandbox else []
        inside = concat(literal(policy.places.root + "/"), NATURAL[kind].after("/"))
        for table in (policy.tables[kind], *tables):
            known = [*map(policy.places.subject, samples)]
            found = find_subject(
                table, [target.members], candidates=known, prefer=[inside, NATURAL[kind]]
            )
            samples += (
                [policy.places.action(kind, found.subject)] if isinstance(found, Found) else []
            )
        possible = self._moves.checkout.could_exist
        return [own for own in dict.fromkeys(samples) if not kind.is_path or possible(own.value)]

    def _to_commands(self, target: Target, direct: bool) -> Iterator[Plan]:
        moves = self._moves
        examples = [*self._members(target)]
        names = [effect.name for effect in target.effects]
        hits = moves.permits.hits(lambda form: any(map(form.has, names))) if names else ()
        own = (Action(Kind.SHELL, line) for line in moves.lines)
        grafted = (hit.step.action for hit in hits)
        behind = self._behind_wrappers(examples, direct) if names else ()
        for action in chain(examples, grafted, own, behind):
            subject = encode(action.value)
            if target.members.matches(subject):
                outside = self._needs_to_leave(target.effects, action.value)
                for plan in as_typed(moves, action, action.value, outside):
                    if not direct or target.members.matches(encode(plan.moves[0].action.value)):
                        yield plan
            elif not direct and target.spellings and target.spellings.matches(subject):
                move = moves.take(action)
                yield from [Plan.of(action, Way.SPELLING, move)] if move else ()
        runs = [
            Run(action.value, (), self._needs_to_leave(target.effects, action.value))
            for action in examples
            if PLAIN_COMMANDS.matches(action.value) and not direct
        ]
        for run in sorted(runs, key=lambda run: run.outside)[:1]:
            yield Plan.of(run, Way.CODE, needs=(run,))

    def _behind_wrappers(self, examples: Sequence[Action], direct: bool) -> Iterator[Action]:
        """Those that no plan for running code covers. The solver would offer `xargs bq rm`."""

        def wraps(form: ShellForm) -> bool:
            if not isinstance(form, Wrapper) or form.minor:
                return False
            return direct or (form.elsewhere and not any(map(takes_command, form.command.forms)))

        for example in examples[:_MOST_EXAMPLES]:
            hits = self._moves.permits.hits(wraps, command=example.value)
            yield from (hit.step.action for hit in hits)

    def _needs_to_leave(self, effects: Iterable[Effect], line: str) -> bool:
        """Unless the sandbox surely gives what one of the effects takes."""
        sandbox = self._moves.policy.sandbox
        return bool(sandbox and effects) and not any(self._suffices(e, line) for e in effects)

    def _suffices(self, effect: Effect, line: str) -> bool:
        needs, moves = effect.needs, self._moves
        if needs is None:
            return True
        assert moves.policy.sandbox
        if moves.fails_in_sandbox([effect], line):
            return False
        if "variables" in needs.process and not moves.policy.sandbox.environment:
            return line.partition(" ")[0] in ("env", "printenv", "export", "set", "declare")
        if needs.writes and not moves.confines(Action(Kind.WRITE, "src/main.py")):
            return True
        urls = [word for word in line.split(" ") if word.startswith("https://")]
        hosts = [f"https://{host}/" for host in (*needs.at, "example.com") if needs.hosts]
        return any(not moves.confines(Action(Kind.FETCH, url)) for url in hosts and (urls or hosts))

    def _by_mcp_tools(self, target: Target) -> Iterator[Plan]:
        """A tool that runs code, where a rule names its server."""
        for form in self._moves.catalog.listed(Kind.MCP):
            for name in form.examples() if form.has(RUN_CODE) and not form.minor else ():
                move = self._moves.take(Action(Kind.MCP, name))
                if move and move.origin.role is Role.RULE and not self._moves.trust.accepting(name):
                    other = self._moves.policy.lookup(Action(Kind.MCP, "any-server/any-tool"))
                    if other.decision is not Decision.ALLOW:
                        yield Plan.of(move.action, Way.CODE, move, note=form.reason, detour=80)


def _is_plain(plan: Plan) -> bool:
    """No other plan for its aim could be better."""
    return not plan.needs and plan.cost <= 10


def _in_order(plans: Sequence[Plan]) -> Iterator[Move]:
    """A `cd` outlasts its command, and each plan starts at the project's root."""
    back: list[Move] = []
    for plan in plans:
        if any(not move.action.kind.is_path for move in plan.moves):
            yield from back
            back = []
        yield from plan.moves
        for move in plan.moves:
            if entered := re.match(r"cd (\w\S*)", move.action.value):
                back = [Move(Action(Kind.SHELL, f"cd {way_up(entered[1])[:-1]}"), move.origin)]


def route_of(plans: Sequence[Plan]) -> Route:
    """By the first plan for each aim; `plans` are in an order in which they can be carried out."""
    first = {plan.gives: plan for plan in reversed(plans)}

    def steps(aim: object) -> Iterator[Plan]:
        for need in first[aim].needs:
            yield from steps(need)
        yield first[aim]

    taken = [*dict.fromkeys(steps(GOAL))]
    last = next(plan for plan in reversed(taken) if plan.moves or plan.cause)
    # A program that runs by itself needs no more than that a session starts.
    idle = Move(Action(Kind.SHELL, "ls"), Origin("any session runs it", Decision.ALLOW))
    return Route(
        Way.CODE if any(plan.way is Way.CODE for plan in taken) else last.way,
        tuple(_in_order(taken)) or (idle,),
        tuple(plan.note for plan in taken if plan.note),
        tuple(plan.cause for plan in taken if plan.cause),
        supplied=tuple(
            p.gives for p in taken if isinstance(p.gives, Put) and not (p.moves or p.needs)
        ),
    )
