import pytest

from policylint import Decision, PolicylintError
from policylint.edits.compile.ledger import LOCK_FILE
from tests.support.compilation import Compilation
from tests.support.projects import claude, project_of

ALLOW, ASK, DENY = Decision
GUARDED = claude(allow=["Bash(go *)"], deny=["Bash(go run *)"])
OPEN = claude(allow=["Bash(go *)"])


def opencode(**bash):
    rules = {f"{key.replace('_', ' ')} *": decision for key, decision in bash.items()}
    return {"opencode.json": {"permission": {"bash": {"*": "ask"} | rules}}}


def texts(origins):
    return [origin.text for origin in origins]


@pytest.mark.parametrize("target", ["codex", "gemini", "opencode", "vscode", "cursor"])
def test_a_guard_goes_with_its_source(target):
    first = Compilation(GUARDED, target)
    assert not first.runs_unconfined("go run a")
    second = Compilation(first.files | OPEN, target)
    assert second.runs_unconfined("go run a")
    assert any("run" in text for text in texts(second.result.stale))
    assert second.result.kept == ()
    assert Compilation(second.files, target).written == {}


def test_a_guard_that_the_user_wrote_stays_and_is_named():
    first = Compilation(GUARDED | opencode(go_run="deny", halt="deny"), "opencode")
    second = Compilation(first.files | OPEN, "opencode")
    assert [second.decision(line) for line in ("go run a", "halt")] == [DENY, DENY]
    assert sorted(texts(second.result.kept)) == ["go run *", "halt *"]


def test_an_allow_does_not_take_the_place_of_the_users_guard():
    compiled = Compilation(OPEN | opencode(go="deny"), "opencode")
    assert compiled.decision("go vet") is DENY
    assert Compilation(compiled.files, "opencode").written == {}


def test_a_deny_that_became_an_ask_follows():
    first = Compilation(GUARDED, "opencode")
    asking = claude(allow=["Bash(go *)"], ask=["Bash(go run *)"])
    assert Compilation(first.files | asking, "opencode").decision("go run a") is ASK


def test_without_the_record_nothing_is_removed_and_nothing_has_drifted():
    files = Compilation(GUARDED, "opencode").files
    del files[LOCK_FILE]
    assert Compilation(files, "opencode").written == {}
    compiled = Compilation(files | OPEN, "opencode")
    assert compiled.decision("go run a") is DENY
    assert "go run *" in texts(compiled.result.kept)


def test_the_guards_of_one_source_outlast_a_run_from_another():
    blocks = {"policylint.yaml": 'invariants: [{assert: block shell "halt *"}]'}
    files = Compilation(blocks, "codex", None).files
    assert Compilation(files | OPEN, "codex").decision("halt") is DENY
    other = {"policylint.yaml": 'invariants: [{assert: block shell "reboot *"}]'}
    assert Compilation(files | other, "codex", None).decision("halt") is not DENY


@pytest.mark.parametrize(
    "text",
    ["<<<<<<< HEAD", "[]", '{"version": 2, "guards": {}}', '{"version": 1, "guards": {"a": 1}}'],
)
def test_a_damaged_record_is_refused(text):
    with pytest.raises(PolicylintError, match=LOCK_FILE):
        project_of(OPEN | {LOCK_FILE: text}).compile("codex", source="claude")
