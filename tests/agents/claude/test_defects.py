import json

import pytest

from policylint.agents import agent_named
from policylint.model.errors import LimitError
from tests.support.projects import claude, policy_of, workspace_of
from tests.support.shared import cases, needs_shared

SETTINGS = ".claude/settings.json"
MANAGED = "/etc/claude-code/managed-settings.json"


def defects(files):
    return policy_of("claude", files).defects


def remedied(files):
    """The settings after the first remedy of the only defect, which must leave none."""
    (defect,) = defects(files)
    workspace = workspace_of(files).with_edits(defect.remedies[0].edits)
    assert agent_named("claude").load(workspace)[0].defects == ()
    return json.loads(workspace.read(SETTINGS).text)


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Bash(ssh)*", ["Bash(ssh *)"]),
        ("Bash(ssh):*", ["Bash(ssh *)"]),
        ("Bash(ssh *", ["Bash(ssh *)"]),
        ("Bash (ssh *)", ["Bash(ssh *)"]),
        ("Bash:ssh *", ["Bash(ssh *)"]),
        ("ssh *", ["Bash(ssh *)"]),
        ("ssh", ["Bash(ssh *)"]),
        (".env", ["Read(.env)"]),
        ("Bash()", ["Bash"]),
        ("bash(ssh *)", ["Bash(ssh *)"]),
        ("Shell(ssh *)", ["Bash(ssh *)"]),
        ("run_shell_command(ssh *)", ["Bash(ssh *)"]),
        ("Raed(.env)", ["Read(.env)"]),
        ("Bash(command:ssh *)", ["Bash(ssh *)"]),
        ("Bash(ssh:*, scp:*)", ["Bash(ssh:*)", "Bash(scp:*)"]),
        ("Bash(git push:* --force)", ["Bash(git push * --force)"]),
        ("Bash(curl:* | bash)", ["Bash(curl *)"]),
        ("Bash(git * push:*)", ["Bash(git * push *)"]),
        ("Bash(chown :*)", ["Bash(chown *)"]),
        ("Bash(dd if=:*)", ["Bash(dd if=*)"]),
        ("Bash(curl http://localhost:*)", ["Bash(curl http://localhost:**)"]),
        ("Bash(git (push|merge) *)", ["Bash(git push *)", "Bash(git merge *)"]),
        ("Bash(^ssh .*)", ["Bash(ssh *)"]),
        ("Bash(make deploy )", ["Bash(make deploy)"]),
        ("Bash(sudo)", ["Bash(sudo *)"]),
        ("Write(/db/**)", ["Edit(/db/**)"]),
        ("Write(/etc/**)", ["Edit(//etc/**)"]),
        ("Grep(secrets/**)", ["Read(secrets/**)"]),
        ("Read(*.{pem,key})", ["Read(*.pem)", "Read(*.key)"]),
        ("Read(.env, *.pem)", ["Read(.env)", "Read(*.pem)"]),
        ("Read($HOME/.ssh/**)", ["Read(~/.ssh/**)"]),
        ("Read($CLAUDE_PROJECT_DIR/.env)", ["Read(/.env)"]),
        ("Read(../other/**)", ["Read(~/other/**)"]),
        ("Read(secrets:*)", ["Read(secrets/**)"]),
        ("Read(~)", ["Read(~/**)"]),
        ("Read(/etc/ssh/**)", ["Read(//etc/ssh/**)"]),
        ("Read(./.ssh/**)", ["Read(~/.ssh/**)"]),
        ("Read(C:\\Users\\me\\keys\\**)", ["Read(//c/Users/me/keys/**)"]),
        ("Read(config\\prod.yml)", ["Read(config/prod.yml)"]),
        ("WebFetch(example.com)", ["WebFetch(domain:example.com)"]),
        ("WebFetch(domain:https://example.com/a)", ["WebFetch(domain:example.com)"]),
        ("WebFetch(domain:example.com:8080)", ["WebFetch(domain:example.com)"]),
        ("WebSearch(news)", ["WebSearch"]),
        ("mcp__db__:*", ["mcp__db__*"]),
        ("mcp__db(*)", ["mcp__db__*"]),
        ("mcp__db__drop(users)", ["mcp__db__drop"]),
        ("mcp__my.db", ["mcp__my_db"]),
        ("MCP(db)", ["mcp__db"]),
        ("mcp:db:drop_table", ["mcp__db__drop_table"]),
        ("mcp__db_drop_table", ["mcp__db__drop_table"]),
        ("Read ~/keys/**", ["Read(~/keys/**)"]),
        ("Write db/**", ["Edit(db/**)"]),
        ("Bash ssh *", ["Bash(ssh *)"]),
        ("Bash(./gradlew :*)", ["Bash(./gradlew :**)"]),
        ("Bash(git push upstream :*)", ["Bash(git push upstream :**)"]),
        ("Bash(make -C :* deploy:*)", ["Bash(make -C * deploy *)"]),
        ("Bash(*|zsh:*)", ["Bash(* | zsh)", "Bash(* | zsh *)"]),
        ("Bash(git push.*)", ["Bash(git push*)"]),
        ("Bash(git .*--force)", ["Bash(git *--force)"]),
        ("Bash(git {push,merge} *)", ["Bash(git push *)", "Bash(git merge *)"]),
        ("Bash(rm -[rf]* *)", ["Bash(rm -* *)"]),
        ("Bash(rm -r? *)", ["Bash(rm -r* *)"]),
        ("Bash(ssh ...)", ["Bash(ssh *)"]),
        ('Bash("ssh *")', ["Bash(ssh *)"]),
        (r"Read(.*\.pem$)", ["Read(*.pem)"]),
        ("Bash(--no-verify)", ["Bash(* --no-verify*)"]),
        ("Bash(--force *)", ["Bash(* --force*)"]),
        ("Bash(DROP TABLE:*)", ["Bash(*DROP TABLE*)"]),
        ("Bash($ ssh *)", ["Bash(ssh *)"]),
        ("Bash(git push <remote> main)", ["Bash(git push * main)"]),
        ("Bash(ssh *), Read(.env)", ["Bash(ssh *)", "Read(.env)"]),
        ("Read(.env|*.pem)", ["Read(.env)", "Read(*.pem)"]),
        ('Read(".env")', ["Read(.env)"]),
        ("Read(file://.env)", ["Read(.env)"]),
        ("Read(path:.env)", ["Read(.env)"]),
        ("WebFetch(domain:.a.org)", ["WebFetch(domain:a.org)", "WebFetch(domain:*.a.org)"]),
        ("db__drop_table", ["mcp__db__drop_table"]),
    ],
)
def test_a_flawed_guard_is_reported_and_corrected(written, meant):
    files = claude(deny=["Bash(halt)", written])
    (defect,) = defects(files)
    assert (defect.rule, json.loads(defect.span.text)) == (written, written)
    assert defect.severity != "info"
    assert defect.witness.decision != "deny"
    assert remedied(files)["permissions"]["deny"] == ["Bash(halt)", *meant]


@pytest.mark.parametrize(
    "rule",
    [
        *("Bash(npm run test:*)", "Bash(npm run test:* --watch)", "Bash(rm -rf /:*)", "Bash(pwd)"),
        *("Bash(rm -rf *:*)", "Bash(cut -d, -f1)", "Bash(grep -E '(a|b)' *)", "Bash(a && b)"),
        *("Bash(python3 -c ' *)", "Bash(:(){ :|:& };:)", "Bash(*)", "Read(/lib/**)", "Read(*)"),
        *("Read(//c/Users/me/**)", r"Read(\[id\]/**)", "Read(~/.ssh/**)", "Edit(a, b and c)"),
        *("Task(Explore)", "KillShell", "Skill(a:b)", "WebSearch(*)", "Glob(*)", "PowerShell(a *)"),
        *("WebFetch(domain:*.example.com)", "mcp__a-b__get_*", "// a comment", "--- git ---"),
        *("Bash(rm -rf .*)", "Bash(cat .env.*)", "Bash(go vet ...)", "Bash(go test ./...)"),
        *("Bash(mkdir -p {src,tests})", "Bash(git add .*)", 'Bash("./my tool")'),
        *("Bash(R CMD check *)", "Bash(DELETE=1 make *)", "Bash(sort <in)", "Bash(echo '<a> b')"),
        *("mcp__claude_ai_Notes", "mcp__my_db", "mcp__task_list_server__add_item"),
    ],
)
@pytest.mark.parametrize("decision", ["allow", "deny"])
def test_no_false_alarm(decision, rule):
    assert [d.message for d in defects(claude(**{decision: [rule]})) if d.severity != "info"] == []


@pytest.mark.parametrize("rule", ["*", "mcp__*", "B*", "mcp__db*"])
def test_a_wildcard_in_a_tools_name_works_only_in_a_guard(rule):
    assert [defect.check for defect in defects(claude(allow=[rule]))] == ["invalid-rule"]
    assert defects(claude(deny=[rule])) == ()


def test_one_cause_is_one_finding_and_a_working_twin_makes_it_harmless():
    deny = ["Write(/a)", "Write(/b)", "Write(/c)", "Edit(/c)"]
    found = [(d.rule, d.severity, len(d.related)) for d in defects(claude(deny=deny))]
    assert found == [("Write(/a)", "error", 1), ("Write(/c)", "info", 0)]


def test_a_folder_of_the_project_may_be_named_like_one_of_the_system():
    assert defects(claude(deny=["Read(/etc/**)"]) | {"etc/app.conf": ""}) == ()


def test_a_slash_in_the_users_file_starts_at_its_folder():
    (defect,) = defects({"~/.claude/settings.json": {"permissions": {"deny": ["Read(/keys/**)"]}}})
    assert "~/.claude" in defect.message


@pytest.mark.parametrize(
    ("allow", "deny", "witness"),
    [
        ([], "curl * | sh", None),
        (["Bash"], "curl*|*sh", None),
        (["Bash(curl *)", "Bash(sh *)"], "curl * | sh", ("curl example | sh", "allow")),
        ([], "curl *|sh", ("curl example |sh", "ask")),
        ([], "curl * | sh *", ("curl example | sh", "ask")),
        ([], "make * && deploy", ("make example && deploy", "ask")),
        ([], "* > /dev/*", ("echo example > /dev/sda", "ask")),
    ],
)
def test_a_guard_across_commands_is_reported_only_where_it_fails(allow, deny, witness):
    found = defects(claude(allow=allow, deny=[f"Bash({deny})"]))
    assert [(str(d.witness.action), d.witness.decision) for d in found] == [witness] * bool(witness)


@pytest.mark.parametrize(
    ("deny", "works"),
    [
        ([".env*", "!.env.example"], True),
        (["!.env.example", ".env*"], False),
        (["keys/**", "!keys/README"], False),
        (["/keys/*", "!keys/README"], False),
    ],
)
def test_an_exception_that_excepts_nothing(deny, works):
    assert (defects(claude(deny=[f"Read({path})" for path in deny])) == ()) == works


@pytest.mark.parametrize(
    "text",
    [
        '{"permissions": {"deny": ["Bash(ssh *)", "Read(//a)",],},}',
        '{\n  // why\n  "permissions": {"deny": ["Bash(ssh *)", /* and */ "Read(//a)"]}\n}',
        '{"permissions": {\u201cdeny\u201d: ["Bash(ssh *)", "Read(//a)"]}}',
        '{"permissions": {"deny": ["Bash(ssh *)", "Read(//a)"], "defaultMode": "accept-edits"}}',
        '{"permissions": {"deny": ["Bash(ssh *)", "Read(//a)"], "allow": "Bash(make)"}}',
        '{"permissions": {"deny": ["Bash(ssh *)", "Read(//a)"]}, "includeCoAuthoredBy": "false"}',
        '{"permissions": {"deny": ["Bash(ssh *)", "Read(//a)"]}, "model": null}',
    ],
)
def test_a_lost_file_counts_its_guards_and_is_repaired(text):
    (defect,) = defects({SETTINGS: text})
    assert (defect.check, defect.severity) == ("invalid-file", "error")
    assert "2 guards" in defect.message
    assert remedied({SETTINGS: text})["permissions"]["deny"] == ["Bash(ssh *)", "Read(//a)"]


@pytest.mark.parametrize(("text", "count"), [("", 0), (" \n", 0), ("{", 1), ("[]", 1), ("null", 1)])
def test_files_with_no_settings(text, count):
    assert [defect.check for defect in defects({SETTINGS: text})] == ["invalid-file"] * count


def test_a_managed_file_loses_only_its_wrong_value():
    policy = policy_of("claude", {MANAGED: {"permissions": {"deny": ["Bash"], "defaultMode": "x"}}})
    assert (policy.loads, len(policy.written)) == (True, 1)
    assert "ignores this value" in policy.defects[0].message


def test_a_rule_that_is_no_string():
    assert remedied(claude(deny=[None, "Bash(ssh *)"]))["permissions"] == {"deny": ["Bash(ssh *)"]}


@pytest.mark.parametrize(
    "settings",
    [
        {"deny": ["Read(.env)"]},
        {"disallowedTools": ["Read(.env)"]},
        {"ignorePatterns": [".env"]},
        {"permission": {"deny": ["Read(.env)"]}},
        {"permissions": {"Deny": ["Read(.env)"]}},
        {"permissions": {"deny": [], "denied": ["Read(.env)"]}},
        '{"permissions": {"deny": ["Read(.env)"], "deny": []}}',
    ],
)
def test_a_misplaced_guard_is_moved(settings):
    (defect,) = defects({SETTINGS: settings})
    assert (defect.check, defect.severity) == ("misplaced-setting", "error")
    assert (str(defect.witness.action), defect.witness.decision) == ("read .env", "allow")
    assert remedied({SETTINGS: settings}) == {"permissions": {"deny": ["Read(.env)"]}}


@pytest.mark.parametrize(
    ("settings", "moved"),
    [
        ({"defaultMode": "plan"}, {"permissions": {"defaultMode": "plan"}}),
        ({"sandbox": {"enable": True}}, {"sandbox": {"enabled": True}}),
        (
            {"sandbox": {"enabled": True, "denyRead": ["~"]}},
            {"sandbox": {"enabled": True, "filesystem": {"denyRead": ["~"]}}},
        ),
        (
            {"sandbox": {"enabled": True, "network": {"allowedHosts": ["a.org"]}}},
            {"sandbox": {"enabled": True, "network": {"allowedDomains": ["a.org"]}}},
        ),
        ({"permissions": {"defaultMode": "bypassPermissions"}}, {"permissions": {}}),
    ],
)
def test_a_misplaced_setting(settings, moved):
    assert remedied({SETTINGS: settings}) == moved


def test_an_ignore_file_becomes_denies():
    files = {".claudeignore": "# clutter\ndist/\n*.pem\n"}
    assert [(defect.rule, defect.severity) for defect in defects(files)] == [("*.pem", "error")]
    assert remedied(files) == {"permissions": {"deny": ["Read(dist/)", "Read(*.pem)"]}}


@pytest.mark.parametrize(
    "files",
    [
        {"~/.claude/settings.local.json": {"permissions": {"deny": ["Read(.env)"]}}},
        {".claude/settings.jsonc": {"permissions": {"deny": ["Read(.env)"]}}},
        {MANAGED: {"allowManagedPermissionRulesOnly": True}} | claude(deny=["Read(.env)"]),
    ],
)
def test_guards_in_a_file_that_is_not_heeded(files):
    (defect,) = defects(files)
    assert (defect.check, defect.witness.decision) == ("misplaced-setting", "allow")


@pytest.mark.parametrize("rules", [["Bash(" + "a*" * 101 + ")"], ["a" * 20_001], ["Bash"] * 20_001])
def test_limits(rules):
    with pytest.raises(LimitError):
        defects(claude(allow=rules))


@needs_shared
def test_planted_mistakes():
    own = ("invalid-file", "invalid-rule", "inert-rule", "misplaced-setting")
    mistakes = [m for m in cases("mistakes.jsonl") if m["agent"] == "claude"]
    assert mistakes
    for mistake in mistakes:
        if {*mistake["checks"]} <= {*own}:
            (defect,) = defects(mistake["files"])
            assert defect.check in mistake["checks"]
            assert (mistake["rule"] or "") in (defect.rule or "")
        assert [own for own in defects(mistake["repaired"]) if "hook" not in own.message] == []


@pytest.mark.parametrize(("name", "is_flawed"), [("mcp__db_query", True), ("mcp__db_prod", False)])
def test_one_underscore_after_a_server_that_another_rule_names(name, is_flawed):
    assert bool(defects(claude(allow=["mcp__db__*"], deny=[name]))) == is_flawed
    assert defects(claude(deny=[name])) == ()
