"""Holds the packs' verdicts on real policies against the real engines, and against cvc5.

python -m scripts.proof_agreement engines [AGENT...]
python -m scripts.proof_agreement cvc5 [--proofs 50] [--seconds 5]    (pip install cvc5)
"""

import argparse
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from random import Random

from policylint import Action, Decision, Kind
from policylint.project import Project
from policylint.proofs.quoting import path_word
from policylint.proofs.sets import ActionSet
from policylint.proofs.verdicts import Proof, Verdict
from policylint.solver.smtlib import script
from scripts.corpus import ORACLES, ask_engine, real_policies, recorded_form
from scripts.proof_verdicts import pack_proofs

MEMBERS_PER_KIND = 3
FILE_COMMANDS = {Kind.READ: ("cat", "xxd"), Kind.WRITE: ("tee", "echo text >")}
# Run in a process of its own, since cvc5's time limit does not cover parsing.
CVC5 = """
import sys, cvc5
solver = cvc5.Solver(terms := cvc5.TermManager())
parser = cvc5.InputParser(solver, symbols := cvc5.SymbolManager(terms))
parser.setStringInput(cvc5.InputLanguage.SMT_LIB_2_6, sys.stdin.read(), "query")
while not (command := parser.nextCommand()).isNull():
    print(command.invoke(solver, symbols), end="")
"""


def sampled_members(proof: Proof, project: Project, random: Random) -> Iterator[Action]:
    """Members of the invariant's set, and commands that name those that are files."""
    policy = project.policies[0]
    named = ActionSet(proof.invariant.assertion, policy, project.catalog)
    for kind in (kind for kind in named.kinds if kind is not Kind.MCP):
        examples = [action for action, _ in named.examples(kind)]
        members = [a for a in examples if named.members(kind).matches(policy.places.subject(a))]
        for member in random.sample(members, min(MEMBERS_PER_KIND, len(members))):
            yield member
            if kind.is_path:
                line = f"{random.choice(FILE_COMMANDS[kind])} {path_word(member.value)}"
                yield Action(Kind.SHELL, line)


def against_engine(agent: str) -> None:
    random, claims, skipped = Random(0), {}, 0
    for sample in real_policies(agent):
        project = sample.project(agent)
        for proof, _ in pack_proofs(project):
            actions = []
            if proof.verdict is Verdict.PROVED:
                actions = list(sampled_members(proof, project, random))
            elif (found := proof.refutation) and not (found.variant or found.witness.action.path):
                actions = [found.witness.action]
            else:
                skipped += 1
            for action in actions:
                ours = recorded_form(project, agent, action)
                claims[sample.id, action, proof.verdict] = (sample.files, ours)
    answers = ask_engine(agent, [(files, action) for (_, action, _), (files, _) in claims.items()])
    counts = Counter()
    for ((name, action, verdict), (_, ours)), answer in zip(claims.items(), answers, strict=True):
        engine = answer["decision"]
        if engine == "none":  # no rule decides, and the oracle does not ask the sandbox
            outcome = "left to the sandbox" if ours == engine else "contradicted"
        else:
            agrees = (engine == Decision.ALLOW) == (verdict is Verdict.REFUTED)
            outcome = "confirmed" if agrees else "contradicted"
        counts["witnesses" if verdict is Verdict.REFUTED else "members", outcome] += 1
        if outcome == "contradicted":
            print(f"{name}: {verdict}, but the engine says {engine}: {str(action)!r}")
    listed = ", ".join(f"{count} {' '.join(what)}" for what, count in sorted(counts.items()))
    print(
        f"{agent}: {listed}; {skipped} not asked (undecided, or of a variant or another tool)",
        flush=True,
    )


def cvc5_answer(text: str, seconds: float) -> str:
    try:
        command = [sys.executable, "-c", CVC5]
        done = subprocess.run(command, input=text, text=True, capture_output=True, timeout=seconds)
    except subprocess.TimeoutExpired:
        return "timed out"
    return done.stdout.strip() or f"failed: {done.stderr.strip()[-200:]}"


def against_cvc5(count: int, seconds: float) -> None:
    proofs = [
        proof
        for agent in ORACLES
        for sample in real_policies(agent)
        for proof, _ in pack_proofs(sample.project(agent))
        if proof.verdict is Verdict.PROVED
    ]
    chosen = Random(0).sample(proofs, min(count, len(proofs)))
    texts = dict.fromkeys(script(query) for proof in chosen for query in proof.queries)
    answers = Counter(cvc5_answer(text, seconds) for text in texts)
    print(f"{len(chosen)} proofs, {len(texts)} distinct queries: {dict(answers)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("against", choices=("engines", "cvc5"))
    parser.add_argument("agents", nargs="*", default=ORACLES)
    parser.add_argument("--proofs", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=5)
    arguments = parser.parse_args()
    if arguments.against == "cvc5":
        against_cvc5(arguments.proofs, arguments.seconds)
    else:
        for agent in arguments.agents:
            against_engine(agent)


if __name__ == "__main__":
    main()
