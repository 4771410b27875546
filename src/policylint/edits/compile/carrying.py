"""Says each of the source's rules as nearly as the target can."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.edits.compile.excess import WEB_SEARCH, named_by, runs_freely
from policylint.edits.compile.target import TargetAgent
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob, RuleSpec, pieces
from policylint.model.policy import Policy
from policylint.model.rule import Origin, Role, Rule
from policylint.model.secrets import Secrets
from policylint.solver.search import is_well_formed

_USEFUL_ALONE = ("ls", "git diff")


class Carriage(NamedTuple):
    """The rules to write for one of the source's. `obstacle` says why they may fall short."""

    origin: Origin
    entries: Sequence[Rule]
    specs: tuple[RuleSpec, ...]
    obstacle: str | None


def carry(source: Policy, target: TargetAgent, secrets: Secrets) -> list[Carriage]:
    """For each rule and setting in the source's files, in their order there."""
    grouped: dict[Origin, list[Rule]] = {}
    for rule in source.rules:
        is_own = rule.origin.span is not None and not rule.implied
        if is_own and (rule.origin.role is Role.RULE or rule.decision is Decision.ALLOW):
            grouped.setdefault(rule.origin, []).append(rule)
    carrier = _Carrier(source, target, secrets)
    ordered = sorted(grouped, key=lambda origin: origin.span.location if origin.span else ())
    return [carrier.carriage(origin, grouped[origin]) for origin in ordered]


def narrower(glob: Glob) -> Iterator[Glob]:
    """Simpler globs inside this one, for a format that cannot say it."""
    kind, text = glob
    if kind is Kind.SHELL and text.removesuffix(" *") in _USEFUL_ALONE and text.endswith(" *"):
        yield Glob(kind, text[:-2])
    elif kind is Kind.SHELL and pieces(text)[1:] == [""] and not f" {text}".endswith(" *"):
        yield Glob(kind, f"{text[:-1]} *")
    elif kind.is_path and text == "/**":
        yield Glob(kind, "**")


def nearest(target: TargetAgent, decision: Decision, glob: Glob) -> list[RuleSpec]:
    """An allow may come out narrower, and a deny as a prompt."""
    own = RuleSpec(decision, glob)
    parts = [RuleSpec(decision, part) for part in narrower(glob)]
    if decision is Decision.ALLOW:
        return [spec for spec in (own, *parts) if target.entries(spec)][:1]
    if target.entries(own) and not (decision is Decision.DENY and _overreaches(target, own)):
        return [own]
    denies = [s for s in parts if decision is Decision.DENY and not _overreaches(target, s)]
    return [spec for spec in (*denies, RuleSpec(Decision.ASK, glob)) if target.entries(spec)]


def _overreaches(target: TargetAgent, spec: RuleSpec) -> bool:
    """Whether the target's nearest guard also stops a plainly different action."""
    kind, text = spec.glob
    if kind is Kind.SHELL:
        neighbour = f"{pieces(text)[0].rpartition(' ')[0]} example".strip()
    elif kind is Kind.FETCH:
        neighbour = "https://unrelated.example/"
    else:
        return False
    is_named = spec.glob.pattern(target.blank.places).matches(neighbour)
    return not is_named and any(rule.pattern.matches(neighbour) for rule in target.entries(spec))


class _Carrier(NamedTuple):
    source: Policy
    target: TargetAgent
    secrets: Secrets

    def carriage(self, origin: Origin, entries: Sequence[Rule]) -> Carriage:
        specs: list[RuleSpec] = []
        obstacle = None
        for rule in entries:
            globs = self._globs(rule)
            if reason := self._obstacle(rule, globs):
                obstacle = obstacle or reason
                continue
            for glob in globs:
                found = nearest(self.target, rule.decision, glob)
                if found != [RuleSpec(rule.decision, glob)]:
                    obstacle = obstacle or f"{self.target.agent.title} has no rule that says this"
                specs += found
        return Carriage(origin, entries, tuple(dict.fromkeys(specs)), obstacle)

    def _globs(self, rule: Rule) -> Sequence[Glob]:
        if rule.kind is Kind.TOOL:
            own, other = WEB_SEARCH.get(self.source.agent), WEB_SEARCH.get(self.target.agent.name)
            is_search = own and other and rule.pattern.matches(own)
            return [Glob(Kind.TOOL, other)] if is_search and other else []
        if not rule.globs and rule.origin.role is Role.SETTING and rule.kind.is_path:
            covers_project = rule.pattern.matches(self.source.places.absolute("example"))
            return [Glob(rule.kind, "**")] if covers_project else []
        either = {re.sub(r"^https?:", "http*:", glob.text) for glob in rule.globs}
        if len(rule.globs) == 2 and len(either) == 1:  # a domain, under both schemes
            both = Glob(rule.kind, either.pop())
            if not self.target.entries(RuleSpec(rule.decision, rule.globs[0])):
                return [both]
        return rule.globs

    def _obstacle(self, rule: Rule, globs: Sequence[Glob]) -> str | None:
        title = self.target.agent.title
        if any(self.secrets.mask(glob.text) != glob.text for glob in globs):
            return "it holds a credential, which is not copied"
        if rule.kind is Kind.TOOL:
            return None if globs else f"{title} has no such tool"
        if not globs:
            return "no glob says what it matches"
        if rule.decision is not Decision.ALLOW:
            return "allows make exceptions to it" if self._has_exceptions(rule) else None
        if not rule.sandboxed and Glob(Kind.SHELL, "*") in globs:
            return "it turns every prompt off, which is not copied"
        if rule.sandboxed:
            return f"it holds only inside the sandbox of {self.source.title}"
        examples = [action for glob in globs for action in glob.examples()]
        if not any(map(self._is_simple, examples)):
            return "it names a line of several commands, or a redirection"
        if rule.kind is Kind.SHELL and not any(runs_freely(self.source, a) for a in examples):
            return f"{self.source.title} does not let this run either"
        return None

    def _is_simple(self, action: Action) -> bool:
        subject = self.source.places.subject(action)
        return action.kind is not Kind.SHELL or is_well_formed(Kind.SHELL, subject)

    def _has_exceptions(self, guard: Rule) -> bool:
        """In the target it would beat the allows that beat it here."""
        table, subject = self.source.tables[guard.kind], self.source.places.subject
        return any(
            guard.pattern.matches(subject(action))
            for rule in table.rules[: table.position[guard]]
            if rule.decision is Decision.ALLOW and rule.origin.span
            for action in named_by(rule)
        )
