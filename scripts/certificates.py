"""Gives the queries of all packs' proofs on the real policies to plain z3, and to cvc5.

python -m scripts.certificates [--policies FILE]      (pip install cvc5)

FILE holds further policies, as `repair_rate --save` writes them.
"""

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

from policylint.agents import AGENT_NAMES
from policylint.proofs.verdicts import Verdict
from scripts.corpus import Sample, real_policies
from scripts.proof_verdicts import pack_proofs

CVC5 = """
import sys, cvc5
solver = cvc5.Solver(terms := cvc5.TermManager())
parser = cvc5.InputParser(solver, symbols := cvc5.SymbolManager(terms))
parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, sys.stdin.read(), "query")
while not (command := parser.nextCommand()).isNull():
    print(command.invoke(solver, symbols), end="")
"""
SOLVERS = {
    "z3": ([str(Path(sys.executable).with_name("z3")), "-in"], 3),
    "cvc5": ([sys.executable, "-c", CVC5], 10),
}


def answer(command: list[str], seconds: int, script: str) -> str:
    try:
        done = subprocess.run(
            command, input=script, text=True, capture_output=True, timeout=seconds
        )
    except subprocess.TimeoutExpired:
        return "timeout"
    return done.stdout.strip() or "error"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--policies", type=argparse.FileType(), default=())
    samples = [(agent, sample) for agent in AGENT_NAMES for sample in real_policies(agent)]
    for line in map(json.loads, parser.parse_args().policies):
        samples.append((line["id"].partition("-")[0], Sample(line["id"], line["files"])))
    proofs = [proof for agent, own in samples for proof, _ in pack_proofs(own.project(agent))]
    proved = [proof for proof in proofs if proof.verdict is Verdict.PROVED]
    scripts = dict.fromkeys(own.script for proof in proved for own in proof.certificates)
    starved = sum(any(w in (p.reason or "") for w in ("z3", "limit", "too many")) for p in proofs)
    print(f"{len(proved)} proofs, {len(scripts)} distinct queries, {starved} out of resources")
    for name, (command, seconds) in SOLVERS.items():
        answers, slowest = Counter(), 0.0
        for script in scripts:
            start = time.monotonic()
            answers[answer(command, seconds, script)] += 1
            slowest = max(slowest, time.monotonic() - start)
        print(f"{name}: {dict(answers)}, the slowest in {slowest:.1f} s", flush=True)


if __name__ == "__main__":
    main()
