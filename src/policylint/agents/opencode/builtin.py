"""The rules that OpenCode puts around those of the files."""

import posixpath

from policylint.agents.opencode.config import Permission
from policylint.model.action import Decision, Places
from policylint.model.rule import Origin, Role

EXTERNAL = "external_directory"
ALLOW, ASK, DENY = Decision

# Each built-in agent that a user can run, and its mode.
MODES = {"build": "primary", "plan": "primary", "general": "subagent", "explore": "subagent"}

DEFAULT = Permission("*", "*", Origin("allowed by default", ALLOW, Role.DEFAULT))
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


def ruleset(agent: str, written: list[Permission], places: Places) -> list[Permission]:
    """All of an agent's entries; the last match wins."""
    data = f"{places.home}/.local/share/opencode"
    output = Permission(EXTERNAL, f"{data}/tool-output/*", _SCRATCH)
    outside = [
        Permission(EXTERNAL, "*", _OUTSIDE),
        output,
        Permission(EXTERNAL, "/tmp/opencode/*", _SCRATCH),
    ]
    entries = [
        DEFAULT,
        Permission("doom_loop", "*", _LOOP),
        *outside,
        *([] if agent in ("build", "plan") else [Permission("question", "*", _INTERNAL)]),
        Permission("read", "*.env", _ENV),
        Permission("read", "*.env.*", _ENV),
        Permission("read", "*.env.example", _ENV_EXAMPLE),
    ]
    if agent == "plan":
        entries += [
            Permission("task", "general", _INTERNAL),
            Permission(EXTERNAL, f"{data}/plans/*", _PLANS),
            Permission("edit", "*", _PLAN),
            Permission("edit", ".opencode/plans/*.md", _PLANS),
            Permission("edit", posixpath.relpath(f"{data}/plans/*.md", places.root), _PLANS),
        ]
    elif agent == "general":
        entries.append(Permission("todowrite", "*", _INTERNAL))
    elif agent == "explore":
        entries.append(Permission("*", "*", _INTERNAL))
        entries += [*(Permission(tool, "*", _EXPLORE) for tool in _EXPLORE_TOOLS), *outside]
    closed = any(entry[:2] == output[:2] and entry.decision is DENY for entry in written)
    return [*entries, *written, *([] if closed else [output])]
