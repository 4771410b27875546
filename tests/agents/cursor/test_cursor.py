import json
import random

import pytest

from policylint.agents import agent_named
from policylint.model.action import SUBJECTS, Action, Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from tests.support.projects import PLACES, policy_of, shell, workspace_of

CURSOR = agent_named("cursor")
CLI, EDITOR = ".cursor/cli.json", ".cursor/permissions.json"


def cli(**lists):
    return {CLI: {"permissions": {"allow": [], **lists}}}


def decided(files, action):
    """The decision, with a `?` if the documentation leaves it open."""
    kind, value = action.split(" ", 1)
    outcome = policy_of("cursor", files).decide(Action(Kind(kind), value))
    return outcome.decision + "?" * bool(outcome.doubt)


@pytest.mark.parametrize(
    ("rule", "action", "expected"),
    [
        ("Shell(git)", "shell git push", "allow"),
        ("Shell(git)", "shell gitk", "ask"),
        ("Shell(g*t)", "shell go test", "ask"),
        ("Shell(curl:*)", "shell curl", "allow"),
        ("Shell(npm:install*)", "shell npm install x", "allow"),
        ("Shell(npm:test)", "shell npm test -u", "ask?"),
        ("Shell(git:log *)", "shell git log", "ask?"),
        ("Shell(curl http://localhost:*)", "shell curl http://localhost:80/", "allow"),
        ("Shell(git log:*)", "shell git log -1", "allow"),
        ("Shell(npm run a:b)", "shell npm run a:b", "allow"),
        ("Shell(git)", "shell git log && git diff", "allow"),
        ("Shell(git)", "shell git log && make", "ask?"),
        ("Shell(git)", "shell git log > a", "allow?"),
        ("Write(src/**/*.ts)", "write src/a.ts", "allow"),
        ("Write(src/*)", "write src/a/b", "ask?"),
        ("Write(**)", "write /etc/a", "ask"),
        ("WebFetch(*.example.com)", "fetch https://a.b.example.com/x", "allow"),
        ("WebFetch(*.example.com)", "fetch https://example.com/", "ask"),
        ("WebFetch(example.com)", "fetch https://example.com.evil.test/", "ask"),
        ("Mcp(*:search)", "mcp docs/search", "allow"),
        ("Mcp(docs)", "mcp docs/search", "ask?"),
    ],
)
def test_what_an_allow_of_the_cli_matches(rule, action, expected):
    assert decided(cli(allow=[rule]), action) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [
        ("shell rm a", "deny"),
        ("read .env.local", "deny"),
        ("read sub/.env", "allow?"),
        ("read secrets/a", "allow?"),
        ("read src/a", "allow"),
    ],
)
def test_a_deny_wins(action, expected):
    files = cli(allow=["Shell(*)"], deny=["Shell(rm)", "Read(.env*)", "Read(./secrets)"])
    assert decided(files, action) == expected


def test_the_users_mode_allows_all_but_denies():
    files = {
        **cli(deny=["Shell(rm)"]),
        "~/.cursor/cli-config.json": {"approvalMode": "unrestricted"},
    }
    assert [decided(files, f"shell {name}") for name in ("make", "rm")] == ["allow", "deny"]


def test_the_editors_lists_add_up():
    files = {
        EDITOR: '\ufeff{"terminalAllowlist": ["git status",], // why\r\n}',
        f"~/{EDITOR}": {"terminalAllowlist": ["make"], "mcpAllowlist": ["GitHub:list_*"]},
    }
    actions = ["shell git status -s", "shell make", "shell git push", "mcp github/List_all"]
    assert [decided(files, action) for action in actions] == ["allow", "allow", "ask", "allow"]


@pytest.mark.parametrize(
    "content", [{"mcpAllowlist": []}, {"terminalAllowlist": [], "autoRun": {"a": ["b"]}}]
)
def test_what_the_editor_decides_elsewhere_is_in_doubt(content):
    assert decided({EDITOR: content}, "shell make") == "ask?"


def test_the_cli_and_the_editor_are_separate_policies():
    files = {**cli(deny=["Shell(git)"]), EDITOR: {"terminalAllowlist": ["git"]}}
    policies = CURSOR.load(workspace_of(files))
    decisions = {policy.variant: policy.decide(shell("git")).decision for policy in policies}
    assert decisions == {None: "deny", "editor": "allow"}


@pytest.mark.parametrize(
    ("files", "check", "severity", "text"),
    [
        (cli(deny=["Bash(rm)"]), "inert-rule", "error", "Shell(rm)"),
        (cli(deny=["Shell(rm"]), "inert-rule", "error", "Type(pattern)"),
        (cli(allow=["mcp__a__b"]), "inert-rule", "warning", "Mcp(a:b)"),
        (cli(allow=["WebFetch(domain:a.example)"]), "inert-rule", "warning", "WebFetch(a.example)"),
        (cli(deny=[1]), "invalid-rule", "error", "string"),
        (cli(deny="Shell(rm)"), "invalid-rule", "error", "list"),
        (cli(ask=["Shell(rm)"]), "misplaced-setting", "error", "no `ask`"),
        ({CLI: {"deny": ["Shell(rm)"]}}, "misplaced-setting", "error", "into `permissions`"),
        ({CLI: {"approvalMode": "allowlist"}}, "misplaced-setting", "warning", "cli-config"),
        (
            {CLI: '{"permissions": {"deny": ["a"], "deny": []}}'},
            "misplaced-setting",
            "error",
            "last",
        ),
        ({CLI: '{"permissions": {"deny": ["a", "b",]}}'}, "invalid-file", "error", "2 deny rules"),
        ({CLI: "{}".encode("utf-16")}, "invalid-file", "error", "UTF-16"),
        ({CLI: ""}, "invalid-file", "error", "empty"),
        ({".cursor/cli-config.json": {"permissions": {}}}, "misplaced-setting", "error", CLI),
        ({EDITOR: {"mcpAllowlist": ["github"]}}, "inert-rule", "warning", "github:*"),
        ({EDITOR: {"terminalAllowlist": ["Shell(ls)"]}}, "inert-rule", "warning", '"ls"'),
        ({EDITOR: {"terminalDenylist": ["rm"]}}, "misplaced-setting", "error", "only allowlists"),
        ({EDITOR: {"terminalAllowList": ["ls"]}}, "misplaced-setting", "warning", "Allowlist"),
    ],
)
def test_defects(files, check, severity, text):
    (finding,) = policy_of("cursor", files).defects
    assert (finding.check, finding.severity) == (check, severity)
    assert text in " ".join([finding.message, finding.help or "", *finding.notes])


def test_steps_agree_with_the_table():
    chance = random.Random(1)
    rules = ["Shell(*)", "Shell(git)", "Shell(git:a*)", "Shell(git a)", "Shell(*a*)", "Shell(A=1)"]
    words = ["git", "a", "A=1", "'a;b'", '"a|(b"', "\\&", "$A", "export", "[", "]", "''", "*"]
    for _ in range(20):
        policy = policy_of(
            "cursor", cli(allow=chance.sample(rules, 2), deny=chance.sample(rules, 1))
        )
        for _ in range(100):
            action = shell(" ".join(chance.choices(words, k=chance.randint(1, 4))))
            if SUBJECTS[Kind.SHELL].matches(PLACES.subject(action)):
                assert policy.decide(action).steps == (policy.lookup(action),)


def test_any_rule_text_lowers_to_a_policy_that_decides():
    chance = random.Random(1)
    for _ in range(300):
        text = "".join(chance.choices([*"*?:/ .~{,}()\\a", "**"], k=chance.randrange(6)))
        names = ("Shell", "Read", "WebFetch", "Mcp")
        files = cli(deny=[text, *(f"{name}({text})" for name in names)])
        files[EDITOR] = {"terminalAllowlist": [text], "mcpAllowlist": [text]}
        for policy in CURSOR.load(workspace_of(files)):
            assert all(policy.decide(Action(kind, "a")).steps for kind in Kind)


def spec(decision, kind, text):
    return RuleSpec(Decision(decision), Glob(Kind(kind), text))


def test_a_new_file_has_both_lists_and_only_what_can_be_said():
    said = [spec("deny", "shell", "git push *"), spec("deny", "fetch", "https://a.example/x")]
    unsaid = (spec("ask", "shell", "rm *"), spec("allow", "shell", "git"))
    workspace = workspace_of({})
    rewrite = CURSOR.writer()(workspace, [], [*said, *unsaid])
    written = json.loads(workspace.with_edits(rewrite.edits).read(CLI).text)["permissions"]
    assert written == {"deny": ["Shell(git:push*)", "WebFetch(a.example)"], "allow": []}
    assert rewrite.unwritten == unsaid


def test_a_replacement_stays_in_its_file_and_place():
    workspace = workspace_of({**cli(), EDITOR: '{"terminalAllowlist": ["git", "ls"]} // mine'})
    git, _ = CURSOR.load(workspace)[1].written
    rewrite = CURSOR.writer()(workspace, [git], [spec("allow", "shell", "git log *")])
    text = workspace.with_edits(rewrite.edits).read(EDITOR).text
    assert text == '{"terminalAllowlist": ["git log", "ls"]} // mine'


def test_permissions_with_only_made_up_settings_are_reported_once():
    permissions = {"shell": {"confirm": True}, "write": {"confirm": True}}
    [defect] = policy_of("cursor", {".cursor/cli.json": {"permissions": permissions}}).defects
    assert (defect.check, defect.rule) == ("misplaced-setting", "permissions")
