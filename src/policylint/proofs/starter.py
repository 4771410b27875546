"""A first `policylint.yaml`: the packs, and the invariants that a policy's own guards imply."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from policylint.config import FORMAT_VERSION
from policylint.hazards.catalog import Catalog
from policylint.model.action import Decision, Kind
from policylint.model.errors import PolicylintError
from policylint.model.glob import Glob
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.model.secrets import Secrets
from policylint.proofs.invariants import Invariant, InvariantReader, asserted, bundled_packs
from policylint.proofs.language import quoted
from policylint.proofs.prover import provers_by_agent
from policylint.proofs.sets import ActionSet
from policylint.proofs.verdicts import Proof, Verdict
from policylint.reach.checkout import Checkout
from policylint.workspace import Workspace

_HEADER = """\
# What must always hold of this project's agent permissions. `policylint prove` checks it.
# What held when this file was written is switched on. The rest is commented out, with the action
# that breaks it: change the policy, then remove the `#`.
"""
_FOOTER = """\
# Commands that a proof may take for harmless. `policylint prove` lists the candidates.
# trust:
#   - make test
"""
_NOUNS = {
    Kind.SHELL: "commands",
    Kind.READ: "reads",
    Kind.WRITE: "writes",
    Kind.FETCH: "sites",
    Kind.MCP: "MCP tools",
}


class Starter(NamedTuple):
    text: str
    held: int
    broken: int


class _Draft(NamedTuple):
    """`terms` are joined by `or`."""

    name: str
    mode: str
    terms: tuple[str, ...]
    direct: bool = False


def starter(
    policies: Sequence[Policy], catalog: Catalog, workspace: Workspace, secrets: Secrets
) -> Starter:
    return _Writer(policies, catalog, Checkout(workspace), secrets).write(
        InvariantReader(workspace, catalog.effects)
    )


class _Writer:
    def __init__(
        self, policies: Sequence[Policy], catalog: Catalog, checkout: Checkout, secrets: Secrets
    ) -> None:
        self._catalog = catalog
        self._secrets = secrets
        self._provers = provers_by_agent(policies, catalog, checkout)
        self._outcomes: list[bool] = []

    def write(self, reader: InvariantReader) -> Starter:
        lines = [_HEADER, f"version: {FORMAT_VERSION}", "", "extends:"]
        for name, about in bundled_packs().items():
            failures = (
                self._failure(i, agent) for i in reader.pack(name) for agent in self._provers
            )
            lines += self._entry([f"- {name}  # {about}"], next(filter(None, failures), None))
        lines += ["", "invariants:"]
        for agent, prover in self._provers.items():
            for draft in self._drafts(prover.policy):
                lines += self._invariants(draft, agent)
        text = "\n".join([*lines, "", _FOOTER])
        return Starter(text, self._outcomes.count(True), self._outcomes.count(False))

    def _drafts(self, policy: Policy) -> Iterator[_Draft]:
        guards = [
            rule
            for origin, rules in policy.written.items()
            for rule in rules
            if origin.decision is not Decision.ALLOW and not rule.implied and rule.kind in _NOUNS
        ]
        for kind, noun in _NOUNS.items():
            own = [rule for rule in guards if rule.kind is kind]
            denied, asked = (
                self._terms(policy, [rule for rule in own if rule.origin.decision is decision])
                for decision in (Decision.DENY, Decision.ASK)
            )
            yield _Draft(f"denied {noun} stay denied", "block", denied)
            yield _Draft(f"guarded {noun} keep their prompt", "never", asked, direct=True)
            if kind.is_path:
                yield _Draft(f"no other route to guarded {noun}", "never", denied + asked)
        for effect in self._effects_hit([rule for rule in guards if rule.kind is Kind.SHELL]):
            does = self._catalog.effects[effect].does
            yield _Draft(f"the agent cannot {does}", "never", (f"effect {effect}",))

    def _terms(self, policy: Policy, rules: Sequence[Rule]) -> tuple[str, ...]:
        terms = (_term(glob) for rule in rules for glob in rule.globs if glob.kind is rule.kind)
        return tuple(term for term in dict.fromkeys(terms) if self._is_usable(term, policy))

    def _is_usable(self, term: str, policy: Policy) -> bool:
        if self._secrets.mask(term) != term or not term.isprintable() or "##" in term:
            return False
        try:
            assertion = asserted(f"never {term}", ()).assertion
            ActionSet(assertion, policy, self._catalog).require_members()
        except PolicylintError:  # such as a rule on a whole pipeline
            return False
        return True

    def _effects_hit(self, guards: Sequence[Rule]) -> list[str]:
        """The gravest effect of each guard's own example shows what its author was after."""
        found = []
        for rule in guards:
            lines = [action.value for glob in rule.globs[:1] for action in glob.examples()]
            forms = (
                f for program in self._catalog.reachable(rule.core) for f in program.all_forms()
            )
            effects = [
                form.effect
                for form in forms
                if form.effect and form.effect.is_grave and any(map(form.pattern.matches, lines))
            ]
            found += sorted(effects, key=lambda effect: effect.weight)[-1:]
        return list(dict.fromkeys(effect.name for effect in found))

    def _invariants(self, draft: _Draft, agent: str) -> Iterator[str]:
        """One entry for the terms that hold, and one for those that do not."""
        failures = {
            term: self._failure(
                asserted(f"{draft.mode} {term}", self._catalog.effects, direct=draft.direct), agent
            )
            for term in draft.terms
        }
        held = [term for term, failure in failures.items() if failure is None]
        broken = [term for term in failures if term not in held]
        is_shared = len(self._provers) > 1
        for terms, suffix in ((held, ""), (broken, " (the rest)" * bool(held))):
            if terms:
                name = f"{draft.name}{f' for {agent}' * is_shared}{suffix}"
                lines = [f"- name: {_scalar(name)}", *_assertion(draft.mode, terms)]
                lines += ["  routes: direct"] * draft.direct + [f"  agents: [{agent}]"] * is_shared
                yield from self._entry(lines, failures[terms[0]])

    def _failure(self, invariant: Invariant, agent: str) -> Proof | None:
        proof = self._provers[agent].prove(invariant)
        return None if proof.verdict is Verdict.PROVED else proof

    def _entry(self, lines: list[str], failure: Proof | None) -> list[str]:
        self._outcomes.append(failure is None)
        if failure is None:
            return [f"  {line}" for line in lines]
        if witness := failure.witness:
            does = (
                "runs, with no prompt" if witness.decision is Decision.ALLOW else "only prompts for"
            )
            why = f"{failure.title} {does}: {witness.action}"
        else:
            why = f"undecided for {failure.title}: {failure.reason}"
        why = "".join(own if own.isprintable() else "?" for own in self._secrets.mask(why))
        return [f"  # {line}" for line in lines] + [f"  #   # {why}"]


def _term(glob: Glob) -> str:
    """In a rule, a final ` *` may be left out; in an invariant it may not."""
    term = f"{glob.kind} {quoted(glob.text)}"
    if glob.kind is Kind.SHELL and glob.text.endswith(" *") and glob.text.count("*") == 1:
        return f"shell {quoted(glob.text[:-2])} or {term}"
    return term


def _assertion(mode: str, terms: Sequence[str]) -> list[str]:
    if len(terms) == 1:
        return [f"  assert: {_scalar(f'{mode} {terms[0]}')}"]
    return ["  assert: >-", f"    {mode} {terms[0]}", *(f"    or {term}" for term in terms[1:])]


def _scalar(text: str) -> str:
    return json.dumps(text, ensure_ascii=False) if re.search(r": | #|:$", text) else text
