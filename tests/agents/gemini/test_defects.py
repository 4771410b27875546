import pytest

import policylint
from policylint.agents import agent_named
from policylint.model.errors import LimitError
from policylint.workspace import Workspace
from tests.agents.gemini.generate import rule
from tests.support.projects import policy_of, project_of, shell, workspace_of
from tests.support.shared import cases, needs_shared

RULES = "~/.gemini/policies/a.toml"
SETTINGS = ".gemini/settings.json"
GEMINI = agent_named("gemini")
SSH = rule("deny", commandPrefix="ssh")


def defects(files):
    return defects_in(workspace_of(files))


def defects_in(workspace):
    """But for the warning that every short `tools.allowed` gets."""
    found = (found for policy in GEMINI.load(workspace) for found in policy.defects)
    return [own for own in found if own.check != "overbroad-deny"]


def toml(*arguments, **fields):
    return {RULES: rule(*arguments, **fields)}


def tools(**lists):
    return {SETTINGS: {"tools": lists}}


# The files; the one finding's check and severity, the text that it points at, and its message.
REPAIRABLE = [
    (toml("deny", 1000), "invalid-file error", "1000", "1 guard with it"),
    (toml("deny", "5"), "invalid-file error", '"5"', "no whole number"),
    (toml("deny", None), "invalid-file error", "[[rule]]", "no `priority`"),
    (toml(toolName=None, commandPrefix="a"), "invalid-file error", "[[rule]]", "no `toolName`"),
    (toml(toolName=None, tool_name="glob"), "invalid-file error", "tool_name", "in place of"),
    (toml("ask"), "invalid-file error", '"ask"', "unknown decision"),
    (toml(modes=["auto_edit"]), "invalid-file error", '"auto_edit"', "unknown mode"),
    ({RULES: SSH.replace("[[rule]]", "[rule]")}, "invalid-file error", "rule", "single table"),
    ({RULES: SSH.replace("rule", "rules")}, "misplaced-setting error", "rules", "only tables"),
    (toml(command_prefix="go vet"), "misplaced-setting error", "command_prefix", "wider"),
    (toml(commandRegex="ls( .*)?"), "invalid-rule warning", '"ls( .*)?"', "unsafe"),
    (toml("deny", commandRegex="^sudo "), "inert-rule error", '"^sudo "', "JSON"),
    (toml("deny", commandRegex="^a |^b "), "inert-rule error", '"^a |^b "', "JSON"),
    (toml("deny", commandRegex="git push( |$)"), "inert-rule error", "git push", "JSON"),
    (toml("deny", toolName="read_file", argsPattern="pem$"), "inert-rule error", "pem$", "JSON"),
    (toml(commandRegex="make|cargo"), "overbroad-allow warning", "make|cargo", "anywhere"),
    (toml("deny", commandPrefix="git push *"), "inert-rule error", "git push *", "itself"),
    (toml("deny", commandPrefix="rm -rf *"), "inert-rule warning", "rm -rf *", "itself"),
    (toml(commandPrefix=["make", "npm "]), "inert-rule warning", '"npm "', "space"),
    (toml("deny", toolName="Bash"), "inert-rule error", "Bash", "no tool"),
    (toml("deny", toolName="write_files"), "inert-rule error", "write_files", "no tool"),
    (toml("deny", toolName="gh__merge"), "inert-rule error", "gh__merge", "`__`"),
    (toml("deny", toolName="mcp_gh"), "inert-rule error", "mcp_gh", "names a server"),
    ({".gemini/policies/a.toml": SSH}, "misplaced-setting error", "[[rule]]", "never loads"),
    ({".gemini/policy.toml": rule()}, "misplaced-setting warning", "[[rule]]", "does not look"),
    ({SETTINGS: {"excludeTools": ["glob"]}}, "misplaced-setting error", "excludeTools", "ignores"),
    ({SETTINGS: {"tools.core": ["glob"]}}, "misplaced-setting error", "tools.core", "ignores"),
    (tools(allow=["glob"]), "misplaced-setting warning", "allow", "ignores"),
    (tools(core=["ReadFileTool"]), "inert-rule warning", "ReadFileTool", "no tool"),
    (tools(allowed=["run_shell_command(git:*)"]), "inert-rule warning", "git:*", "itself"),
    (
        {SETTINGS: {"general": {"defaultApprovalMode": "autoEdit"}}},
        "invalid-file error",
        "auto",
        "start",
    ),
]
OTHERS = [
    ({RULES: "\ufeff" + SSH}, "invalid-file error", "[[rule]]", "byte-order mark"),
    ({RULES: SSH.encode("utf-16")}, "invalid-file error", "", "1 guard with it: the file is saved"),
    (
        {RULES: SSH.replace('"ssh"', "\u201cssh\u201d")},
        "invalid-file error",
        "\u201c",
        "typographic",
    ),
    ({RULES: SSH + "priority = 1\n"}, "invalid-file error", "p", "already set"),
    ({RULES: SSH + 'x = [1, "a"]\n'}, "invalid-file error", "[1", "mixes"),
    (toml(toolName=""), "invalid-file error", '""', "refuses to start"),
    (toml("deny", commandRegex="(?i)ssh"), "invalid-rule error", "(?i)", "JavaScript has no"),
    (toml("deny", argsPattern='{"command":"ssh'), "inert-rule error", "command", "no call"),
    (
        toml("deny", toolName="read_file", argsPattern='"path":"a'),
        "inert-rule error",
        "path",
        "no call",
    ),
    (
        toml("deny", toolName="replace", argsPattern='"file_path":"db/'),
        "inert-rule warning",
        "db/",
        "relative",
    ),
    (
        toml("deny", toolName="read_file", commandPrefix="a"),
        "inert-rule error",
        '"a"',
        "has a command",
    ),
    (toml("deny", mcpName="gh", toolName="delete_*"), "inert-rule error", "delete_*", "wildcard"),
    (toml("deny", toolName="create_issue"), "inert-rule warning", "create_issue", "neither"),
    (
        toml("deny", commandPrefix="a", commandRegex="b"),
        "misplaced-setting error",
        "commandRegex",
        "alone",
    ),
    (
        {RULES: SSH, "a.toml": "", SETTINGS: {"policyPaths": ["a.toml"]}},
        "misplaced-setting error",
        "[[rule]]",
        "replaces",
    ),
    (
        {SETTINGS: {"policyPaths": ["rules/*"]}},
        "misplaced-setting warning",
        "rules/*",
        "no `.toml`",
    ),
    ({SETTINGS: '{"a": 1,}'}, "invalid-file error", ",", "refuses to start"),
    ({SETTINGS: ""}, "invalid-file error", "", "empty"),
    ({SETTINGS: "\ufeff{}"}, "invalid-file error", "{}", "byte-order mark"),
    (
        {SETTINGS: '{"tools": {"exclude": ["glob"]}, "tools": {}}'},
        "misplaced-setting error",
        "tools",
        "later",
    ),
    (
        {SETTINGS: {"general": {"defaultApprovalMode": "yolo"}}},
        "misplaced-setting warning",
        "default",
        "yolo",
    ),
    (
        {SETTINGS: {"mcpServers": {"a": {"exclude_tools": ["b"]}}}},
        "misplaced-setting error",
        "exclude",
        "ignores",
    ),
    ({SETTINGS: {"mcp": {"allowed": ["*"]}}}, "inert-rule warning", "*", "withholds"),
    (tools(exclude="web_fetch"), "invalid-rule error", "web_fetch", "no list"),
    (tools(exclude=["run_shell_command(rm)"]), "inert-rule error", "(rm)", "whole tools"),
    (tools(allowed=["write_file(src)"]), "overbroad-allow warning", "(src)", "every call"),
    (
        {**toml("deny", 950), SETTINGS: {"security": {"disableAlwaysAllow": True}}},
        "inert-rule error",
        "950",
        "switches off",
    ),
]


@pytest.mark.parametrize(("files", "kind", "text", "message"), REPAIRABLE + OTHERS)
def test_a_defect_is_reported_once_at_its_cause(files, kind, text, message):
    (found,) = defects(files)
    assert f"{found.check} {found.severity}" == kind
    assert text in found.span.text
    assert message in found.message


@pytest.mark.parametrize("files", [case[0] for case in REPAIRABLE])
def test_the_remedy_cures_it(files):
    (found,) = defects(files)
    repaired = workspace_of(files).with_edits(found.remedies[0].edits)
    assert (len(GEMINI.load(repaired)), defects_in(repaired)) == (1, [])


@pytest.mark.parametrize(
    "files",
    [
        {RULES: ""},
        {RULES: SSH.replace("\n", "\r\n").replace(" = ", "\t=\t")},
        toml(name="a", description="b", reason="c", denyMessage="d", commandPrefix="make"),
        toml("deny", commandPrefix=["rm -rf /", "rm -rf /*"]),
        toml("deny", commandRegex="git .*$"),
        toml("deny", commandRegex="[^$]*a[$^]"),
        toml("deny", toolName="*", argsPattern=r"\.env"),
        toml("deny", argsPattern='"is_background":true'),
        toml(toolName=["search_file_content", "mcp_my_db_query", "mcp_gh_*", "generalist"]),
        toml(mcpName="gh", toolName="mcp_gh_list"),
        {**toml(toolName="reviewer"), ".gemini/agents/reviewer.md": ""},
        tools(exclude=["WebFetchTool", "create_issue"], allowed=["ShellTool(git status)"]),
        {SETTINGS: '// note\n{"theme": "dark", "autoAccept": false, "tools": {"sandbox": true}}'},
    ],
)
def test_sound_files_have_no_defect(files):
    assert defects(files) == []


def test_a_witness_shows_what_the_guard_misses():
    (found,) = defects(toml("deny", commandRegex="git push( |$)"))
    assert found.witness == (shell("git push"), "ask")


def test_unloaded_files_are_one_finding_and_a_variant_that_is_not_in_force():
    files = {".gemini/policies/a.toml": rule(), ".gemini/policies/b.toml": SSH}
    main, variant = GEMINI.load(workspace_of(files))
    (found,) = main.defects
    assert (found.span.source.path, len(found.related)) == (".gemini/policies/b.toml", 1)
    assert (main.in_force, main.decide(shell("make")).decision) == (True, "ask")
    assert (variant.in_force, variant.decide(shell("make")).decision) == (False, "allow")


def test_loading_a_projects_folder_keeps_the_users_own():
    files = {".gemini/policies/a.toml": rule(commandPrefix="make"), RULES: SSH}
    (found,) = defects(files)
    (policy,) = GEMINI.load(workspace_of(files).with_edits(found.remedies[0].edits))
    assert [policy.decide(shell(line)).decision for line in ("make", "ssh a")] == ["allow", "deny"]


def test_a_sub_agents_rules_are_a_variant():
    main, variant = GEMINI.load(workspace_of(toml(commandPrefix="make", subagent="builder")))
    assert "builder" in variant.variant
    assert [own.decide(shell("make")).decision for own in (main, variant)] == ["ask", "allow"]


def test_a_link_in_a_policy_folder_is_not_loaded(tmp_path):
    (tmp_path / "real.toml").write_text(SSH)
    (tmp_path / ".gemini/policies").mkdir(parents=True)
    (tmp_path / ".gemini/policies/a.toml").symlink_to(tmp_path / "real.toml")
    (tmp_path / "project").mkdir()
    main = GEMINI.load(Workspace.at(tmp_path / "project", tmp_path))[0]
    assert "symbolic links" in main.defects[0].message
    assert main.decide(shell("ssh a")).decision == "ask"


def test_an_oversized_regex_is_refused_at_its_place():
    with pytest.raises(LimitError, match=r"a\.toml:3:16"):
        policy_of("gemini", toml(commandRegex="a{5000}"))


@needs_shared
@pytest.mark.parametrize("case", [c for c in cases("mistakes.jsonl") if c["agent"] == "gemini"])
def test_the_shared_mistakes(case):
    def reported(files):
        findings = project_of(files).check(checks=case["checks"], fixes=False).findings
        return [found for found in findings if found.severity != "info"]

    assert any((case["rule"] or "") in (found.rule or "") for found in reported(case["files"]))
    assert reported(case["repaired"]) == []


def test_a_deny_under_a_broader_allow_is_found_shadowed():
    text = rule(commandPrefix="git", priority=500) + rule("deny", commandPrefix="git push")
    report = project_of({RULES: text}).check(checks=["shadowed-rule"], fixes=False)
    assert ([found.rule for found in report.findings], report.undecided) == (["git push"], ())


@pytest.mark.parametrize(
    ("added", "verdict"),
    [
        (rule("deny", 999, commandPrefix="git push"), "narrower"),
        (rule(commandPrefix="go"), "wider"),
    ],
)
def test_the_entries_for_scripts_leave_a_diff_decided(added, verdict):
    old = SSH + rule(commandPrefix=["git", "bash"])
    result = policylint.diff(project_of({RULES: old}), project_of({RULES: old + added}))
    assert [(r["verdict"], r["reason"]) for r in result.to_json()["results"]] == [(verdict, None)]
