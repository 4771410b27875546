"""The `trust` list of `policylint.yaml`: the user's word that something does no harm."""

import re
from collections.abc import Iterable
from dataclasses import replace
from hashlib import sha256

from policylint.model import command
from policylint.model.glob import escape, wildcard
from policylint.model.hook import Hook
from policylint.model.pattern import Pattern, concat, either
from policylint.model.policy import Policy
from policylint.model.rule import Rule
from policylint.reach.steps import Possible, Unknown

BUILT_INS = "built-in commands"
ANY_SERVER = "MCP tools"  # that only an allow of every tool lets through
REDIRECTIONS = "redirections"


class Trust:
    """Each entry is a glob: over commands, tools, hosts, or the names of hooks and settings."""

    def __init__(self, entries: Iterable[str] = ()) -> None:
        self.names = {entry: wildcard(entry) for entry in entries}
        self.commands = {entry: _commands(entry) for entry in self.names}

    def accepting(self, *names: str) -> str | None:
        """The entry that covers one of these names."""
        for entry, pattern in self.names.items():
            if entry in names or any(map(pattern.matches, names)):
                return entry
        return None

    def accepted(self, step: Possible, unknown: Unknown, entry: str | None = None) -> Possible:
        """The open step, ruled out if an entry covers its unknown."""
        if entry := entry or self.accepting(unknown.subject):
            return replace(step, queries=(), trusted=(entry,))
        return replace(step, unknown=unknown)

    def accepting_hook(self, hook: Hook, policy: Policy) -> str | None:
        """By its command or, as it is printed, by its name."""
        line = command.encode(hook.command or "")
        by_command = (entry for entry, own in self.commands.items() if line and own.matches(line))
        return self.accepting(name_of(hook, policy)) or next(by_command, None)


def subject_of(rule: Rule) -> str:
    return rule.globs[0].text if len(rule.globs) == 1 else escape(rule.origin.text)


def name_of(hook: Hook, policy: Policy) -> str:
    has_own_code = re.search(r""" -[ce] +['"]""", hook.command or "")
    if hook.scripts and not has_own_code:
        return escape(policy.places.spell(hook.scripts[0]))
    if hook.command and "\n" not in hook.command and len(hook.command) < 80:
        return escape(hook.command)
    # A line's number would pass the user's word on to whichever hook stands there next.
    digest = sha256(ascii(hook.command or hook.span.text).encode()).hexdigest()
    return f"{hook.event} hook {digest[:12]}"


def _commands(glob: str) -> Pattern:
    """As in most agents' rules, a final ` *` may be left out."""
    text = (
        concat(wildcard(glob[:-2]), command.MORE_WORDS) if glob.endswith(" *") else wildcard(glob)
    )
    return either(command.squeezed(text), command.joined(text))
