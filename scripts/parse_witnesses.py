"""Gives each command that `check` and `prove` show for the real policies to its real program.

python -m scripts.parse_witnesses [AGENT...] [--verbose]

The program runs sealed, so it gets no further than its parser, or than files made for the run.
"""

import argparse
import re
import sys
from collections import Counter
from collections.abc import Iterator

from policylint.agents import AGENT_NAMES
from policylint.hazards.calls import innermost_calls, tokens
from policylint.hazards.catalog import load_catalog
from policylint.model.action import Kind
from policylint.project import Project
from scripts import sealed
from scripts.corpus import real_policies
from scripts.proof_verdicts import pack_proofs

_REFUSAL = re.compile(
    r"(?<!\): )(unknown|unrecognized|invalid|illegal|unexpected|no such|ambiguous) "
    r"(shorthand |sub)?(option|flag|command|argument|switch|predicate|choice)"
    r"|^usage:|try '.*--help'|accepts .* arg|requires (at least|exactly|an argument)"
    r"|missing (file )?operand|syntax error|is not a \w+ command|must precede",
    re.IGNORECASE | re.MULTILINE,
)
_HOST = re.compile(r"(?<=://)[^/\s'\"]+")
# Sealed or not, these are never started.
_NEVER_RUN = ("wipe-disk", "change-system")


def shown_commands(project: Project) -> Iterator[tuple[str, str]]:
    """Each with what is said of it."""
    for finding in project.check(fixes=False).findings:
        actions = (finding.witness.action, *finding.also) if finding.witness else ()
        yield from ((own.value, finding.message) for own in actions if own.kind is Kind.SHELL)
    for proof, _ in pack_proofs(project):
        actions = [move.action for move in proof.route.moves] if proof.route else []
        yield from ((own.value, proof.name) for own in actions if own.kind is Kind.SHELL)


def verdict_on(line: str) -> tuple[str, str]:
    """Wrappers such as `sudo` and `npx` are left off, where the inner program is installed."""
    call = next(innermost_calls(load_catalog(), tokens(line)), None)
    if call is None or not sealed.is_installed(call.path[0]):
        return "not installed", ""
    forms = (form for own in call.command.lineage for form in own.forms) if call.command else ()
    if any(form.has(effect) for form in forms for effect in _NEVER_RUN):
        return "not run", ""
    own_words = line if "-exec" in call.lead else " ".join(call.own_words)
    _, output = sealed.run(_HOST.sub("127.0.0.1:9", own_words), 4)
    refusal = next((own for own in output.splitlines() if _REFUSAL.search(own)), None)
    return ("accepted", "") if refusal is None else ("refused", refusal.strip())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("agents", nargs="*", default=AGENT_NAMES)
    parser.add_argument("--verbose", action="store_true", help="print every command")
    arguments = parser.parse_args()
    projects = (own.project(agent) for agent in arguments.agents for own in real_policies(agent))
    shown = dict(pair for project in projects for pair in shown_commands(project))
    counts = Counter()
    for line, said in sorted(shown.items()):
        verdict, reason = verdict_on(line)
        counts[verdict] += 1
        if arguments.verbose or reason:
            print(f"{verdict}: {line!r} ({said}) {reason:.100}", flush=True)
    print(", ".join(f"{count} {verdict}" for verdict, count in counts.most_common()))
    sys.exit(counts["refused"] > 0)


if __name__ == "__main__":
    main()
