import json

import pytest

from policylint import PolicylintError
from policylint.editor import Reading, finding_with, ignore_edit, ignore_title, open_project

OTHER = "{check: guard-gap, reason: known}"


def project_and_finding(root, config, rule="Bash(ship it)", check="shadowed-rule"):
    project = open_project(str(root), Reading(), {})
    settings = json.dumps({"permissions": {"allow": [rule], "deny": ["Bash(ship *)"]}})
    project = project.with_files({"policylint.yaml": config, ".claude/settings.json": settings})
    (finding,) = (f for f in project.check(fixes=False).findings if f.check == check)
    return project, finding


@pytest.mark.parametrize(
    "config",
    [
        None,
        "",
        "# only a comment",
        "version: 1",
        "version: 1\r\ntrust: [make]\r\n",
        "ignore:   # none yet\ntrust: [make]\n",
        "ignore: []\n",
        f"ignore: [{OTHER}]  # one\n",
        f"ignore:\n- {OTHER}  # why\ntrust: [make]\n",
        "ignore:\n    - check: guard-gap\n      reason: >\n        known\n\n# end\ntrust: [make]\n",
    ],
)
def test_the_ignore_is_added_and_the_rest_is_kept(tmp_path, config):
    project, finding = project_and_finding(tmp_path, config)
    edit = ignore_edit(project, finding, 'why: "é😀" \x85#1')
    after = project.with_edits([edit])
    assert edit.span.text == ""
    assert edit.text.count("\r") == edit.text.count("\n") * ("\r" in (config or ""))
    assert [f.fingerprint for f in after.check(fixes=False).ignored] == [finding.fingerprint]
    *earlier, added = after.config.ignore
    assert (added.rule, added.reason) == ("Bash(ship it)", 'why: "é😀" \x85#1')
    assert [i.reason for i in earlier] == [i.reason for i in project.config.ignore]
    assert after.config.trust == project.config.trust


def test_a_rule_with_a_secret_is_not_copied(tmp_path):
    token = "ghp_" + "a1B2c3D4e5" * 4
    project, finding = project_and_finding(tmp_path, None, f"Bash(x {token})", "secret-in-rule")
    assert ignore_title(project, finding) == "Ignore secret-in-rule in this file, with a reason"
    assert token not in ignore_edit(project, finding).text


def test_a_layout_that_the_edit_would_break_is_refused(tmp_path):
    project, finding = project_and_finding(tmp_path, "{version: 1}\n")
    with pytest.raises(PolicylintError, match="by hand"):
        ignore_edit(project, finding)


def test_a_finding_that_has_gone_is_an_error(tmp_path):
    project, finding = project_and_finding(tmp_path, None)
    assert finding_with(project, finding.fingerprint) == finding
    with pytest.raises(PolicylintError, match="no longer there"):
        finding_with(project, "0")
