"""What an editor shows of a project, in no protocol's terms.

All text from here is masked. It is plain, except in fields named `markdown`, where it is escaped.
"""

from policylint.editor.completion import complete
from policylint.editor.hover import hover_rule
from policylint.editor.ignore import finding_with, ignore_edit, ignore_title
from policylint.editor.problems import Problem, error_problem, finding_problem, policy_problems
from policylint.editor.projects import (
    BOM,
    has_config,
    is_config,
    is_outer_layer,
    is_within,
    named_files,
    open_project,
    personal_file_globs,
    project_file_globs,
    root_around,
    root_of,
    with_usable_config,
)
from policylint.editor.repairs import QuickFix, repair_all, repair_of
from policylint.editor.rows import Row, error_row, explanation_rows
from policylint.editor.text import plain_style
from policylint.editor.verdicts import (
    badges,
    config_problems,
    hover_invariant,
    hover_policy,
    verdict_rows,
)
from policylint.model.source import Source
from policylint.targets import Reading

__all__ = [
    "BOM",
    "Problem",
    "QuickFix",
    "Reading",
    "Row",
    "Source",
    "badges",
    "complete",
    "config_problems",
    "error_problem",
    "error_row",
    "explanation_rows",
    "finding_problem",
    "finding_with",
    "has_config",
    "hover_invariant",
    "hover_policy",
    "hover_rule",
    "ignore_edit",
    "ignore_title",
    "is_config",
    "is_outer_layer",
    "is_within",
    "named_files",
    "open_project",
    "personal_file_globs",
    "plain_style",
    "policy_problems",
    "project_file_globs",
    "repair_all",
    "repair_of",
    "root_around",
    "root_of",
    "verdict_rows",
    "with_usable_config",
]
