"""The rules and settings that were written for Gemini CLI on Windows."""

import re
from collections.abc import Iterable, Iterator

from policylint.agents.gemini.arguments import COMMAND_KEY
from policylint.agents.gemini.ignore_lines import as_read, ignore_lines
from policylint.agents.gemini.rules import EngineRule
from policylint.agents.gemini.settings import Settings
from policylint.agents.windows_rules import WindowsRule, windows_rules
from policylint.model.action import Decision
from policylint.model.rule import Origin
from policylint.model.source import Source

# The regex runs on JSON, so four backslashes stand for one.
_DRIVE_OR_BACKSLASH = r"(?<![\w\\])[A-Za-z]:/(?!/)|\\{4}"
_ALSO_SLASH = r"\[[^\]/]*+/[^\]]*+\]|\[\^[^\]]*+\]|\\{4}\|/|/\|\\{4}"


def tests_windows_path(rule: EngineRule) -> bool:
    """A regex that takes either separator is meant for every system."""
    if rule.regex is None or rule.regex.startswith(COMMAND_KEY) or '"command"' in rule.regex:
        return False
    return re.search(_DRIVE_OR_BACKSLASH, re.sub(_ALSO_SLASH, "", rule.regex)) is not None


def for_windows(
    rules: Iterable[EngineRule], settings: Settings, ignore_files: Iterable[Source]
) -> list[WindowsRule]:
    origins = dict.fromkeys(rule.origin for rule in rules if tests_windows_path(rule))
    return [*map(WindowsRule, origins), *windows_rules(_paths(settings, ignore_files))]


def _paths(settings: Settings, ignore_files: Iterable[Source]) -> Iterator[tuple[Origin, str]]:
    for keys in (("policyPaths",), ("adminPolicyPaths",), ("context", "includeDirectories")):
        for item in settings.joined(*keys):
            yield item.origin(Decision.ALLOW), item.node.value
    yield from ((line, as_read(line.text)) for line in ignore_lines(ignore_files))
