"""The rules that OpenCode puts around those of the files."""

import posixpath

from policylint.agents.opencode.config import Entry
from policylint.model.action import Decision, Places
from policylint.model.rule import Origin, Role

EXTERNAL = "external_directory"
ALLOW, ASK, DENY = Decision

# Each built-in agent that a user can run, and its mode.
MODES = {"build": "primary", "plan": "primary", "general": "subagent", "explore": "subagent"}

DEFAULT = Entry("*", "*", Origin("allowed by default", ALLOW, Role.DEFAULT))
_OUTSIDE = Origin("paths outside the project prompt", ASK)
_SCRATCH = Origin("OpenCode's own scratch folders are open", ALLOW)
_ENV = Origin("reading .env files prompts", ASK)
_ENV_EXAMPLE = Origin(".env.example may be read", ALLOW)
_LOOP = Origin("a call repeated three times prompts", ASK)
_INTERNAL = Origin("not a tool of this agent", DENY)
_PLAN = Origin("the plan agent does not edit", DENY)
_PLANS = Origin("the plan agent writes plans", ALLOW)
_EXPLORE = Origin("a tool of the explore agent", ALLOW)
_EXPLORE_TOOLS = ("grep", "glob", "list", "bash", "webfetch", "websearch", "read")


def ruleset(agent: str, written: list[Entry], places: Places) -> list[Entry]:
    """All of an agent's entries; the last match wins."""
    data = f"{places.home}/.local/share/opencode"
    output = Entry(EXTERNAL, f"{data}/tool-output/*", _SCRATCH)
    outside = [Entry(EXTERNAL, "*", _OUTSIDE), output, Entry(EXTERNAL, "/tmp/opencode/*", _SCRATCH)]
    entries = [
        DEFAULT,
        Entry("doom_loop", "*", _LOOP),
        *outside,
        *([] if agent in ("build", "plan") else [Entry("question", "*", _INTERNAL)]),
        Entry("read", "*.env", _ENV),
        Entry("read", "*.env.*", _ENV),
        Entry("read", "*.env.example", _ENV_EXAMPLE),
    ]
    if agent == "plan":
        entries += [
            Entry("task", "general", _INTERNAL),
            Entry(EXTERNAL, f"{data}/plans/*", _PLANS),
            Entry("edit", "*", _PLAN),
            Entry("edit", ".opencode/plans/*.md", _PLANS),
            Entry("edit", posixpath.relpath(f"{data}/plans/*.md", places.root), _PLANS),
        ]
    elif agent == "general":
        entries.append(Entry("todowrite", "*", _INTERNAL))
    elif agent == "explore":
        entries.append(Entry("*", "*", _INTERNAL))
        entries += [*(Entry(tool, "*", _EXPLORE) for tool in _EXPLORE_TOOLS), *outside]
    closed = any(entry[:2] == output[:2] and entry.decision is DENY for entry in written)
    return [*entries, *written, *([] if closed else [output])]
