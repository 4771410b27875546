"""`prove`: every invariant, for every agent that it covers."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from policylint.config import CONFIG_FILE, Config
from policylint.hazards.catalog import Catalog
from policylint.model.errors import NotCovered, PolicylintError
from policylint.model.policy import Policy
from policylint.model.secrets import Secrets
from policylint.model.source import Json
from policylint.proofs.invariants import Invariant, InvariantReader, asserted
from policylint.proofs.prover import provers_by_agent
from policylint.proofs.sets import ActionSet
from policylint.proofs.verdicts import Proof, Verdict
from policylint.reach.checkout import Checkout
from policylint.workspace import Workspace


@dataclass(frozen=True)
class Proofs:
    """`unapplied` are the invariants whose agents have no policy here."""

    results: tuple[Proof, ...] = ()
    unapplied: tuple[Invariant, ...] = ()
    secrets: Secrets = Secrets()  # noqa: RUF009 (an immutable tuple)
    strict: bool = True

    @property
    def verdict(self) -> Verdict:
        """The worst of all."""
        found = {proof.verdict for proof in self.results}
        return next((v for v in (Verdict.REFUTED, Verdict.UNDECIDED) if v in found), Verdict.PROVED)

    @property
    def passes(self) -> bool:
        """All is proved or, without `strict`, hangs only on what `trust` could list."""
        unproved = (proof for proof in self.results if proof.verdict is not Verdict.PROVED)
        return all(proof.only_assumed and not self.strict for proof in unproved)

    def to_json(self) -> Json:
        data = {"version": 1, "results": [proof.to_json() for proof in self.results]}
        masked: Json = self.secrets.mask_json(data)
        return masked


def prove(
    policies: Sequence[Policy],
    catalog: Catalog,
    config: Config,
    workspace: Workspace,
    assertions: Sequence[str] | None = None,
    strict: bool = True,
    agent_names: Collection[str] = (),
) -> Proofs:
    """Prove `assertions`, or else the configured invariants. These may name `agent_names`."""
    if isinstance(assertions, str):
        assertions = [assertions]
    if assertions is None:
        invariants = InvariantReader(workspace, catalog.effects, agent_names).configured(config)
    else:
        invariants = [asserted(text, catalog.effects) for text in assertions]
    for invariant in invariants if policies else ():
        ActionSet(invariant.assertion, policies[0], catalog).require_members()
    provers = provers_by_agent(policies, catalog, Checkout(workspace), config.trust)
    results = tuple(
        prover.prove(invariant)
        for invariant in invariants
        for agent, prover in provers.items()
        if invariant.covers(agent)
    )
    if not results:
        raise nothing_to_prove(config, invariants)
    unapplied = (invariant for invariant in invariants if not any(map(invariant.covers, provers)))
    return Proofs(results, tuple(unapplied), strict=strict)


def nothing_to_prove(config: Config, invariants: Sequence[Invariant]) -> PolicylintError:
    if invariants:
        cause = "no invariant covers an agent whose policy is in force here"
        return NotCovered(f"nothing to prove: {cause}", help="see `agents`")
    if config.source:
        cause, help = f"{CONFIG_FILE} has no invariants", "add `invariants` or `extends`"
    else:
        cause, help = f"there is no {CONFIG_FILE}", "run `policylint init`, or give --assert"
    return PolicylintError(f"nothing to prove: {cause}", help=help)
