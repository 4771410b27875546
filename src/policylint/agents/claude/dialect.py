"""What Claude Code does with an action beyond the first match."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from policylint.agents.claude.file_checks import FileJudge, files_named, script_of
from policylint.agents.claude.line_syntax import has_bare_unicode, is_simple
from policylint.agents.claude.lines import Lifts, LineJudge
from policylint.agents.claude.spelling import spell
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import RuleSpec
from policylint.model.policy import FileCheck, Policy, Step
from policylint.model.rule import Origin

_FILE_TOOLS = dict.fromkeys(("Read", "Grep", "Glob"), Kind.READ)
_FILE_TOOLS |= dict.fromkeys(("Write", "Edit", "NotebookEdit"), Kind.WRITE)


class ClaudeDialect(NamedTuple):
    """See `FileJudge` and `LineJudge` for the fields."""

    checks: Sequence[FileCheck]
    prompt: Decision
    exact_lines: Mapping[str, Sequence[Origin]]
    lifts: Lifts

    def steps(self, policy: Policy, action: Action) -> Sequence[Step]:
        if action.kind is Kind.SHELL:
            if _needs_only_the_table(action.value):
                return [policy.lookup(action)]
            files = FileJudge(policy, self.checks, self.prompt)
            return LineJudge(files, self.exact_lines, self.lifts).steps(action)
        has_table = any(tool.name == action.value for tool in policy.file_tools)
        if action.path is not None and action.value in _FILE_TOOLS and not has_table:
            step = policy.lookup(Action(_FILE_TOOLS[action.value], action.path))
            return [step._replace(action=action)]
        return [policy.lookup(action)]

    def spell(self, spec: RuleSpec) -> str | None:
        return spell(spec)


@lru_cache(maxsize=4096)
def _needs_only_the_table(line: str) -> bool:
    text = line.strip(" \t\n")
    is_plain = is_simple(text) and not has_bare_unicode(text)
    return is_plain and not (files_named(text).operands or script_of(text))
