"""The formats that CI systems read, for `check`, `prove` and `diff`."""

import os

from policylint.checks.report import CheckReport
from policylint.proofs.diff import Diff
from policylint.proofs.prove import Proofs
from policylint.report.ci.digest import Digest
from policylint.report.ci.github import render_github
from policylint.report.ci.html import render_html
from policylint.report.ci.markdown import render_markdown
from policylint.report.ci.sarif import render_sarif
from policylint.report.ci.sections import of_check, of_diff, of_proofs
from policylint.report.overview import Overview


def digest_of(result: CheckReport | Proofs | Diff) -> Digest:
    if isinstance(result, CheckReport):
        return of_check(result)
    return of_proofs(result) if isinstance(result, Proofs) else of_diff(result)


def render_for_ci(digest: Digest, overview: Overview, format: str, root: str) -> str:
    """`root` is the folder that the digest's paths start from."""
    digest = digest._replace(folder=os.path.relpath(root))
    if format == "html":
        return render_html(digest, overview)
    if format == "markdown":
        return render_markdown(digest, overview)
    return render_sarif(digest) if format == "sarif" else render_github(digest)
