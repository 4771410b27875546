from functools import cache

import pytest

from policylint import Action, Decision, Kind
from policylint.agents import agent_named
from policylint.edits.compile.result import Cause, Fate
from scripts.wider_causes import listed_cause
from tests.support.compilation import Compilation
from tests.support.projects import claude, shell

ALLOW, ASK, DENY = Decision
BASH = {"*": "ask", "npm test *": "allow", "ls *": "allow", "git log --oneline *": "allow"}
STRICT = {"opencode.json": {"permission": {"bash": BASH}}}
BUILT_IN = ["wc -l a.txt", "pwd", "npm test | head", "git log -p"]
PREFIXED = ["timeout 5 npm test", "nice ls", "xargs npm test", "CI=1 npm test", "TZ=UTC ls"]
PREFIXED += ['"npm" test']


@cache
def to_claude(**options):
    return Compilation(STRICT, "claude", "opencode", **options)


def causes(compiled):
    return {gap.cause for gap in compiled.result.unrestrained}


def cause_of(compiled, source, line):
    old, new = (compiled.project.main_policy(agent_named(n)) for n in (source, compiled.target))
    return listed_cause(compiled.result, old, new, shell(line))


@pytest.mark.parametrize("line", BUILT_IN + PREFIXED)
def test_what_claude_code_allows_of_itself_prompts_unless_it_is_kept(line):
    assert to_claude().decision(line) is ASK
    assert to_claude(keep_builtins=True).decision(line) is ALLOW


def test_the_allows_outlast_those_guards():
    assert [to_claude().decision(line) for line in ("npm test -- a", "ls src")] == [ALLOW, ALLOW]
    assert "--keep-builtins" in " ".join(to_claude().result.notes)


def test_an_allow_inside_a_guarded_built_in_is_left_out_and_listed():
    assert to_claude().carried("git log --oneline *").fate is Fate.LOST
    assert "--oneline" not in to_claude().written[".claude/settings.json"]


def test_what_is_kept_is_listed_by_its_cause():
    kept = {Cause.BUILT_IN, Cause.WRAPPER, Cause.ASSIGNMENT}
    assert kept <= causes(to_claude(keep_builtins=True))
    assert not kept & causes(to_claude())


def test_with_no_command_allowed_one_guard_does():
    compiled = Compilation({".cursor/cli.json": {"permissions": {"allow": []}}}, "claude", "cursor")
    policy = compiled.project.main_policy(agent_named("claude"))
    assert [o.text for o in policy.written if o.text.startswith("Bash")] == ["Bash"]


def test_a_second_run_changes_nothing():
    assert Compilation(to_claude().files, "claude", "opencode").written == {}


@pytest.mark.parametrize(
    ("line", "cause"),
    [("npm  test", Cause.BLANKS), ('n"pm" test', Cause.QUOTES), ("npm test", None), ("pwd", None)],
)
def test_what_no_guard_can_say_is_named(line, cause):
    assert cause_of(to_claude(), "opencode", line) is cause


def test_each_kind_of_line_is_its_own_exception():
    compiled = Compilation(claude(allow=["Bash(go vet *)"]), "opencode")
    found = [cause_of(compiled, "claude", line) for line in ("go vet &", "(go vet)", "go vet =a")]
    # The last is wider too, but the catch-all for spellings explains only its own example.
    assert found == [Cause.BACKGROUND, Cause.SUBSHELL, None]
    assert compiled.decision("go vet {a,b}") is ASK


def test_an_example_that_the_source_runs_too_is_only_a_doubt():
    rules = {".codex/rules/default.rules": 'prefix_rule(pattern=["make"], decision="allow")\n'}
    gaps = Compilation(rules, "opencode", "codex").result.unrestrained
    assert [gap for gap in gaps if not gap.doubt and gap.example.before is ALLOW] == []


def test_a_guard_on_a_name_covers_a_folder_of_that_name():
    compiled = Compilation(STRICT, "gemini", "opencode")
    assert compiled.decision(Action(Kind.READ, ".env.example/key")) is ASK
    assert compiled.result.is_proved


def test_a_guard_against_a_built_in_spares_the_bare_command_that_the_source_allows():
    source = {"opencode.json": {"permission": {"bash": {"*": "ask", "git status": "allow"}}}}
    compiled = Compilation(source, "claude", "opencode")
    assert [compiled.decision(line) for line in ("git status", "git status -s")] == [ALLOW, ASK]


def test_a_protected_file_is_guarded_in_any_letter_case():
    compiled = Compilation(claude(allow=["Edit(/src/**)"]), "gemini")
    paths = ("src/a.py", "src/PREK.toml")
    assert [compiled.decision(Action(Kind.WRITE, path)) for path in paths] == [ALLOW, ASK]
    assert compiled.result.is_proved
    assert any("in this checkout only" in note for note in compiled.result.notes)


def test_an_allow_that_becomes_a_regex_is_tried_on_whole_lines_too():
    compiled = Compilation(claude(allow=["Bash(chmod +x *)"]), "gemini")
    assert [compiled.decision(line) for line in ("chmod +x a", "chmod +x a &")] == [ALLOW, ASK]


def test_shell_syntax_that_hides_a_guarded_command_is_named():
    source = {".cursor/cli.json": {"permissions": {"allow": ["Shell(*)"], "deny": ["Shell(sudo)"]}}}
    assert cause_of(Compilation(source, "codex", "cursor"), "cursor", "sudo &") is Cause.HIDDEN
