import pytest

from policylint.agents import agent_named
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.solver.actions import find_action
from policylint.solver.answers import Absent
from tests.agents.gemini.generate import rule
from tests.support.projects import PLACES, shell, workspace_of

GEMINI = agent_named("gemini")
SETTINGS = ".gemini/settings.json"
TEAM = {SETTINGS: {"policyPaths": ["team.toml"]}}
GLOBS = [
    *(Glob(Kind.SHELL, text) for text in ("npm test *", "make", "go * ./...", 'say "a.b"', "tsc*")),
    *(Glob(Kind.WRITE, text) for text in ("src/**", "**/*.md", "db/*.sql", "a (1).txt")),
    *(Glob(Kind.FETCH, text) for text in ("https://docs.python.org/*", "https://*.a.com/x")),
    *(Glob(Kind.MCP, text) for text in ("gh/*", "gh/list", "*")),
    Glob(Kind.TOOL, "activate_skill"),
]


def rewritten(files, remove=(), add=()):
    workspace = workspace_of(files)
    policies = GEMINI.load(workspace)
    origins = {rule.origin.text: rule.origin for own in policies for rule in own.rules}
    rewrite = GEMINI.writer()(workspace, [origins[text] for text in remove], add)
    assert (rewrite.unwritten, rewrite.unremoved) == ((), ())
    return workspace.with_edits(rewrite.edits)


def spec(decision, text):
    return RuleSpec(Decision(decision), Glob(Kind.SHELL, text))


def decisions(workspace, *lines):
    return [GEMINI.load(workspace)[0].decide(shell(line)).decision for line in lines]


@pytest.mark.parametrize("glob", GLOBS, ids=str)
def test_an_allow_is_proved_no_wider_than_its_glob(glob):
    (policy,) = GEMINI.load(rewritten({}, add=[RuleSpec(Decision.ALLOW, glob)]))
    assert policy.defects == ()
    assert policy.decide(glob.examples()[0]).decision is Decision.ALLOW
    outside = [glob.pattern(PLACES)]
    wider = find_action(
        policy, glob.kind, [], outside=outside, by=lambda r: r.origin.role == "rule"
    )
    assert isinstance(wider, Absent)


@pytest.mark.parametrize("glob", [*GLOBS, Glob(Kind.READ, "**/*.pem")], ids=str)
def test_a_deny_is_proved_to_cover_its_glob_and_beats_every_allow(glob):
    files = {**TEAM, "team.toml": rule(toolName="*", priority=950)}
    (policy,) = GEMINI.load(rewritten(files, add=[RuleSpec(Decision.DENY, glob)]))
    missed = find_action(policy, glob.kind, [glob.pattern(PLACES)], [Decision.ALLOW, Decision.ASK])
    assert isinstance(missed, Absent)


def test_a_new_file_is_put_in_force_alone_and_the_users_folder_stays():
    files = {
        ".gemini/policies/permissions.toml": rule(commandPrefix="curl"),
        "~/.gemini/policies/a.toml": rule("deny", commandPrefix="ssh"),
    }
    workspace = rewritten(files, add=[spec("allow", "make *")])
    assert decisions(workspace, "make", "curl a", "ssh a") == ["allow", "ask", "deny"]


def test_new_rules_fit_between_the_old():
    old = rule(commandPrefix="git", priority=200) + rule("deny", 300, commandPrefix="git push -f")
    new = [spec("ask", "git push *"), spec("allow", "git push -f *")]
    workspace = rewritten({**TEAM, "team.toml": old}, add=new)
    assert decisions(workspace, "git log", "git push", "git push -f") == ["allow", "ask", "deny"]


def test_an_allow_gets_past_the_denial_that_a_list_implies():
    files = {SETTINGS: {"tools": {"allowed": ["run_shell_command(git)", "ShellTool(ls)"]}}}
    workspace = rewritten(files, ["run_shell_command(git)"], [spec("allow", "git add *")])
    assert decisions(workspace, "git add a", "git push", "ls") == ["allow", "deny", "allow"]


@pytest.mark.parametrize(
    ("before", "gone", "after"),
    [
        ('["a", "b", "c"]', "a", '["b", "c"]'),
        ('["a", "b", "c"]', "b", '["a", "c"]'),
        ('["a", "b", "c"]', "bc", '["a"]'),
        ('[\n  "a", # keep\n  "b",\n  "c"\n]', "bc", '[\n  "a", # keep\n]'),
    ],
)
def test_items_leave_a_list_tidily(before, gone, after):
    text = rule() + "commandPrefix = {}\n"
    workspace = rewritten({**TEAM, "team.toml": text.format(before)}, list(gone))
    assert workspace.read("team.toml").text == text.format(after)


def test_a_replaced_rule_keeps_its_place_conditions_and_line_ends():
    first, last = rule(commandPrefix="npm", priority=7, modes=["default"]), rule(commandPrefix="go")
    files = {**TEAM, "team.toml": f"# top\n{first}\n{last}".replace("\n", "\r\n")}
    text = rewritten(files, ["npm"], [spec("allow", "npm test")]).read("team.toml").text
    new = '[[rule]]\ntoolName = "run_shell_command"\ncommandRegex = \'npm test"\'\n'
    new += 'decision = "allow"\npriority = 7\nmodes = ["default"]\n'
    assert text == f"# top\n{new}\n{last}".replace("\n", "\r\n")
    assert rewritten(files, ["npm"]).read("team.toml").text == f"# top\n{last}".replace(
        "\n", "\r\n"
    )


def test_a_mode_is_removed_from_the_settings():
    workspace = rewritten(
        {SETTINGS: {"general": {"defaultApprovalMode": "auto_edit"}}}, ["auto_edit"]
    )
    assert GEMINI.load(workspace)[0].decide(Action(Kind.WRITE, "a")).decision is Decision.ASK


def test_what_cannot_be_said_or_put_in_force_is_left_unwritten():
    partial = RuleSpec(Decision.DENY, Glob(Kind.MCP, "gh/delete_*"))
    assert GEMINI.writer()(workspace_of({}), [], [partial]) == ((), (partial,), ())
    broken = workspace_of({SETTINGS: "{,}"})
    assert GEMINI.writer()(broken, [], [spec("deny", "a")]) == ((), (spec("deny", "a"),), ())
