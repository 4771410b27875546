import json
from functools import cache
from random import Random

import pytest

from policylint import Action, Decision, Kind, PolicylintError
from policylint.agents import AGENT_NAMES, agent_named
from policylint.edits.compile.result import Fate
from policylint.model.command import SIMPLE_COMMANDS, encode
from policylint.solver.answers import Undecided
from tests.support.compilation import Compilation
from tests.support.projects import claude, project_of, shell

ALLOW, ASK, DENY = Decision
TARGETS = [name for name in AGENT_NAMES if name != "claude"]
USUAL = claude(
    allow=["Bash(npm run *)", "Bash(git *)", "Bash(cat *)"],
    deny=["Bash(git push *)", "Read(secrets/**)"],
)
CODEX = {".codex/rules/default.rules": 'prefix_rule(pattern=["make", "test"], decision="allow")\n'}
TOKEN = "ghp_" + "a1B2c3D4e5" * 4


@cache
def usual(target):
    return Compilation(USUAL, target)


@pytest.mark.parametrize("target", TARGETS)
def test_allows_are_carried_and_nothing_else_runs(target):
    compiled = usual(target)
    assert compiled.runs_unconfined("npm run build")
    stopped = ["git push", 'git "push"', "npm install", "./npm run build", "cat secrets/key"]
    stopped += ["git diff /etc/hosts a", "sort /etc/hosts"]
    if target != "cursor":  # it has no rule that prompts
        stopped += ["npm run $TASK", "npm run build > ~/.bashrc"]
    assert [line for line in stopped if compiled.runs_unconfined(line)] == []


@pytest.mark.parametrize("target", TARGETS)
def test_the_files_load_and_a_second_run_changes_nothing(target):
    compiled = usual(target)
    assert compiled.project.main_policy(agent_named(target)).defects == ()
    again = Compilation(compiled.files, target)
    assert (again.written, again.result.removed) == ({}, ())


@pytest.mark.parametrize("target", ["codex", "opencode", "vscode", "cursor"])
def test_each_exception_is_real(target):
    compiled = usual(target)
    shown = [gap.example for gap in compiled.result.unrestrained if not gap.doubt]
    assert shown
    for example in shown:
        source = compiled.project.explain(example.action, "claude").results[0].decision
        assert compiled.decision(example.action) is ALLOW
        assert source is example.before is not ALLOW


@pytest.mark.parametrize("target", ["gemini", "vscode", "opencode"])
def test_quotes_are_free_past_the_guarded_words(target):
    assert usual(target).decision('git commit -m "fix it"') is ALLOW


@pytest.mark.parametrize("target", ["gemini", "vscode"])
@pytest.mark.parametrize("line", ["git p'ush'", "git  push", r"git \push", "npm run dev &", "pwd"])
def test_regexes_close_the_other_spellings(target, line):
    assert usual(target).decision(line) is not ALLOW


def test_what_cannot_be_restrained_is_listed_and_not_proved():
    assert not usual("vscode").result.is_proved
    assert usual("vscode").exceptions == ["read secrets/example"]
    assert "make deploy" in usual("codex").exceptions
    assert "export PATH=bin" in usual("opencode").exceptions


def test_where_it_is_proved_no_random_command_runs_that_the_source_stops():
    compiled, random = usual("gemini"), Random(0)
    assert compiled.result.is_proved
    starts = ["git ", "git ", "npm run ", "cat ", "! git ", "timeout 5 git "]
    pieces = ["push", "diff", "log", " ", " ", "\t", "'", '"', "\\", "$A", "{a,b}", "=", "/etc/a"]
    lines = {random.choice(starts) + "".join(random.choices(pieces, k=3)) for _ in range(1500)}
    simple = [line for line in lines if SIMPLE_COMMANDS.matches(encode(line))]
    allowed = [line for line in simple if compiled.decision(line) is ALLOW]
    source = compiled.project.main_policy(agent_named("claude"))
    assert len(allowed) > 20
    assert [line for line in allowed if source.decide(shell(line)).decision is not ALLOW] == []


def test_what_the_source_only_sandboxes_is_not_allowed():
    assert Compilation(CODEX, "opencode", "codex").decision("make deploy") is ASK


def test_a_deny_that_cannot_be_said_falls_to_a_prompt():
    rule = usual("vscode").carried("Bash(git push *)")
    assert (rule.fate, rule.example) == (Fate.LOST, (shell("git push"), DENY, ASK, False))


def test_a_deny_does_not_grow_to_what_the_source_leaves_open():
    files = claude(deny=["Bash(git push * --force)", "WebFetch(domain:evil.example)"])
    assert Compilation(files, "codex").decision("git push origin") is ASK
    assert Compilation(files, "opencode").decision(Action(Kind.FETCH, "https://a.org/")) is ASK


def test_an_allow_goes_where_no_guard_can_cut_it():
    files = claude(allow=["Bash(npm run *)", "Bash(go vet *)"], ask=["Bash(npm run deploy *)"])
    compiled = Compilation(files, "cursor")
    assert [compiled.decision(line) for line in ("npm run deploy", "go vet .")] == [ASK, ALLOW]
    assert "npm run deploy" in compiled.carried("Bash(npm run *)").reason


def test_an_allowed_wrapper_does_not_hide_a_guarded_command():
    compiled = Compilation(claude(allow=["Bash(sudo *)"], deny=["Bash(reboot *)"]), "opencode")
    assert compiled.decision("sudo -u root /sbin/reboot") is not ALLOW


def test_unchecked_operands_are_kept_on_request_and_listed():
    compiled = Compilation(USUAL, "opencode", unchecked_operands=True)
    assert compiled.decision("cat README.md") is compiled.decision("git diff") is ALLOW
    assert any("checks the files" in gap.reason for gap in compiled.result.unrestrained)


def test_a_catch_all_of_the_source_does_not_bury_its_allows():
    bash = {"*": "ask", "go *": "allow", "go run *": "ask"}
    compiled = Compilation({"opencode.json": {"permission": {"bash": bash}}}, "claude", "opencode")
    assert [compiled.decision(line) for line in ("go vet", "go run a")] == [ALLOW, ASK]


def test_an_open_default_goes_where_no_guard_says_the_sources_exceptions():
    settings = {".vscode/settings.json": {"chat.tools.terminal.autoApprove": {"/.*/": True}}}
    assert Compilation(settings, "opencode", "vscode").decision("find . -delete") is ASK


def test_wider_allows_are_removed_and_all_else_is_kept():
    bash = {"*": "allow", "terraform *": "allow", "npm run lint": "allow", "halt": "deny"}
    existing = {"opencode.json": {"theme": "dark", "permission": {"bash": bash}}}
    compiled = Compilation(claude(allow=["Bash(npm run *)"]) | existing, "opencode")
    document = json.loads(compiled.written["opencode.json"])
    assert document["theme"] == "dark"
    assert {"npm run lint": "allow", "halt": "deny"}.items() <= document["permission"][
        "bash"
    ].items()
    assert sorted(wider.origin.text for wider in compiled.result.removed) == ["*", "terraform *"]
    assert [compiled.decision(line) for line in ("terraform apply", "npm run a")] == [ASK, ALLOW]


@pytest.mark.parametrize(
    ("target", "existing"),
    [
        ("codex", {".codex/config.toml": 'model = "m"\nsandbox_mode = "danger-full-access"\n'}),
        ("gemini", {".gemini/settings.json": {"tools": {"allowed": ["run_shell_command"]}}}),
        ("opencode", {"opencode.json": {"permission": "allow"}}),
        ("vscode", {".vscode/settings.json": {"chat.tools.terminal.autoApprove": {"/.*/": True}}}),
        ("cursor", {".cursor/permissions.json": {"terminalAllowlist": ["make"]}}),
    ],
)
def test_an_open_target_is_closed(target, existing):
    compiled = Compilation(claude(allow=["Bash(go vet *)"]) | existing, target)
    for policy in compiled.project.policies_of(agent_named(target)):
        outcome = policy.decide(shell("make deploy"))
        assert outcome.decision is not ALLOW or outcome.sandboxed
    assert compiled.decision("go vet .") is ALLOW
    assert Compilation(compiled.files, target).written == {}


@pytest.mark.parametrize("target", TARGETS)
def test_a_changed_source_adds_and_removes(target):
    first = Compilation(claude(allow=["Bash(go vet *)"]), target)
    second = Compilation(first.files | claude(allow=["Bash(go fmt *)"]), target)
    assert [second.runs_unconfined(line) for line in ("go vet .", "go fmt .")] == [False, True]


def test_a_credential_is_neither_copied_nor_shown():
    compiled = Compilation(claude(allow=[f"Bash(deploy --token {TOKEN})"]), "opencode")
    assert TOKEN not in json.dumps([compiled.written, compiled.result.to_json()])
    assert "credential" in compiled.result.rules[0].reason


@pytest.mark.parametrize(
    ("files", "target", "message"),
    [
        ({}, "codex", "Claude Code has no policy here"),
        (USUAL, "claude", "both the source and the target"),
        ({".claude/settings.json": '{"permissions": {'}, "codex", ".claude/settings.json:1"),
        (USUAL | {"opencode.json": "{,"}, "opencode", "opencode.json:1"),
    ],
)
def test_refusals(files, target, message):
    with pytest.raises(PolicylintError, match=message):
        Compilation(files, target)


def test_an_allow_of_every_command_is_not_copied():
    source = {".cursor/cli.json": {"permissions": {"allow": ["Shell(*)"], "deny": ["Shell(ssh)"]}}}
    written = Compilation(source, "claude", "cursor").written
    assert json.loads(written[".claude/settings.json"])["permissions"].get("allow", []) == []
    assert not project_of(written).check(fixes=False).at_least("error").findings


def test_what_z3_does_not_confirm_is_not_proved(monkeypatch):
    source = {"opencode.json": {"permission": {"bash": {"*": "ask", "make *": "allow"}}}}
    assert Compilation(source, "gemini", "opencode").result.is_proved
    for module in ("solver.confirm", "edits.compile.bound"):
        monkeypatch.setattr(f"policylint.{module}.confirm", lambda _: Undecided("z3 gave up"))
    gaps = Compilation(source, "gemini", "opencode").result.unrestrained
    assert {gap.doubt for gap in gaps} == {"z3 gave up"}
