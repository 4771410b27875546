import pytest

from policylint.agents import agent_named
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from tests.support.projects import workspace_of

OPENCODE = agent_named("opencode")


def spec(text):
    decision, kind, glob = text.split(" ", 2)
    return RuleSpec(Decision(decision), Glob(Kind(kind), glob))


def rewritten(files, remove=(), add=()):
    workspace = workspace_of(files)
    written = dict.fromkeys(o for policy in OPENCODE.load(workspace) for o in policy.written)
    origins = [origin for origin in written if origin.text in remove]
    rewrite = OPENCODE.writer()(workspace, origins, [spec(text) for text in add])
    return workspace.with_edits(rewrite.edits), rewrite


@pytest.mark.parametrize(
    ("before", "remove", "add", "after"),
    [
        ('"ask"', [], ["deny shell rm *"], '{"*": "ask", "bash": {"rm *": "deny"}}'),
        ('{"bash": "ask"}', [], ["allow shell ls"], '{"bash": {"*": "ask", "ls": "allow"}}'),
        (
            '{"bash": {"*": "ask", "b": "deny"}}',
            [],
            ["deny shell c", "allow shell a"],
            '{"bash": {"*": "ask", "a": "allow", "b": "deny", "c": "deny"}}',
        ),
        (
            '{"bash": {"a *": "allow", "b": "allow"}}',
            ["a *"],
            ["allow shell a x"],
            '{"bash": {"a x": "allow", "b": "allow"}}',
        ),
        (
            '{"bash": {"a": "deny", "*": "allow"}}',
            ["a"],
            ["deny shell a"],
            '{"bash": {"*": "allow", "a": "deny"}}',
        ),
        (
            '{"bash": {"a": "deny"}}',
            [],
            ["ask shell *"],
            '{"bash": {"*": "ask", "a": "deny"}}',
        ),
        ("{}", [], ["deny read **/.env"], '{"read": {".env": "deny", "*/.env": "deny"}}'),
        ("{}", [], ["deny mcp my.db/*"], '{"my_db_*": "deny"}'),
    ],
)
def test_rules_are_placed_so_that_they_decide(before, remove, add, after):
    workspace, _ = rewritten({"opencode.json": f'{{"permission": {before}}}'}, remove, add)
    assert workspace.read("opencode.json").text == f'{{"permission": {after}}}'


@pytest.mark.parametrize(
    "text",
    ["deny read ~/.ssh/**", "deny write src/**/*.py", "deny read /etc/passwd", "deny shell a\\*b"],
)
def test_a_guard_in_a_new_file_stops_what_it_names(text):
    workspace, _ = rewritten({}, add=[text])
    (policy,) = OPENCODE.load(workspace)
    assert not policy.defects
    assert {policy.decide(action).decision for action in spec(text).glob.examples()} == {"deny"}


@pytest.mark.parametrize(
    "text",
    ["allow write src/*.py", "allow shell a?", "allow fetch https://a.example/*", "allow read ~/a"],
)
def test_an_allow_that_would_be_wider_is_not_written(text):
    _, rewrite = rewritten({}, add=[text])
    assert (rewrite.edits, rewrite.unwritten) == ((), (spec(text),))


def test_removing_the_last_rule_of_a_markdown_agent_leaves_it_valid():
    path = ".opencode/agents/build.md"
    text = "---\npermission:\n  bash:\n    'a *': deny # why\n  edit: ask\n---\nText\n"
    workspace, _ = rewritten({path: text}, remove=["a *"])
    assert workspace.read(path).text == "---\npermission:\n  edit: ask\n---\nText\n"
    assert OPENCODE.load(workspace)[0].decide(Action(Kind.SHELL, "a")).decision == "allow"
