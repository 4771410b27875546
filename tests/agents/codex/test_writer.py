from policylint.agents import agent_named
from policylint.model.action import Decision, Kind
from policylint.model.glob import Glob, RuleSpec
from tests.support.projects import shell, workspace_of

RULES, CONFIG = ".codex/rules/default.rules", ".codex/config.toml"
CODEX = agent_named("codex")


def spec(decision, text, kind=Kind.SHELL):
    return RuleSpec(Decision(decision), Glob(kind, text))


def rewritten(files, remove="", add=()):
    """`remove` is a piece of the rules or settings to remove."""
    workspace = workspace_of(files)
    origins = {rule.origin for policy in CODEX.load(workspace) for rule in policy.rules}
    chosen = [origin for origin in origins if remove and origin.span and remove in origin.text]
    rewrite = CODEX.writer()(workspace, chosen, add)
    return workspace.with_edits(rewrite.edits), rewrite


def test_creates_the_file():
    workspace, _ = rewritten({}, add=[spec("deny", "git push *"), spec("allow", "echo 'a \"b' *")])
    (policy,) = CODEX.load(workspace)
    assert policy.decide(shell("git push -f")).decision == "deny"
    assert not policy.decide(shell("echo 'a \"b' c")).sandboxed


def test_appends_with_the_file_s_line_ends():
    workspace, _ = rewritten({RULES: "# a\r\n# b"}, add=[spec("ask", "make *")])
    added = 'prefix_rule(pattern=["make"], decision="prompt")'
    assert workspace.read(RULES).text == f"# a\r\n# b\r\n{added}\r\n"


def test_removes_a_rule_s_lines_and_no_others():
    text = '# kept\nprefix_rule(\n    ["a"],\n)  # gone\nprefix_rule(["b"])\n'
    workspace, _ = rewritten({RULES: text}, remove='"a"')
    assert workspace.read(RULES).text == '# kept\nprefix_rule(["b"])\n'


def test_narrower_rules_take_a_rule_s_place():
    files = {RULES: 'prefix_rule(["git"])\n# end\n'}
    workspace, _ = rewritten(files, remove='"git"', add=[spec("allow", "git log *")])
    narrower = 'prefix_rule(pattern=["git", "log"], decision="allow")'
    assert workspace.read(RULES).text == f"{narrower}\n# end\n"


def test_removes_a_setting():
    config = 'model = "m"\nsandbox_mode = "danger-full-access"  # for now\n[tui]\n'
    workspace, _ = rewritten({CONFIG: config}, remove="sandbox_mode")
    assert workspace.read(CONFIG).text == 'model = "m"\n[tui]\n'


def test_leaves_computed_rules_alone():
    text = 'for x in ["a", "b"]:\n    prefix_rule([x])\nif True:\n    prefix_rule(["a", "c"])\n'
    _, rewrite = rewritten({RULES: text}, remove='"a"')
    assert (rewrite.edits, len(rewrite.unremoved)) == ((), 2)


def test_an_allow_is_never_widened_but_a_guard_may_be():
    unwritable = [spec("allow", "make test"), spec("allow", "make t*"), spec("deny", "* --force")]
    unwritable.append(spec("deny", ".env", Kind.READ))
    workspace, rewrite = rewritten({}, add=[*unwritable, spec("deny", "git push --force*")])
    assert rewrite.unwritten == tuple(unwritable)
    wider = 'prefix_rule(pattern=["git", "push"], decision="forbidden")\n'
    assert workspace.read(RULES).text == wider
