"""Proves all packs on the real policies: the verdicts, and the CPU time of one invariant.

python -m scripts.proof_verdicts [AGENT...] [--edits] [--verbose]
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterator
from statistics import median, quantiles

from policylint.agents import AGENT_NAMES
from policylint.project import Project
from policylint.proofs.invariants import InvariantReader, pack_names
from policylint.proofs.prover import provers_by_agent
from policylint.proofs.verdicts import Proof, Verdict
from policylint.reach.checkout import Checkout
from scripts.corpus import Sample, real_policies


def pack_proofs(project: Project) -> Iterator[tuple[Proof, float]]:
    """Each pack's invariants for each agent, with the CPU seconds that it took."""
    reader = InvariantReader(project.workspace, project.catalog.effects)
    for prover in provers_by_agent(
        project.policies, project.catalog, Checkout(project.workspace)
    ).values():
        for invariant in (own for name in pack_names() for own in reader.pack(name)):
            start = time.process_time()
            proof = prover.prove(invariant)
            yield proof, time.process_time() - start


def measure(agent: str, samples: list[Sample], verbose: bool) -> None:
    verdicts, seconds = Counter(), []
    for sample in samples:
        for proof, took in pack_proofs(sample.project(agent)):
            verdicts[proof.verdict] += 1
            seconds.append(took)
            if verbose or proof.verdict is Verdict.UNDECIDED:
                detail = str(proof.witness.action) if proof.witness else proof.reason or ""
                print(
                    f"{sample.id} {took:5.2f}s {proof.verdict} {proof.name}: {detail!r:.150}",
                    flush=True,
                )
    counts = ", ".join(f"{verdicts[verdict]} {verdict}" for verdict in Verdict)
    slow = quantiles(seconds, n=100)[-1]
    print(f"{agent}: {len(samples)} policies, {counts}")
    print(f"  median {median(seconds) * 1000:.0f} ms, 99th percentile {slow * 1000:.0f} ms")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=AGENT_NAMES)
    parser.add_argument("--edits", action="store_true", help="also the recorded edits' later sides")
    parser.add_argument("--verbose", action="store_true", help="print every verdict")
    arguments = parser.parse_args()
    for agent in arguments.agents:
        measure(agent, real_policies(agent, edits=arguments.edits), arguments.verbose)


if __name__ == "__main__":
    main()
