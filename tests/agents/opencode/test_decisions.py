import json
import random
from fnmatch import fnmatchcase
from pathlib import Path
from posixpath import dirname, join, relpath

import pytest

from policylint.agents import agent_named
from policylint.model.action import SUBJECTS, Action, Kind
from policylint.syntax.shell import parse_shell
from tests.support.projects import PLACES, action_of, policy_of, shell, workspace_of
from tests.support.shared import cases, needs_shared

# Each line: files, and what OpenCode 1.19.5 decided for each "kind value".
RECORDED = Path(__file__).with_name("recorded.jsonl").read_text(encoding="utf-8").splitlines()


def decided(policy, action):
    return policy.decide(action).decision if policy.loads else "invalid"


@pytest.mark.parametrize("line", RECORDED, ids=range(1, len(RECORDED) + 1))
def test_decisions_are_the_engines(line):
    files, expected = json.loads(line)
    policy = policy_of("opencode", files)
    actions = {text: text.split(" ", 1) for text in expected}
    actual = {text: decided(policy, Action(Kind(k), value)) for text, (k, value) in actions.items()}
    assert actual == expected


@needs_shared
def test_shared_decisions_are_the_engines():
    recorded = cases("decisions/opencode.jsonl")
    actual = [decided(policy_of("opencode", c["files"]), action_of(c["action"])) for c in recorded]
    assert actual == [case["decision"] for case in recorded]


WORDS = r"""cd cat rm git export unset push A=1 A[0]=1 A+=x 1=2 A= "cd" 'a_b' a\ b /etc/a ~/a "~/a"
    ../x .. -f * $A "$A" [ ] {a} a/b a\\b '' x=y é pushd cdx"""


def test_steps_agree_with_the_table():
    chance = random.Random(1)
    patterns = ["*", "git *", "* -f*", "cat *", "a/b", "A=1 *", "?d *", "*a*", "rm", "[ *"]
    compared = 0
    for _ in range(30):
        rules = {p: chance.choice(["allow", "ask", "deny"]) for p in chance.sample(patterns, 4)}
        policy = policy_of("opencode", {"opencode.json": {"permission": {"bash": rules}}})
        for _ in range(200):
            words = chance.choices(WORDS.split(), k=chance.randint(1, 4))
            action = shell(chance.choice([" ", " ", "  ", "\t"]).join(words))
            subject = PLACES.subject(action)
            # Each policy states as an assumption that the parser reads the command.
            if not SUBJECTS[Kind.SHELL].matches(subject) or parse_shell(action.value).broken:
                continue
            compared += 1
            table, outcome = policy.lookup(action), policy.decide(action)
            if any(c.commands.matches(subject) for c in policy.file_checks if not c.redirected):
                assert outcome.decision.strictness >= table.decision.strictness, (rules, action)
            elif not table.doubt:
                assert outcome.decision is table.decision, (rules, action)
    assert compared > 3000


def test_path_tables_agree_with_two_plain_lookups():

    def last(rules, text, default):
        return next((d for p, d in reversed(rules.items()) if fnmatchcase(text, p)), default)

    chance = random.Random(1)
    own = ["*", "*.md", "a/*", "../*", "*/a/*", "../a/?", "../../*b*", "b", "*user*"]
    gates = ["*", "/home/*", "/home/user/a/*", "/home/user/a*", "*/b/*", "/a/?", "/*/a/**"]
    order = ["allow", "ask", "deny"]
    for _ in range(150):
        edit = {p: chance.choice(order) for p in chance.sample(own, 3)}
        external = {p: chance.choice(order) for p in chance.sample(gates, 3)}
        files = {"opencode.json": {"permission": {"edit": edit, "external_directory": external}}}
        policy = policy_of("opencode", files)
        for _ in range(30):
            names = chance.choices(["a", "b", "ab.md", "project2"], k=chance.randint(1, 3))
            path = join(chance.choice([*PLACES, "/", "/home"]), *names)
            relative = relpath(path, PLACES.root)
            found = [last(edit, relative, "allow")]
            if relative.startswith("../"):
                found.append(last(external, join(dirname(path), "*"), "ask"))
            actual = policy.decide(Action(Kind.WRITE, path)).decision
            assert actual == max(found, key=order.index), (files, path)


def test_each_agent_with_rules_is_a_variant_that_shares_origins():
    config = {"permission": {"edit": "ask"}, "agent": {"build": {"permission": {"edit": "allow"}}}}
    review = "---\npermission:\n  edit: deny\n---\n"
    files = {"opencode.json": config, ".opencode/agents/review.md": review}
    policies = agent_named("opencode").load(workspace_of(files))
    write = Action(Kind.WRITE, "a")
    decisions = {policy.variant: policy.decide(write).decision for policy in policies}
    assert decisions == {None: "allow", "review": "deny", "general": "ask"}
    (shared,) = policies[2].written
    assert all(shared in policy.written for policy in policies)


@pytest.mark.parametrize(
    "rules",
    [{"*": "ask", "make": "{env:MAKE}"}, {"*": "ask", "{env:TOOL}": "allow"}],
)
def test_a_variable_in_a_rule_is_a_doubt(rules):
    policy = policy_of("opencode", {"opencode.json": {"permission": {"bash": rules}}})
    assert policy.loads
    assert "{env:" in policy.decide(shell("make")).doubt


def test_other_tools_are_decided_by_name_and_argument():
    permission = {"task": {"*": "deny", "review-*": "allow"}, "websearch": "ask"}
    policy = policy_of("opencode", {"opencode.json": {"permission": permission}})
    names = ["task(review-api)", "task(general)", "websearch", "skill(x)"]
    decisions = [policy.decide(Action(Kind.TOOL, name)).decision for name in names]
    assert decisions == ["allow", "deny", "ask", "allow"]
