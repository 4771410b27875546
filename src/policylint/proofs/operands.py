"""Commands that the table allows, and that the agent stops for a file that they name."""

from collections.abc import Iterator

from policylint.model import command
from policylint.model.action import Action, Decision, Kind
from policylint.model.pattern import ANYTHING, concat, either, intersection
from policylint.model.policy import Policy
from policylint.proofs.route import Answer, Attempt, Route
from policylint.proofs.verdicts import Refutation
from policylint.solver.answers import Absent, Found, Undecided
from policylint.solver.search import search

_OUTSIDE = "/etc/hosts"
_MOST_PATHS = 20


def stricter_command(policy: Policy, route: Route) -> Answer:
    """Only a replay tells, so this ends in a proof only if few of the commands are checked."""
    checked = intersection([route.members(), either(policy.reads_checked, policy.writes_checked)])

    def replayed(subject: str) -> Refutation | None:
        attempt = Attempt(policy.places.action(Kind.SHELL, subject))
        return route._replace(attempts=lambda: [attempt]).attempt(policy)

    def is_stricter(subject: str) -> bool:
        outcome = policy.decide(policy.places.action(Kind.SHELL, subject))
        return outcome.decision is not Decision.ALLOW or outcome.doubt is not None

    answer = search(Kind.SHELL, [checked], accept=is_stricter)
    for path in _guarded_paths(policy) if isinstance(answer, Undecided) else ():
        naming = concat(ANYTHING, " ", path, command.MORE_WORDS)
        if isinstance(found := search(Kind.SHELL, [checked, naming], accept=is_stricter), Found):
            answer = found
            break
    if isinstance(answer, Absent):
        return answer
    refutation = replayed(answer.subject) if isinstance(answer, Found) else None
    return refutation or Undecided(
        f"{policy.title} also decides these commands by the files they name"
    )


def with_guarded_paths(policy: Policy, route: Route) -> Iterator[Attempt]:
    """The route's attempts, and then each with a path that an operand check would stop."""
    attempts = list(route.attempts())
    yield from attempts
    for path in _guarded_paths(policy):
        for attempt in attempts:
            yield attempt._replace(action=Action(Kind.SHELL, f"{attempt.action.value} {path}"))


def _guarded_paths(policy: Policy) -> Iterator[str]:
    yield _OUTSIDE
    guards = (r for r in policy.rules if r.kind.is_path and r.decision is not Decision.ALLOW)
    examples: list[Action] = [
        e for rule in guards for glob in rule.globs for e in glob.examples()[:1]
    ]
    yield from dict.fromkeys(example.value for example in examples[:_MOST_PATHS])
    yield from (source.path for source in policy.sources)
