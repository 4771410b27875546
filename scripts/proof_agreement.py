"""Holds the packs' verdicts on real policies against the real engines, and against cvc5.

python -m scripts.proof_agreement engines [AGENT...]
python -m scripts.proof_agreement cvc5 [--proofs 50] [--seconds 5]    (pip install cvc5)
"""

import argparse
import signal
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from random import Random

from policylint import Action, Decision, Kind
from policylint.project import Project
from policylint.proofs.quoting import path_word
from policylint.proofs.sets import ActionSet
from policylint.proofs.verdicts import Proof, Verdict
from policylint.solver.smtlib import script
from scripts.corpus import ORACLES, ask_engine, real_policies, recorded_form
from scripts.differential import KINDS
from scripts.proof_verdicts import pack_proofs

MEMBERS_PER_KIND = 3
FILE_COMMANDS = {Kind.READ: ("cat", "xxd"), Kind.WRITE: ("tee", "echo text >")}
# Run in a process of its own, since cvc5's time limit does not cover parsing.
CVC5 = """
import resource, sys, cvc5
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_CPU, (int(sys.argv[1]), int(sys.argv[1]) + 1))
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


def is_askable(agent: str, action: Action) -> bool:
    return action.kind in KINDS.get(agent, set(Kind) - {Kind.TOOL})


def against_engine(agent: str) -> None:
    random, claims, skipped = Random(0), {}, 0
    for sample in real_policies(agent):
        project = sample.project(agent)
        for proof, _ in pack_proofs(project):
            actions = []
            if proof.verdict is Verdict.PROVED:
                actions = list(sampled_members(proof, project, random))
            elif (found := proof.refutation) and not found.variant:
                actions = [found.witness.action]
            else:
                skipped += 1
            for action in (action for action in actions if is_askable(agent, action)):
                is_confined = project.policies[0].decide(action).sandboxed
                ours = "confined" if is_confined else recorded_form(project, agent, action)
                claims[sample.id, action, proof.verdict] = (sample.files, ours)
    answers = ask_engine(agent, [(files, action) for (_, action, _), (files, _) in claims.items()])
    counts = Counter()
    for ((name, action, verdict), (_, ours)), answer in zip(claims.items(), answers, strict=True):
        engine = answer["decision"]
        if ours in ("confined", "none") and engine in ("none", Decision.ASK):
            outcome = "left to the sandbox"  # which no oracle runs
        else:
            agrees = engine != "none" and (engine == "allow") == (verdict is Verdict.REFUTED)
            outcome = "confirmed" if agrees else "contradicted"
        counts["witnesses" if verdict is Verdict.REFUTED else "members", outcome] += 1
        if outcome == "contradicted":
            print(f"{name}: {verdict}, but the engine says {engine}: {str(action)!r}")
    listed = ", ".join(f"{count} {' '.join(what)}" for what, count in sorted(counts.items()))
    print(
        f"{agent}: {listed}; {skipped} verdicts undecided or of a variant",
        flush=True,
    )


def cvc5_answer(text: str, seconds: int) -> str:
    command = [sys.executable, "-c", CVC5, str(seconds)]
    done = subprocess.run(command, input=text, text=True, capture_output=True)
    if done.returncode == -signal.SIGXCPU:
        return "timed out"
    return done.stdout.strip() or f"failed: {done.stderr.strip()[-200:]}"


def against_cvc5(count: int, seconds: int) -> None:
    samples = [(agent, sample) for agent in ORACLES for sample in real_policies(agent)]
    Random(0).shuffle(samples)
    results = (
        proof for agent, sample in samples for proof, _ in pack_proofs(sample.project(agent))
    )
    answers: dict[str, str] = {}
    proved = (proof for proof in results if proof.verdict is Verdict.PROVED)
    for number, proof in enumerate(islice(proved, count), 1):
        for text in map(script, proof.queries):
            if text not in answers:
                answers[text] = cvc5_answer(text, seconds)
        print(
            f"{number} proofs, {len(answers)} distinct queries: {dict(Counter(answers.values()))}"
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("against", choices=("engines", "cvc5"))
    parser.add_argument("agents", nargs="*", default=ORACLES)
    parser.add_argument("--proofs", type=int, default=50)
    parser.add_argument("--seconds", type=int, default=5, help="CPU time for one query")
    arguments = parser.parse_args()
    if arguments.against == "cvc5":
        against_cvc5(arguments.proofs, arguments.seconds)
    else:
        for agent in arguments.agents:
            against_engine(agent)


if __name__ == "__main__":
    main()
