"""`prove`: every invariant, for every agent that it covers."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from policylint.config import CONFIG_FILE, Config
from policylint.hazards.catalog import Catalog
from policylint.model.errors import NotCovered, PolicylintError
from policylint.model.policy import Policy
from policylint.model.secrets import Secrets
from policylint.model.source import Json
from policylint.proofs.invariants import Invariant, InvariantReader, asserted
from policylint.proofs.language import Mode
from policylint.proofs.prover import Prover
from policylint.proofs.sets import ActionSet
from policylint.proofs.verdicts import Proof, Verdict
from policylint.workspace import Workspace


@dataclass(frozen=True)
class Proofs:
    """`unapplied` are the invariants whose agents have no policy here."""

    results: tuple[Proof, ...] = ()
    unapplied: tuple[Invariant, ...] = ()
    secrets: Secrets = Secrets()  # noqa: RUF009 (an immutable tuple)

    @property
    def verdict(self) -> Verdict:
        """The worst of all."""
        found = {proof.verdict for proof in self.results}
        return next((v for v in (Verdict.REFUTED, Verdict.UNDECIDED) if v in found), Verdict.PROVED)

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
    strict: bool = False,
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
    proofs = prove_invariants(invariants, policies, catalog, config.trust, strict=strict)
    if not proofs.results:
        raise _nothing_to_prove(config, invariants)
    return proofs


def prove_invariants(
    invariants: Sequence[Invariant],
    policies: Iterable[Policy],
    catalog: Catalog,
    trust: Sequence[str] = (),
    *,
    strict: bool = False,
) -> Proofs:
    """`policies` hold each agent's main policy before its variants."""
    provers = provers_by_agent(policies, catalog, trust)
    results = [
        prove_for_agent(invariant, own)
        for invariant in invariants
        for agent, own in provers.items()
        if invariant.covers(agent)
    ]
    unapplied = (invariant for invariant in invariants if not any(map(invariant.covers, provers)))
    return Proofs(tuple(map(_strictly, results) if strict else results), tuple(unapplied))


def provers_by_agent(
    policies: Iterable[Policy], catalog: Catalog, trust: Sequence[str] = ()
) -> dict[str, list[Prover]]:
    provers: dict[str, list[Prover]] = {}
    for policy in policies:
        if policy.in_force:
            provers.setdefault(policy.agent, []).append(Prover(policy, catalog, trust))
    return provers


def prove_for_agent(
    invariant: Invariant, provers: Sequence[Prover], *, assumptions: bool = True
) -> Proof:
    """A sub-agent or a skill must keep every prohibition, but need not be free to do everything."""
    proofs = []
    for prover in provers[:1] if invariant.assertion.mode is Mode.ALWAYS else provers:
        proof = prover.prove(invariant, assumptions=assumptions)
        if proof.verdict is Verdict.REFUTED:
            return proof
        proofs.append(proof)
    if undecided := next((proof for proof in proofs if proof.reason), None):
        return undecided
    assumed = {(a.subject, a.claim): a for proof in proofs for a in proof.assumptions}
    queries = dict.fromkeys(query for proof in proofs for query in proof.queries)
    return replace(proofs[0], assumptions=tuple(assumed.values()), queries=tuple(queries))


def _strictly(proof: Proof) -> Proof:
    subjects = [assumption.subject for assumption in proof.assumptions if assumption.is_open]
    if not subjects:
        return proof
    reason = f"it rests on what `trust` does not list: {', '.join(dict.fromkeys(subjects))}"
    return replace(proof, verdict=Verdict.UNDECIDED, reason=reason)


def _nothing_to_prove(config: Config, invariants: Sequence[Invariant]) -> PolicylintError:
    if invariants:
        cause = "no invariant covers an agent whose policy is in force here"
        return NotCovered(f"nothing to prove: {cause}", help="see `agents`")
    if config.source:
        cause, help = f"{CONFIG_FILE} has no invariants", "add `invariants` or `extends`"
    else:
        cause, help = f"there is no {CONFIG_FILE}", "run `policylint init`, or give --assert"
    return PolicylintError(f"nothing to prove: {cause}", help=help)
