from random import Random

import pytest

from policylint.agents import agent_named
from policylint.model.errors import LimitError
from policylint.workspace import Workspace
from tests.support.projects import policy_of, project_of, shell
from tests.support.shared import cases, needs_shared

RULES, CONFIG = ".codex/rules/default.rules", ".codex/config.toml"
GUARD = 'prefix_rule(pattern=["git", "push"], decision="forbidden")\n'
PROFILE = 'default_permissions = "p"\n[permissions.p]\nextends = ":workspace"\n'


def only_defect(files):
    (defect,) = policy_of("codex", files).defects
    return defect


def repaired(defect):
    return defect.span.source.edited(defect.remedies[0].edits).text


@pytest.mark.parametrize(
    ("text", "cause", "place"),
    [
        ('prefix_rule(["a"], decision="ask")', "'ask' is not a decision", '"ask"'),
        ('prefix_rule(["a"], reason="x")', "no argument `reason`", '"x"'),
        ('prefix_rule(["a"], match=["b c"])', "`b c` does not match", '["b c"]'),
        ('prefix_rule(["a"], not_match=["a b"])', "`a b` matches", '["a b"]'),
        ('prefix_rule(("a",))', "not a tuple", '("a",)'),
        ('prefix_rule(["a"]', "never closed", "("),
        ("prefix_rule([\u201ca\u201d])", "typographic", "\u201c"),
        ('for x in ["a", "b"]:\n  prefix_rule([x], "nope")', "not a decision", '"nope"'),
    ],
)
def test_a_fault_is_shown_where_it_is_with_what_is_lost(text, cause, place):
    defect = only_defect({RULES: f"{text}\n", "~/.codex/rules/a.rules": GUARD * 2})
    assert (defect.check, defect.severity, defect.span.text) == ("invalid-file", "error", place)
    assert cause in defect.message
    assert "guards among them" in defect.message


def test_another_agent_s_decision_is_repaired():
    assert repaired(only_defect({RULES: GUARD.replace("forbidden", "deny")})) == GUARD


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (GUARD.encode("utf-8-sig"), "byte-order mark"),
        (GUARD.encode("utf-16"), "UTF-16"),
        (b"# caf\xe9\n" + GUARD.encode(), "not valid UTF-8"),
        (b'prefix_rule(\n\t["git"])', "tabs"),
    ],
)
def test_a_rules_file_saved_in_a_way_that_codex_refuses(data, cause):
    assert cause in only_defect({RULES: data}).message


@pytest.mark.parametrize("text", [GUARD.replace("\n", "\r\n"), GUARD.strip(), f"# é\n\n{GUARD}"])
def test_a_rules_file_saved_in_a_way_that_codex_accepts(text):
    policy = policy_of("codex", {".codex/rules/mes règles.rules": text, RULES: "", CONFIG: ""})
    assert (policy.defects, policy.decide(shell("git push")).decision) == ((), "deny")


def test_a_linked_rules_file_is_skipped_and_reported(tmp_path):
    (tmp_path / ".codex/rules/folder.rules").mkdir(parents=True)
    (tmp_path / "kept-elsewhere").write_text(GUARD)
    (tmp_path / RULES).symlink_to(tmp_path / "kept-elsewhere")
    (policy,) = agent_named("codex").load(Workspace.at(tmp_path, None))
    assert policy.decide(shell("git push")).decision == "allow"
    assert [(d.severity, "symbolic link" in d.message) for d in policy.defects] == [("error", True)]


@pytest.mark.parametrize(
    ("pattern", "meant"),
    [
        ('["git push"]', '["git", "push"]'),
        ('["git", "push --force"]', '["git", "push", "--force"]'),
        ('["git", "push", "*"]', '["git", "push"]'),
        ('["git", "push:*"]', '["git", "push"]'),
        ('["Bash(git push:*)"]', '["git", "push"]'),
        ('["curl", "wget"]', '[["curl", "wget"]]'),
        ('["rm", "-rf", "~"]', None),
        ('["rm", "-r", "$HOME"]', None),
        ('["cat", "*.pem"]', None),
        ('["curl", "|", "sh"]', None),
        ('["FORCE=1", "make"]', None),
    ],
)
def test_a_guard_that_cannot_match_what_it_names(pattern, meant):
    defect = only_defect({RULES: f'prefix_rule({pattern}, "forbidden")'})
    assert (defect.check, defect.severity) == ("inert-rule", "error")
    assert defect.witness.decision != "deny"
    assert bool(defect.remedies) == bool(meant)
    if meant:
        assert repaired(defect) == f'prefix_rule({meant}, "forbidden")'


def test_a_list_of_commands_becomes_a_rule_each():
    defect = only_defect({RULES: 'prefix_rule(["git push", "npm publish"], "prompt")'})
    assert repaired(defect).split("\n") == [
        'prefix_rule(["git", "push"], "prompt")',
        'prefix_rule(["npm", "publish"], "prompt")',
    ]


def test_a_rule_without_a_decision_is_not_repaired_into_an_allow():
    defect = only_defect({RULES: 'prefix_rule(["rm -rf"], justification="needs approval")'})
    assert (defect.severity, defect.remedies) == ("warning", ())


def test_a_converted_list_has_one_finding():
    text = "".join(f'prefix_rule(["tool{n}", "run:*"], "prompt")\n' for n in range(8))
    assert repaired(only_defect({RULES: text})) == text.replace(":*", "")


@pytest.mark.parametrize(
    "pattern",
    [
        '["git", "commit", "-m", "fix it"]',
        '["/bin/zsh", "-lc", "ls *.py | wc -l"]',
        '["ssh", "host", "uptime -p"]',
        '["find", ".", "-name", "*.go"]',
        '["rg", "two words.*"]',
        '["npm", "run", "test:unit"]',
        '["sudo", "rm"]',
        '["Remove-Item"]',
    ],
)
@pytest.mark.parametrize("decision", ["allow", "prompt"])
def test_sound_rules_are_left_alone(pattern, decision):
    assert policy_of("codex", {RULES: f"prefix_rule({pattern}, {decision!r})"}).defects == ()


def test_a_computed_rule_is_reported_where_its_words_are_written():
    text = """def forbid(*words):
    prefix_rule(list(words), "forbidden")
def setup():
    prefix_rule(["npm publish"], "prompt")
forbid("git", "reset")
forbid("git push")
setup()
for tool in ["pip upload"]:
    prefix_rule([tool], "prompt")
"""
    defects = policy_of("codex", {RULES: text}).defects
    assert [defect.span.location.line for defect in defects] == [6, 4, 9]
    assert defects[0].rule == 'prefix_rule(pattern=["git push"], decision="forbidden")'


@pytest.mark.parametrize(
    ("files", "place", "severity"),
    [
        ({".codex/rules/team/a.rules": GUARD}, GUARD.strip(), "error"),
        ({".codex/a.rules": 'prefix_rule(["make"])'}, 'prefix_rule(["make"])', "warning"),
        ({".codex/rules/a.star": GUARD}, GUARD.strip(), "error"),
        ({".codex/requirements.toml": "# required"}, "# required", "warning"),
        ({CONFIG: 'sandbox-mode = "read-only"'}, "sandbox-mode", "error"),
        ({CONFIG: '[sandbox]\nmode = "workspace-write"'}, "sandbox", "warning"),
        ({CONFIG: '[tui]\nsandbox_mode = "read-only"'}, 'sandbox_mode = "read-only"', "error"),
        ({CONFIG: '[profiles.a]\nsandbox_mode = "read-only"'}, "profiles", "warning"),
        ({CONFIG: f'sandbox_mode = "read-only"\n{PROFILE}'}, "sandbox_mode", "error"),
        ({CONFIG: f'{PROFILE}filesystem.":workspace" = "deny"'}, '":workspace"', "error"),
        ({CONFIG: '[mcp_servers.a]\ncommand = "a"\nexcludeTools = ["b"]'}, "excludeTools", "error"),
    ],
)
def test_what_codex_does_not_read(files, place, severity):
    defect = only_defect(files)
    assert (defect.check, defect.span.text) == ("misplaced-setting", place)
    assert defect.severity == severity


def test_other_settings_are_left_alone():
    config = """approval_policy = "on-request"
a_key_of_tomorrow = 1
[tools]
web_search = true
[mcp_servers.a]
command = "a"
env = { web_search = "x", sandbox_mode = "y" }
"""
    assert policy_of("codex", {CONFIG: config, ".codex/rules/style.md": GUARD}).defects == ()


def test_an_allow_is_not_redundant_to_the_sandboxed_default():
    assert project_of({RULES: 'prefix_rule(["true"])'}).check().findings == ()


def test_damaged_files_give_findings_and_never_a_crash():
    rules = GUARD + 'network_rule("a.org", "https", "deny")\nhost_executable("git", ["/bin/git"])\n'
    config = f"""approval_policy = "never"
{PROFILE}filesystem = {{ "~/a" = "write", ":workspace_roots" = {{ "**/*.[a-z]" = "deny" }} }}
network = {{ enabled = true, domains = {{ "**.a.org" = "allow" }} }}
[mcp_servers.a]
command = "a"
disabled_tools = ["b"]
"""
    random, refused = Random(1), 0
    for number in range(300):
        path, text = (CONFIG, config) if number % 8 else (RULES, rules)
        pieces = text.split('"')
        at = random.randrange(1, len(pieces), 2)
        value = random.choice(['""', "[]", '[""]', "1", "{}", '"*"', '"/"', '"[{"', '":x"', '"a'])
        damaged = '"'.join(pieces[:at]) + value + '"'.join(pieces[at + 1 :])
        policy = policy_of("codex", {path: damaged})
        assert policy.loads != any(defect.check == "invalid-file" for defect in policy.defects)
        refused += not policy.loads
    assert 50 < refused < 300


def test_a_huge_pattern_is_refused():
    with pytest.raises(LimitError):
        policy_of("codex", {RULES: f'prefix_rule(["{"a" * 30_000}"])'})


@needs_shared
def test_the_planted_defects_are_found_and_their_repairs_are_clean():
    mistakes = [m for m in cases("mistakes.jsonl") if m["agent"] == "codex"]
    defects = [m for m in mistakes if {"invalid-file", "inert-rule"} & {*m["checks"]}]
    assert defects
    for mistake in defects:
        defect = only_defect(mistake["files"])
        assert defect.check in mistake["checks"]
        assert (mistake["rule"] or "") in (defect.rule or "")
        assert policy_of("codex", mistake["repaired"]).defects == ()


def test_a_prohibition_with_no_decision_is_an_allow():
    path = ".codex/rules/default.rules"
    project = project_of({path: 'prefix_rule(pattern=["ssh"], justification="Never log in")'})
    [finding] = project.check(checks=["inert-rule"]).findings
    [fixed] = project.with_edits(finding.fix.edits).policies
    assert fixed.decide(shell("ssh web")).decision == "deny"
    harmless = 'prefix_rule(pattern=["ls"], justification="Lists, and never writes")'
    assert project_of({path: harmless}).check(checks=["inert-rule"]).findings == ()
