"""`rules/` has evidence for the programs that real policies allow and guard."""

import re
from collections import Counter
from itertools import dropwhile

from policylint.agents import AGENT_NAMES, agent_named
from policylint.hazards.catalog import load_catalog
from policylint.model.action import Kind
from policylint.model.rule import Role
from tests.support.projects import workspace_of
from tests.support.shared import cases, needs_shared

ASSIGNMENT = re.compile(r"\w+=")
SYSTEM_FOLDER = re.compile(r"(/usr(/local)?|/opt/homebrew)?/s?bin/")
NAME = re.compile(r"[\w./+-]+")
KEYWORDS = {"for", "do", "done", "if", "then", "else", "fi", "while"}
SCRIPT = re.compile(r".*\.(sh|py|js|mjs|ts|rb|ps1|bat)")


def real_policies():
    """The source, agent and files of each project, and of both sides of each edit."""
    for agent in AGENT_NAMES:
        yield from ((c["source"], agent, c["files"]) for c in cases(f"policies/{agent}.jsonl"))
    for edit in cases("policies/edits.jsonl"):
        yield from ((edit["source"], edit["agent"], edit[side]) for side in ("before", "after"))


def shell_globs():
    """A rule counts once for its project, however many versions of the file hold it."""
    found = {}
    distinct = {(source, agent, repr(files)): files for source, agent, files in real_policies()}
    for (source, agent, _), files in distinct.items():
        for policy in agent_named(agent).load(workspace_of(files))[:1]:
            for rule in policy.tables[Kind.SHELL].rules:
                origin = rule.origin
                if origin.role is Role.RULE and rule.globs:
                    found[source, agent, origin.text, origin.decision] = rule.globs[0].text
    return list(found.values())


def program_in(glob):
    """None for a wildcard, the shell's own syntax or a script of the project."""
    first = next(dropwhile(ASSIGNMENT.match, glob.split()), "").strip("\"'").rstrip("*")
    is_local = "/" in first and not SYSTEM_FOLDER.match(first)
    is_name = NAME.fullmatch(first) and first not in KEYWORDS
    return first if is_name and not is_local and not SCRIPT.fullmatch(first) else None


def evidence_for(name):
    program = load_catalog().program(name)
    return "unknown" if program is None else program.evidence.kind if program.evidence else "none"


@needs_shared
def test_the_programs_of_real_rules_have_evidence():
    programs = [program for program in map(program_in, shell_globs()) if program]
    kinds = Counter(map(evidence_for, programs))
    lacking = Counter(own for own in programs if evidence_for(own) in ("unknown", "none"))
    print(f"{len(programs)} rules: {kinds}; {lacking}")
    assert kinds["observed"] + kinds["read"] >= 0.95 * len(programs)
