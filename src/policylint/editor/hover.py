"""What to say about the rule under the pointer."""

from collections.abc import Sequence
from typing import NamedTuple

from policylint.checks.wording import VERB
from policylint.editor.meaning import EVERYTHING, SOMETHING, describe, listed
from policylint.editor.samples import Override, Samples
from policylint.editor.text import Markdown, happens, section
from policylint.model.action import Action
from policylint.model.pattern import ANYTHING
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Rule
from policylint.model.source import Span
from policylint.project import Project
from policylint.report.style import HAPPENS


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover_rule(project: Project, at: Span) -> Hover | None:
    """A loop or a list can write several rules at one place; they are told together."""
    for policy in project.policies:
        spans = [o.span for o in policy.written if o.span and holds(o.span, at)]
        if spans:
            span = min(spans, key=lambda span: span.end - span.start)
            entries = [r for o, own in policy.written.items() if o.span == span for r in own]
            return Hover(span, _Page(project, policy, entries).markdown())
    return None


def holds(span: Span, at: Span) -> bool:
    return span.source.path == at.source.path and span.start <= at.start < span.end


def _line(title: str, parts: list[str]) -> list[str]:
    """Not a list: a hover has little height, and shares it with the rule's findings."""
    return [f"**{title}** {'; '.join(parts)}"] if any(parts) else []


class _Page:
    def __init__(self, project: Project, policy: Policy, entries: Sequence[Rule]) -> None:
        self._write = Markdown(project)
        self._policy = policy
        self._entries = entries

    def markdown(self) -> str:
        samples = Samples(self._policy, self._entries)
        return "\n\n".join(
            [
                *self._meanings(),
                *self._caveats(),
                *_line("Matches", [", ".join(map(self._action, samples.matched()))]),
                *_line("Does not match", self._by_outcome(samples.missed())),
                *section("Overridden by", [*map(self._override, samples.overrides())]),
            ]
        )

    def _meanings(self) -> list[str]:
        policy, write = self._policy, self._write
        who = write.text(policy.title + (f" ({policy.variant})" if policy.variant else ""))
        by_verb: dict[str, list[str]] = {}
        for rule in sorted(self._entries, key=lambda rule: rule.implied):
            by_verb.setdefault(VERB[rule.decision], []).extend(self._named(rule))
        return [f"{who} **{verb}** {listed(named)}." for verb, named in by_verb.items() if named]

    def _named(self, rule: Rule) -> list[str]:
        if rule.pattern is ANYTHING:
            return [EVERYTHING[rule.kind]]
        globs = [
            glob._replace(kind=rule.kind) if glob.kind.is_path else glob for glob in rule.globs
        ]
        if globs or rule.implied:
            return [describe(glob, self._write.code) for glob in globs]
        return [SOMETHING[rule.kind]]

    def _caveats(self) -> list[str]:
        doubts = (rule.opaque.reason for rule in self._entries if rule.opaque)
        caveats = [f"It may match more: {self._write.text(why)}." for why in dict.fromkeys(doubts)]
        if not self._policy.in_force and not self._policy.variant:  # or its name says so
            caveats.append("This file is not in force; that is how the rule would act.")
        return caveats

    def _action(self, action: Action) -> str:
        return self._write.code(str(action))

    def _by_outcome(self, actions: list[Action]) -> list[str]:
        groups: dict[str, list[str]] = {}
        for action in actions:
            outcome = self._policy.decide(action)
            told = "decided at run time" if outcome.doubt else happens(outcome)
            groups.setdefault(told, []).append(self._action(action))
        return [f"{', '.join(group)} ({told})" for told, group in groups.items()]

    def _override(self, override: Override) -> str:
        action, decision = override.witness
        return f"{self._origin(override.origin)}: {self._action(action)} {HAPPENS[decision]}"

    def _origin(self, origin: Origin) -> str:
        if origin.span is None:
            return f"{self._write.text(origin.text)} (built in)"
        return f"{self._write.code(origin.text)} at {self._write.link(origin.span)}"
