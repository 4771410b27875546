"""One start of an agent in CI, as it is written, and what every agent makes of one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from policylint.agents.defects import REFUSED, unheard
from policylint.model.action import Action, Decision
from policylint.model.finding import Finding, Related, Severity
from policylint.model.glob import RuleSpec
from policylint.model.policy import Dialect, Policy, Side, Started, Step, Unmodelled
from policylint.model.rule import Origin, Role, Rule, Scope, Table
from policylint.model.source import Span
from policylint.syntax.excerpt import UNKNOWN, Excerpt

# Options whose value, whatever it is, does not bear on permissions.
_HARMLESS = """
    --model -m --max-turns --fallback-model --effort --output-format --max-budget-usd --resume
    --append-system-prompt --system-prompt --json-schema --session-id --output-last-message -o
    --output-schema --variant --title
"""
_VENDORS = ("anthropics", "openai", "google-github-actions", "sst", "anomalyco")


class Flag(NamedTuple):
    """`values` are all the words up to the next flag."""

    word: Excerpt
    values: list[Excerpt]

    @property
    def span(self) -> Span:
        """With its first value."""
        return self.word.joined([self.word, *self.values[:1]]).span


class Flags:
    def __init__(self, words: Iterable[Excerpt]) -> None:
        self.all: list[Flag] = []
        self.open: list[Excerpt] = []
        for word in words:
            last = self.all[-1] if self.all else None
            if word.text[:1] == "-" and " " not in word.text.partition("=")[0]:
                name, equals, _ = word.text.partition("=")
                values = [word.cut(len(name) + 1)] if equals else []
                self.all.append(Flag(word.cut(0, len(name)), values))
                continue
            if word.is_open and not (
                last and not last.values and last.word.text in _HARMLESS.split()
            ):
                self.open.append(word)
            if last:
                last.values.append(word)

    def each(self, *names: str) -> list[Flag]:
        return [flag for flag in self.all if flag.word.text in names]

    def last(self, *names: str) -> Flag | None:
        return next(reversed(self.each(*names)), None)

    def value(self, *names: str) -> Excerpt | None:
        flag = self.last(*names)
        return flag.values[0] if flag and flag.values else None


class Launch(NamedTuple):
    """span:      the action's name, or the command's
    action:    the vendor's action with its version, and any comment after it; "" for a command
    words:     a command's arguments
    inputs:    an action's, with `keys` for where their names stand
    outsiders: the event by which anyone can start the job, if one can
    folder:    where it runs, if not in the project's root
    """

    agent: str
    name: str
    span: Span
    action: str
    words: Sequence[Excerpt]
    inputs: Mapping[str, Excerpt]
    keys: Mapping[str, Span]
    variables: Mapping[str, Excerpt]
    outsiders: Related | None = None
    folder: Excerpt | None = None

    def text(self, name: str) -> str:
        return self.inputs[name].text.strip() if name in self.inputs else ""

    def open_if(self, name: str) -> "Launch":
        """For an action that turns away who cannot write, unless this input admits everyone."""
        is_open = self.outsiders and "*" in map(str.strip, self.text(name).split(","))
        admits = Related(self.inputs[name].span, "lets anyone start it") if is_open else None
        return self._replace(outsiders=admits)

    def unknown(self, values: Iterable[Excerpt | None]) -> Iterator[Unmodelled]:
        """For those that are only known when the job runs."""
        for value in values:
            for piece in value.pieces(UNKNOWN.pattern) if value else ():
                reason = f"{piece.span.text} is only known when the job runs"
                yield Unmodelled(piece.text[1:-1], piece.span, reason)

    def unread(self, flags: Flags, *names: str) -> Iterator[Unmodelled]:
        """What may widen any launch, and these flags and inputs."""
        yield from self.unknown(flags.open)
        places = [(flag.word.text, flag.word.span) for flag in flags.each(*names)]
        places += ((name, self.keys[name]) for name in names if self.text(name))
        for name, span in places:
            yield Unmodelled(name, span, f"{name} is an option that is not modelled")
        if self.action and self.action.partition("/")[0].lower() not in _VENDORS:
            reason = "a fork is read as the vendor's action, and may allow more"
            yield Unmodelled(self.action.partition("@")[0], self.span, reason)
        if self.folder:
            reason = "the agent starts in another folder, with the settings that lie there"
            yield Unmodelled("working-directory", self.folder.span, reason)


def switch(text: str, span: Span) -> Origin:
    return Origin(text, Decision.ALLOW, Role.SETTING, Scope.LAUNCH, span)


def refusal(title: str, cause: str, span: Span, help: str | None) -> Finding:
    return Finding(
        "invalid-file", Severity.ERROR, f"{title} refuses to start: {cause}", span, help=help
    )


def started(
    policy: Policy,
    launch: Launch,
    advice: str,
    defects: Iterable[Finding] = (),
    unmodelled: Iterable[Unmodelled] = (),
) -> Policy:
    """The runner is thrown away, so what the agent writes for its next start is not read."""
    source = launch.span.source
    written = (o for o in policy.written if o.span and o.span.source.path == source.path)
    asks = [
        o
        for o in written
        if policy.written[o][0].decision is Decision.DENY and o.decision is Decision.ASK
    ]
    defects = (
        *defects,
        *unheard(asks, launch.span, REFUSED, "allow it, or deny it: in CI nobody answers"),
    )
    own = (
        finding
        for finding in (*policy.defects, *defects)
        if finding.span.source.path == source.path
    )
    return replace(
        policy,
        variant=launch.name,
        started=Started(launch.span, advice, launch.outsiders),
        sources=tuple(dict.fromkeys((*policy.sources, source))),
        defects=tuple(replace(finding, remedies=()) for finding in own),
        unmodelled=tuple(dict.fromkeys((*policy.unmodelled, *unmodelled))),
        takeovers=(),
        side_reads=tuple(own for own in policy.side_reads if own.takes is not Side.MODE),
    )


def unattended(policy: Policy, answer: Decision = Decision.DENY) -> Policy:
    """With each prompt turned into this answer."""

    def entry(rule: Rule) -> Rule:
        return replace(rule, decision=answer) if rule.decision is Decision.ASK else rule

    def table(own: Table) -> Table:
        return Table(map(entry, own.rules))

    return replace(
        policy,
        rules=tuple(map(entry, policy.rules)),
        dialect=_Unattended(policy.dialect, policy, answer),
        file_checks=tuple(own._replace(table=table(own.table)) for own in policy.file_checks),
        file_tools=tuple(own._replace(table=table(own.table)) for own in policy.file_tools),
    )


class _Unattended(NamedTuple):
    dialect: Dialect
    attended: Policy
    answer: Decision

    def steps(self, policy: Policy, action: Action) -> Sequence[Step]:
        steps = self.dialect.steps(self.attended, action)
        return [
            s._replace(decision=self.answer) if s.decision is Decision.ASK else s for s in steps
        ]

    def spell(self, spec: RuleSpec) -> str | None:
        return self.dialect.spell(spec)
