import pytest

from policylint.agents import agent_named
from policylint.agents.vscode import keys
from policylint.model.action import Action, Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from policylint.solver.actions import find_action
from policylint.solver.answers import Absent
from tests.support.projects import PLACES, workspace_of

VSCODE = agent_named("vscode")
PROJECT = ".vscode/settings.json"
GLOBS = [
    *(Glob(Kind.SHELL, text) for text in ("npm test *", "make", "go * ./...", "a/b.sh *", "tsc*")),
    *(Glob(Kind.WRITE, text) for text in ("src/**", "**/*.md", "db/*.sql", "a[1].txt")),
    *(Glob(Kind.FETCH, text) for text in ("https://docs.python.org/*", "https://a.com/x/*")),
]


def rewritten(files, remove=(), add=()):
    workspace = workspace_of(files)
    origins = {origin.text: origin for own in VSCODE.load(workspace) for origin in own.written}
    rewrite = VSCODE.writer()(workspace, [origins[text] for text in remove], add)
    assert (rewrite.unwritten, rewrite.unremoved) == ((), ())
    return workspace.with_edits(rewrite.edits)


@pytest.mark.parametrize("glob", GLOBS, ids=str)
def test_an_allow_is_proved_no_wider_than_its_glob(glob):
    (policy,) = VSCODE.load(rewritten({}, add=[RuleSpec(Decision.ALLOW, glob)]))
    example = Action(glob.kind, glob.text.replace("**", "*").replace("*", "x"))
    assert policy.defects == ()
    assert policy.decide(example).deciding.origin.role == "rule"
    outside = [glob.pattern(PLACES)]
    wider = find_action(
        policy, glob.kind, [], outside=outside, bare=True, by=lambda r: r.origin.role == "rule"
    )
    assert isinstance(wider, Absent)


@pytest.mark.parametrize("glob", GLOBS, ids=str)
def test_an_ask_is_proved_to_cover_its_glob_and_beats_every_allow(glob):
    everything = {keys.TERMINAL: {"/.*/": True}, keys.EDITS: {"**": True}, keys.URLS: {"*": True}}
    (policy,) = VSCODE.load(rewritten({PROJECT: everything}, add=[RuleSpec(Decision.ASK, glob)]))
    assert isinstance(find_action(policy, glob.kind, [glob.pattern(PLACES)]), Absent)


def test_a_replacement_takes_the_rules_place_and_comments_stay():
    text = '{{"chat": {{"tools.terminal.autoApprove": {{\n  {}, // why\n  "go": true\n}}}}}}'
    new = RuleSpec(Decision.ALLOW, Glob(Kind.SHELL, "npm test"))
    workspace = rewritten({PROJECT: text.format('"npm": true')}, ["npm"], [new])
    assert workspace.read(PROJECT).text == text.format('"/^npm test$/": true')


@pytest.mark.parametrize(
    "spec",
    [
        RuleSpec(Decision.DENY, Glob(Kind.SHELL, "ssh *")),
        RuleSpec(Decision.ASK, Glob(Kind.READ, ".env")),
        RuleSpec(Decision.ALLOW, Glob(Kind.WRITE, "~/notes/**")),
        RuleSpec(Decision.ALLOW, Glob(Kind.FETCH, "https://a.com/page")),
    ],
)
def test_what_cannot_be_said_is_left_unwritten(spec):
    assert VSCODE.writer()(workspace_of({}), [], [spec]) == ((), (spec,), ())
