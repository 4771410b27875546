"""The formats that CI systems read, for `check`, `prove` and `diff`."""

import os

from policylint.checks.report import CheckReport
from policylint.proofs.diff import Diff
from policylint.proofs.prove import Proofs
from policylint.report.ci.github import render_github
from policylint.report.ci.markdown import render_markdown
from policylint.report.ci.sarif import render_sarif
from policylint.report.ci.sections import of_check, of_diff, of_proofs

_RENDERERS = {"sarif": render_sarif, "github": render_github, "markdown": render_markdown}


def render_for_ci(result: CheckReport | Proofs | Diff, format: str, root: str) -> str:
    """`root` is the folder that the result's paths start from."""
    if isinstance(result, CheckReport):
        digest = of_check(result)
    else:
        digest = of_proofs(result) if isinstance(result, Proofs) else of_diff(result)
    return _RENDERERS[format](digest._replace(folder=os.path.relpath(root)))
