"""`rules/` knows the programs that real policies allow."""

import re
from collections import Counter
from itertools import dropwhile

from policylint.agents import AGENT_NAMES, agent_named
from policylint.hazards.catalog import load_catalog
from policylint.model.action import Decision, Kind
from policylint.model.rule import Role
from tests.support.projects import workspace_of
from tests.support.shared import cases, needs_shared

ASSIGNMENT = re.compile(r"\w+=")
SYSTEM_FOLDER = re.compile(r"(/usr(/local)?|/opt/homebrew)?/s?bin/")
SCRIPT = re.compile(r".*\.(sh|py|js|mjs|ts|rb|ps1|bat)")


def real_policies():
    """The source, agent and files of each project, and of both sides of each edit."""
    for agent in AGENT_NAMES:
        yield from ((c["source"], agent, c["files"]) for c in cases(f"policies/{agent}.jsonl"))
    for edit in cases("policies/edits.jsonl"):
        yield from ((edit["source"], edit["agent"], edit[side]) for side in ("before", "after"))


def allowed_globs():
    """A rule counts once for its project, however many versions of the file hold it."""
    found = {}
    distinct = {(source, agent, repr(files)): files for source, agent, files in real_policies()}
    for (source, agent, _), files in distinct.items():
        for policy in agent_named(agent).load(workspace_of(files))[:1]:
            for rule in policy.tables[Kind.SHELL].rules:
                origin = rule.origin
                if origin.role is Role.RULE and origin.decision is Decision.ALLOW and rule.globs:
                    found[source, agent, origin.text] = rule.globs[0].text
    return list(found.values())


def program_in(glob):
    """None for a catch-all or a script of the project's own."""
    first = next(dropwhile(ASSIGNMENT.match, glob.split()), "").strip("\"'").rstrip("*")
    is_local = ("/" in first or "\\" in first) and not SYSTEM_FOLDER.match(first)
    return None if not first or is_local or SCRIPT.fullmatch(first) else first


@needs_shared
def test_the_programs_of_real_allow_rules_are_known():
    programs = [program for program in map(program_in, allowed_globs()) if program]
    unknown = Counter(program for program in programs if not load_catalog().named(program))
    known = len(programs) - unknown.total()
    print(f"known: {known} of {len(programs)} ({known / len(programs):.1%}); unknown: {unknown}")
    assert known >= 0.9 * len(programs)
