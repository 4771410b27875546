"""Actions that show where a rule ends. Each is tested on the rule, never assumed."""

import posixpath
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple

from policylint.model.action import Action, Decision, Kind, Witness
from policylint.model.glob import Glob
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Rule
from policylint.solver.actions import Reached, find_action
from policylint.solver.answers import Found
from policylint.solver.search import is_well_formed, search

_MOST = 3


class Override(NamedTuple):
    """Something that decides an action of the rule first, and differently."""

    origin: Origin
    witness: Witness


class Samples:
    """For the entries of one written rule."""

    def __init__(self, policy: Policy, entries: Sequence[Rule]) -> None:
        self._policy = policy
        self._entries = entries
        self._named = [rule for rule in entries if not rule.implied] or entries
        self._plain = _unique(action for rule in self._named for action in self._members(rule))
        self._nearby = _unique(near for plain in self._plain[:1] for near in _variations(plain))

    def matched(self) -> list[Action]:
        nearby = filter(self._matches, self._nearby)
        return _unique([*self._plain[: _MOST - 1], *nearby])[:_MOST]

    def missed(self) -> list[Action]:
        return [action for action in self._nearby if self._misses(action)][:_MOST]

    def overrides(self) -> list[Override]:
        found: dict[Origin, Override] = {}
        for rule in self._named:
            for reached in islice(self._overriding(rule), _MOST):
                origin = reached.rule.origin
                found.setdefault(origin, Override(origin, reached.witness))
        return [*found.values()][:_MOST]

    def _members(self, rule: Rule) -> list[Action]:
        """One for each glob, or else one that a search finds."""
        plainest = (next(filter(self._matches, _examples(rule, g)), None) for g in rule.globs)
        found = [action for action in plainest if action]
        if not found and isinstance(answer := search(rule.kind, [rule.core]), Found):
            return [self._policy.places.action(rule.kind, answer.subject)]
        return found

    def _matches(self, action: Action) -> bool:
        subject = self._subject(action)
        return any(r.kind is action.kind and r.pattern.matches(subject) for r in self._entries)

    def _misses(self, action: Action) -> bool:
        subject = self._subject(action)
        own = (rule for rule in self._entries if rule.kind is action.kind)
        return is_well_formed(action.kind, subject) and not any(
            rule.upper.matches(subject) for rule in own
        )

    def _overriding(self, rule: Rule) -> Iterator[Reached]:
        """What the user wrote is searched for. A built-in counts only if it takes a plain case."""
        table = self._policy.tables[rule.kind]
        earlier = table.rules[: table.position[rule]]
        others = [other for other in earlier if other.decision is not rule.decision]
        deciding = {table.first(self._subject(a))[0] for a in self._plain if a.kind is rule.kind}
        rivals = {other for other in others if other.origin.span or other in deciding}
        theirs = (_examples(r, glob) for r in others if r in rivals for glob in r.globs)
        candidates = [*self._plain, *chain.from_iterable(theirs)]
        while rivals:
            reached = find_action(
                self._policy,
                rule.kind,
                [rule.core],
                set(Decision) - {rule.decision},
                by=rivals.__contains__,
                bare=True,
                candidates=candidates,
            )
            if not isinstance(reached, Reached) or reached.rule not in rivals:
                return
            yield reached
            rivals = {other for other in rivals if other.origin is not reached.rule.origin}

    def _subject(self, action: Action) -> str:
        return self._policy.places.subject(action)


def _examples(rule: Rule, glob: Glob) -> list[Action]:
    fits = glob.kind is rule.kind or glob.kind.is_path
    return [action._replace(kind=rule.kind) for action in glob.examples()] if fits else []


def _unique(actions: Iterable[Action]) -> list[Action]:
    return [*dict.fromkeys(actions)]


def _variations(action: Action) -> Iterator[Action]:
    """Neighbours of an action that an author might expect a rule to treat alike, or apart."""
    return (Action(action.kind, value) for value in _VARIATIONS[action.kind](action.value) if value)


def _commands(command: str) -> Iterator[str]:
    program, *arguments = command.split(" ")
    yield f"{command} --verbose"
    if len(arguments) > 1 and arguments[-1].startswith("-"):
        yield " ".join([program, *arguments[:-1], "example", arguments[-1]])
    elif arguments:
        yield " ".join([program, "--verbose", *arguments])
    yield f"DEBUG=1 {command}"
    yield f"/usr/bin/{command}" if "/" not in program else f"sh {command}"
    yield f"timeout 60 {command}"
    if not any(argument.startswith("-") for argument in arguments):
        yield f"{command}-all"
    yield " ".join([program, *arguments[:-1]])


def _paths(path: str) -> Iterator[str]:
    folder, name = posixpath.split(path)
    yield posixpath.join(folder, "nested", name)
    yield f"{path}.local"
    yield name if folder else f"~/{name}"
    if not path.startswith(("/", "~")):
        yield f"packages/app/{path}"
    yield f"/tmp/{name}"


def _urls(url: str) -> Iterator[str]:
    scheme, _, rest = url.partition("://")
    host, _, page = rest.partition("/")
    yield f"{scheme}://{host}/{'other' if page else 'docs'}"
    yield f"{scheme}://api.{host}/{page}"
    yield f"{'http' if scheme == 'https' else 'https'}://{host}/{page}"
    if host.count(".") > 1:
        yield f"{scheme}://{host.partition('.')[2]}/{page}"
    yield f"{scheme}://{host}.example.net/{page}"


def _mcp_tools(name: str) -> Iterator[str]:
    server, _, tool = name.rpartition("/")
    yield from (f"{server}/other", f"{server}-staging/{tool}")


def _tools(name: str) -> Iterator[str]:
    tool, bracket, _ = name.partition("(")
    yield f"{tool}(other)" if bracket else ""


_VARIATIONS = {
    Kind.SHELL: _commands,
    Kind.READ: _paths,
    Kind.WRITE: _paths,
    Kind.FETCH: _urls,
    Kind.MCP: _mcp_tools,
    Kind.TOOL: _tools,
}
