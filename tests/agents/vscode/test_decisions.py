"""The expected decisions are model-labelled from VS Code's source; no engine gave them."""

import random

import pytest

from policylint.agents import agent_named
from policylint.agents.vscode import keys
from policylint.model.action import Action, Kind
from policylint.model.policy import Outcome
from tests.support.projects import policy_of, shell, workspace_of

PROJECT = ".vscode/settings.json"
USER = "~/.config/Code/User/settings.json"
VSCODE = agent_named("vscode")
WHOLE_LINE = {"approve": True, "matchCommandLine": True}


def terminal(rules, **others):
    return {PROJECT: {keys.TERMINAL: rules, **others}}


# The files, then actions that run and actions that ask; a bare string is a command line.
CASES = [
    (
        {},
        ["ls -la", "git -C a status", "cat a | wc -l", "npm audit", "sed s/a/b/ f", "! ls"],
        [
            "make",
            "git push",
            "rm a",
            "find . -delete",
            "git branch -D a",
            "yarn audit fix",
            "A=1 ls",
            "ls && make",
            "echo $(make)",
            'echo "$(make)"',
            "export A=1",
            "",
        ],
    ),
    (
        {},
        ["echo a > b", "ls > /dev/null 2>&1", "sed -i s/a/b/ f", "echo a > $F", "cat <<E\na\nE"],
        [
            "echo a > /tmp/b",
            "echo a > ../b",
            "cat < /etc/hosts",
            "echo a > $D/b",
            "sed -i s/a/b/ /etc/f",
            "ls && sed -i s/a/b/ ../f",
        ],
    ),
    ({PROJECT: {keys.FILE_WRITES: "all"}}, ["ls 2>&1"], ["echo a > b", "sed -i s/a/b/ f"]),
    ({PROJECT: {keys.FILE_WRITES: "never"}}, ["echo a > /tmp/b"], []),
    (
        terminal({"npm test": True, "bin/x": True}),
        ["npm test", "npm test:a", "./bin/x a"],
        ["npm tests", "npm  test", "NPM test", "bin/xy"],
    ),
    (
        terminal({"git": True, "git push": False}),
        ["git add .", "git -C . push"],
        ["git push", "git add . && git push"],
    ),
    (terminal({"rm -rf build": True}), [], ["rm -rf build"]),
    (
        terminal({"rm -rf build": True, "rm": None, "curl": True}),
        ["rm -rf build", "curl a"],
        ["rm a"],
    ),
    (terminal({"/^make (a|b)$/i": True, "/force/": False}), ["MAKE a"], ["make a b", "ls force"]),
    (
        terminal({"/.*/": True}),
        ["ssh a", "for f in a; do make; done"],
        ["rm a", "A=1 make", "[ -f a ]"],
    ),
    (
        terminal({"/^.*$/": True, "/(/": True, "curl http://a": True, "make": "true"}),
        [],
        ["make", "curl http://a"],
    ),
    (terminal({"/^cd a && make$/": WHOLE_LINE}), ["cd a && make"], ["make", "cd a && make && x"]),
    (terminal({"make": WHOLE_LINE}), ["make", "make; ssh a"], ["make; rm a", "make > /tmp/a"]),
    (terminal({r"/\|/": {"approve": False, "matchCommandLine": True}}), ["ls"], ["ls | wc"]),
    (terminal({"cat": True}, **{keys.NO_DEFAULTS: True}), ["cat a"], ["ls"]),
    (terminal({"make": True}, **{keys.ENABLED: False}), [], ["make", "ls && ls"]),
    (terminal({}, **{keys.ELIGIBLE: {"runInTerminal": False}}), [], ["ls"]),
    (terminal(True), [], ["ls"]),
    ({PROJECT: {"chat": {"tools.terminal": {"autoApprove": {"make": True}}}}}, ["make"], []),
    ({PROJECT: {keys.OLD_TERMINAL: {"make": False}, keys.TERMINAL: {"make": True}}}, [], ["make"]),
    (
        {**terminal({"make": True}), USER: {keys.TERMINAL: {"make": False, "go": True}}},
        ["make", "go"],
        [],
    ),
    ({PROJECT: {keys.GLOBAL: True}}, [], ["make"]),
    (
        {USER: {keys.GLOBAL: True}},
        ["rm -rf / && make", (Kind.WRITE, "/etc/a"), (Kind.MCP, "a/b")],
        [],
    ),
    ({PROJECT: {keys.LEVEL: "autopilot"}}, ["rm a"], []),
    (
        {**terminal({}), "package.json": {"scripts": {"test": "", "add": ""}}},
        ["npm test", "npm run add", "pnpm test -u"],
        ["npm run x", "yarn add"],
    ),
    (
        {**terminal({}, **{keys.SCRIPTS: False}), "package.json": {"scripts": {"test": ""}}},
        [],
        ["npm test"],
    ),
    (
        {},
        [(Kind.WRITE, "src/a.py"), (Kind.READ, ".env")],
        [
            (Kind.WRITE, "a/.env"),
            (Kind.WRITE, ".git/config"),
            (Kind.WRITE, "../a"),
            (Kind.READ, "/etc/hosts"),
            (Kind.MCP, "a/b"),
        ],
    ),
    (
        {
            PROJECT: {
                keys.EDITS: {"**/*": False, "src/**": True, "*.{md,txt}": True, ".vscode/*": True}
            }
        },
        [(Kind.WRITE, "src/package.json"), (Kind.WRITE, "a.md")],
        [(Kind.WRITE, "docs/a.md"), (Kind.WRITE, ".vscode/tasks.json")],
    ),
    (
        {
            PROJECT: {
                keys.URLS: {
                    "a.com/x": False,
                    "https://*.a.com": True,
                    "b.com:*/d/*": {"approveRequest": True},
                }
            }
        },
        [
            (Kind.FETCH, "https://a.com/xy"),
            (Kind.FETCH, "https://w.a.com"),
            (Kind.FETCH, "http://b.com:81/d/e"),
        ],
        [
            (Kind.FETCH, "https://a.com/x/y"),
            (Kind.FETCH, "https://evila.com"),
            (Kind.FETCH, "http://b.com/d/"),
        ],
    ),
]


@pytest.mark.parametrize(("files", "running", "asking"), CASES)
def test_decisions(files, running, asking):
    policy = policy_of("vscode", files)
    for expected, actions in (("allow", running), ("ask", asking)):
        for action in actions:
            action = shell(action) if isinstance(action, str) else Action(*action)
            assert policy.decide(action).decision == expected, action


def test_a_simple_command_is_decided_as_the_table_and_the_line_splitter_say():
    rng = random.Random(5)
    names = ["git", "git push", "rm", "/^make \\w+$/", "/a b/", "./x", "/^npm(?!.*-g)/i", "/.*/"]
    words = ["git", "push", "rm", "make", "a", "'a b'", "x", "./x", "npm", "-g", "sed", "-i", "/b"]
    values = [True, True, False, None, WHOLE_LINE, {"approve": False, "matchCommandLine": True}]
    outcomes = set()
    for _ in range(40):
        policy = policy_of(
            "vscode", terminal({k: rng.choice(values) for k in rng.sample(names, 4)})
        )
        for _ in range(40):
            lead = rng.choice(["", "", "", "A=1 ", "! ", "export "])
            action = shell(lead + " ".join(rng.choices(words, k=rng.randint(1, 4))))
            expected = policy.lookup(action).decision
            assert policy.decide(action).decision is expected
            assert Outcome(policy.dialect.line_steps(action.value)).decision is expected, action
            outcomes.add(expected)
    assert outcomes == {"allow", "ask"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        '{"editor.tabSize": 2}',
        '{"editor.tabSize": 2 "broken"}',
        '{"claude.autoApprove": {"a": true}, "chat.tools.subagent.autoApprove": {"a": true}}',
        f'{{\n// "{keys.TERMINAL}": {{}}\n,,}}',
    ],
)
def test_other_settings_are_no_policy(text):
    assert not VSCODE.load(workspace_of({PROJECT: text}))


def test_a_file_as_people_save_it():
    text = f'\ufeff// note\r\n{{\r\n\t"{keys.TERMINAL}": {{"make": true, /* x */}},\r\n}}'
    policy = policy_of("vscode", {PROJECT: text})
    assert (policy.defects, policy.decide(shell("make")).decision) == ((), "allow")


def test_a_workspace_file_is_a_variant_in_place_of_the_folders_settings():
    files = {
        **terminal({"make": True}),
        "a.code-workspace": {"settings": {keys.TERMINAL: {"go": True}}},
    }
    found = [
        [p.decide(shell(c)).decision for c in ("make", "go")]
        for p in VSCODE.load(workspace_of(files))
    ]
    assert found == [["allow", "ask"], ["ask", "allow"]]


def test_a_broken_file_and_a_back_reference_leave_a_doubt():
    broken = policy_of("vscode", {PROJECT: f'{{"{keys.TERMINAL}": {{"a": true "b": true}}}}'})
    assert all("syntax error" in broken.decide(shell(line)).doubt for line in ("ls", "a && b"))
    policy = policy_of("vscode", terminal({r"/^cp (\w+) \1/": True}))
    assert "back-reference" in policy.decide(shell("ls; cp a a")).doubt
    assert policy.decide(shell("ls; mv a a")).doubt is None
