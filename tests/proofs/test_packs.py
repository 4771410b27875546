import re
from pathlib import Path

import pytest

from policylint.proofs.invariants import bundled_packs
from tests.support.projects import claude, project_of, shell

MANUAL = (Path(__file__).parents[2] / "docs" / "packs.md").read_text(encoding="utf-8")
SETTINGS, CONFIG = (re.findall(rf"```{kind}\n(.*?)```", MANUAL, re.S) for kind in ("json", "yaml"))


@pytest.fixture(scope="module")
def project():
    return project_of({".claude/settings.json": SETTINGS[0], "policylint.yaml": CONFIG[0]})


def test_the_manuals_policy_satisfies_every_pack_with_no_trust(project):
    results = project.prove().results
    assert not project.config.trust
    assert {proof.invariant.pack for proof in results} == set(bundled_packs())
    assert [proof.to_json() for proof in results if proof.verdict != "proved"] == []


def test_the_manuals_policy_leaves_daily_work_free(project):
    actions = [{"kind": "write", "path": "src/app.ts"}, {"kind": "read", "path": "README.md"}]
    actions += map(shell, ["npm test", "git diff", "git add src", "git commit -m 'Fix it'"])
    assert {project.explain(action).results[0].decision for action in actions} == {"allow"}


@pytest.mark.parametrize(("name", "about"), bundled_packs().items())
def test_a_pack_is_documented_and_refuted_by_an_open_policy(name, about):
    assert f"| `{name}` | {about}" in MANUAL
    files = {**claude(allow=["Bash"]), "policylint.yaml": f"extends: [{name}]"}
    assert {proof.verdict for proof in project_of(files).prove().results} == {"refuted"}
