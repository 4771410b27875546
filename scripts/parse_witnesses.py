"""Gives each command that `check` and `prove` show for the real policies to its real program.

python -m scripts.parse_witnesses [AGENT...] [--verbose]

The program runs sealed, so it gets no further than its parser, or than files made for the run.
"""

import argparse
import re
import subprocess
import sys
from collections import Counter
from collections.abc import Iterator
from pathlib import PurePath

from policylint.agents import AGENT_NAMES
from policylint.hazards.calls import Call, innermost_calls, tokens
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
    r"|missing (file )?operand|syntax error|is not a \w+ command|must precede"
    r"|invalid time interval|does not take a|must specify|must be specified|are required",
    re.IGNORECASE | re.MULTILINE,
)
_HOST = re.compile(r"(?<=://)[^/\s'\"]+")
# Sealed or not, these are never started.
_NEVER_RUN = ("wipe-disk", "change-system")
# These only start their command, so the line runs with them and their own arguments count.
_PLAIN_WRAPPERS = ("timeout", "nice", "stdbuf", "xargs")
# Sub-commands that are programs of their own, with what succeeds if they are installed.
_PLUGINS = {
    "docker compose": "docker compose version",
    "docker build": "docker buildx version",
    "cargo make": "cargo make --version",
}
# Linux has another program of this name.
_MACOS = ("open",)


def shown_commands(project: Project) -> Iterator[tuple[str, str]]:
    """Each with what is said of it."""
    for finding in project.check(fixes=False).findings:
        actions = (finding.witness.action, *finding.also) if finding.witness else ()
        yield from ((own.value, finding.message) for own in actions if own.kind is Kind.SHELL)
    for proof, _ in pack_proofs(project):
        actions = [move.action for move in proof.route.moves] if proof.route else []
        # A route's commands run as one line where the first defines the second, as an alias does.
        lines = [own.value for own in actions if own.kind is Kind.SHELL]
        lines = [" && ".join(lines)] if any(" alias set " in own for own in lines) else lines
        yield from ((line, proof.name) for line in lines)


def _is_installed(call: Call) -> bool:
    program = call.path[0]
    if program in _MACOS or not sealed.is_installed(program):
        return False
    named = (f"{PurePath(program).name} {word}" for word in call.own_words[1:])
    return all(sealed.run(_PLUGINS[own])[0] == 0 for own in named if own in _PLUGINS)


def verdict_on(line: str) -> tuple[str, str]:
    """Wrappers such as `sudo` and `npx` are left off, where the inner program is installed."""
    shell = subprocess.run(["bash", "-nc", line], capture_output=True, text=True)
    if shell.returncode:
        return "refused", shell.stderr.partition("\n")[0]
    call = next(innermost_calls(load_catalog(), tokens(line)), None)
    if call is None or not _is_installed(call):
        return "not installed", ""
    forms = (form for own in call.command.lineage for form in own.forms) if call.command else ()
    if any(form.has(effect) for form in forms for effect in _NEVER_RUN):
        return "not run", ""
    is_whole = "-exec" in call.lead or line.partition(" ")[0] in _PLAIN_WRAPPERS
    own_words = line if is_whole else " ".join(call.own_words)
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
