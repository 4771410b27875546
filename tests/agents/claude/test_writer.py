import json

import pytest

from policylint.agents import agent_named
from policylint.agents.claude.spelling import spell
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from tests.support.projects import PLACES, claude, policy_of, workspace_of

SETTINGS = ".claude/settings.json"
LOCAL = ".claude/settings.local.json"
COMMAND = ".claude/commands/a.md"


def spec(decision, kind, text):
    return RuleSpec(Decision(decision), Glob(Kind(kind), text))


def rewritten(files, remove=(), add=()):
    agent, workspace = agent_named("claude"), workspace_of(files)
    origins = [o for p in agent.load(workspace)[-1:] for o in p.written if o.text in remove]
    rewrite = agent.writer()(workspace, origins, add)
    assert (rewrite.unwritten, rewrite.unremoved) == ((), ())
    return workspace.with_edits(rewrite.edits)


@pytest.mark.parametrize(
    ("kind", "text", "allow", "deny"),
    [
        ("shell", "git push *", "Bash(git push *)", "Bash(git push *)"),
        ("shell", "git push * :*", "Bash(git push * :**)", "Bash(git push * :**)"),
        ("shell", r"echo \(a\)", r"Bash(echo \\(a\\))", r"Bash(echo \\(a\\))"),
        ("shell", "*", "Bash", "Bash"),
        ("read", "**/.env", "Read(**/.env)", "Read(**/.env)"),
        ("read", "/etc/**", "Read(//etc/**)", "Read(//etc/**)"),
        ("read", "~/.ssh/**", "Read(~/.ssh/**)", "Read(~/.ssh/**)"),
        ("write", "app/[id].ts", r"Edit(/app/\[id\].ts)", r"Edit(/app/\[id\].ts)"),
        ("write", "src/*", None, "Edit(/src/*)"),
        ("write", "src/**.ts", "Edit(/src/**/*.ts)", "Edit(/src/**/*.ts)"),
        ("fetch", "https://a.test/*", "WebFetch(domain:a.test)", "WebFetch(domain:a.test)"),
        ("fetch", "https://a.test/docs/*", None, "WebFetch(domain:a.test)"),
        ("mcp", "my.db/get_*", "mcp__my_db__get_*", "mcp__my_db__get_*"),
        ("mcp", "*/delete_*", None, "mcp__*__delete_*"),
        ("tool", "WebSearch", "WebSearch", "WebSearch"),
        ("tool", "unheard_of", None, None),
    ],
)
def test_a_spelt_rule_loads_and_decides_what_its_glob_names(kind, text, allow, deny):
    for decision, expected in (("allow", allow), ("deny", deny)):
        wanted = spec(decision, kind, text)
        assert spell(wanted) == expected
        if expected:
            policy = policy_of("claude", claude(**{decision: [expected]}))
            assert policy.defects == ()
            for action in wanted.glob.examples():
                if wanted.glob.pattern(PLACES).matches(PLACES.subject(action)):
                    assert policy.decide(action).deciding.origin.text == expected


def test_a_replacement_takes_the_rules_place_and_a_guard_goes_to_the_shared_file():
    files = {LOCAL: {"permissions": {"allow": ["Bash(a)", "Bash(git *)", "Bash(z)"]}}}
    add = [spec("allow", "shell", "git log *"), spec("deny", "read", "**/.env")]
    workspace = rewritten(files, ["Bash(git *)"], add)
    local, shared = (json.loads(workspace.read(p).text)["permissions"] for p in (LOCAL, SETTINGS))
    assert local == {"allow": ["Bash(a)", "Bash(git log *)", "Bash(z)"]}
    assert shared == {"deny": ["Read(**/.env)"]}


def test_a_rule_is_not_written_twice_and_utf16_is_kept():
    text = '{"permissions": {"deny": ["Bash(a)"]}}'
    add = [spec("deny", "shell", command) for command in ("a", "b", "b")]
    workspace = rewritten({SETTINGS: text.encode("utf-16")}, add=add)
    assert workspace.read(SETTINGS).to_bytes() == text.replace('"]', '", "Bash(b)"]').encode(
        "utf-16"
    )


@pytest.mark.parametrize("text", ["{", '{"permissions": {"deny": "Bash"}}'])
def test_a_broken_file_is_left_alone(text):
    add = (spec("deny", "shell", "a"),)
    assert agent_named("claude").writer()(workspace_of({SETTINGS: text}), [], add) == ((), add, ())


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("Read, Bash(a), Bash(b), Edit", "Read, Edit"),
        ("Bash(a) Read Bash(b)", "Read"),
        ('"Read, Bash(a)"', '"Read"'),
        ('["Bash(a)", "Read", "Bash(b)"]', '["Read"]'),
        ("\n  - Bash(a)\n  - Read\n  - 'Bash(b)'", "\n  - Read"),
    ],
)
def test_removing_from_front_matter(before, after):
    text = "---\nallowed-tools: {}\n---\nBody\n"
    workspace = rewritten({COMMAND: text.format(before)}, ["Bash(a)", "Bash(b)"])
    assert workspace.read(COMMAND).text == text.format(after)


def test_what_replaces_a_skills_rule_stays_in_the_skill():
    files = {COMMAND: "---\nallowed-tools: Bash(git *), Read\n---\n"}
    workspace = rewritten(files, ["Bash(git *)"], [spec("allow", "shell", "git log *")])
    assert "allowed-tools: Bash(git log *), Read\n" in workspace.read(COMMAND).text
    assert workspace.read(SETTINGS) is None
