import pytest

from policylint import PolicylintError
from policylint.proofs.invariants import asserted
from policylint.proofs.language import AllOf, AnyOf, quoted
from tests.support.projects import claude, project_of


def error_of(config, **files):
    with pytest.raises(PolicylintError) as raised:
        project_of({**claude(), "policylint.yaml": config, **files}).prove()
    return raised.value


def test_and_and_except_bind_tighter_than_or():
    term = asserted('never read "a" or read "b" and read "c" except read "d"', ()).assertion.term
    assert isinstance(term, AnyOf)
    assert isinstance(term.options[1], AllOf)
    assert [[named.glob for named in side] for side in term.options[1]] == [["b", "c"], ["d"]]


@pytest.mark.parametrize("glob", ['say "hi"', r"a\b", r"star\*", "ends\\"])
def test_a_quoted_glob_reads_back(glob):
    assert asserted(f"never shell {quoted(glob)}", ()).assertion.term.glob == glob


@pytest.mark.parametrize(
    ("text", "marked", "message", "help"),
    [
        ('nevr read ".env"', "nevr", "expected `always`", "did you mean 'never'?"),
        ('deny read ".env"', "deny", "expected `always`", "did you mean 'block'?"),
        ('never reed ".env"', "reed", "`read`", "did you mean 'read'?"),
        ('never edit "x"', "edit", "`write`", "did you mean 'write'?"),
        ("never read .env", ".", "unexpected", "double quotes"),
        ("never read env", "env", "a glob", "double quotes"),
        ('never read ".env', '"', "never closed", "end it"),
        ('never read "a" or', "r", "ends too early", "`shell`"),
        ('never (read "a"', '"', "ends too early", "`)`"),
        ('never read "a" read "b"', "read", "`or`", "reads like"),
        ("never effect git-forcepush", "git-forcepush", "unknown effect", "'git-force-push'"),
        ('never effect "run-code"', '"run-code"', "effect's name", "no quotes"),
        ('never fetch "example.com/*"', '"example.com/*"', "no action", "https://"),
        ('never mcp "github"', '"github"', "no action", "server/tool"),
        ('never read "a" or read ""', '""', "no action", "name files"),
        ('never read "secrets/"', '"secrets/"', "a folder", '"secrets/**"'),
        ('never shell "curl * | *"', '"curl * | *"', "simple commands", "one of its commands"),
        ('never read "a" and write "a"', None, "no action is in this set", "both"),
        ('never shell "git *" except shell "git*"', None, "no action is in this set", "both"),
        ('only read "a" and read "b"', None, "no action is in this set", "both"),
        ('always shell "echo $HOME"', None, "no action is in this set", "plain words"),
    ],
)
def test_a_mistake_is_marked_and_explained(text, marked, message, help):
    error = error_of(f"invariants:\n  - assert: {text}\n")
    assert (error.span.location.path, error.span.location.line) == ("policylint.yaml", 2)
    assert error.span.text == (marked or text)
    assert message in error.message
    assert help in error.help


def test_a_mistake_is_found_in_folded_or_quoted_text():
    folded = error_of('invariants:\n  - assert: >-\n      never read "a"\n      or reed "b"\n')
    assert str(folded.span.location) == "policylint.yaml:4:10"
    assert error_of('invariants: [{assert: "never read \\"a\\" or reed"}]').span.text == "reed"


def test_deep_nesting_is_a_limit():
    text = "never " + '(read "a" or ' * 100 + 'read "b"' + ")" * 100
    assert "limit" in error_of(f"invariants:\n  - assert: {text}\n").message


@pytest.mark.parametrize(
    ("config", "message"),
    [
        ("", "nothing to prove"),
        ("extends: [secret]", "unknown pack"),
        ("extends: [team.yaml]", "no such file"),
        ("extends: [policylint.yaml]", "extend each other"),
        ("invariants: ['never read \"a\"']", "is a mapping"),
        ("invariants: [{name: x}]", "missing key 'assert'"),
        ("invariants: [{assert: 'never read \"a\"', route: all}]", "unknown key"),
        ("invariants: [{assert: 'never read \"a\"', routes: some}]", "unknown value"),
        ("invariants: [{assert: 'never read \"a\"', agents: [claud]}]", "unknown agent"),
        ("invariants: [{assert: 'never read \"a\"', agents: []}]", "no agent"),
        ("invariants: [{assert: 'never read \"a\"', agents: [codex]}]", "nothing to prove"),
        ("invariants: [&a {name: x, assert: 'never read \"a\"'}, *a]", "has this name"),
    ],
)
def test_a_wrong_configuration_is_an_error(config, message):
    assert message in error_of(config).message


def test_team_packs_extend_each_other_and_count_once():
    files = {
        **claude(),
        "policylint.yaml": "extends: [ci/a.yaml, ci/b.yaml]",
        "ci/a.yaml": "extends: [b.yaml]\ninvariants: [{name: a, assert: 'block read \"a\"'}]",
        "ci/b.yaml": "invariants: [{name: b, assert: 'block read \"b\"'}]",
    }
    invariants = [proof.invariant for proof in project_of(files).prove().results]
    assert [(i.name, i.pack, i.span.text) for i in invariants] == [
        ("b", "ci/b.yaml", "ci/a.yaml"),
        ("a", "ci/a.yaml", "ci/a.yaml"),
    ]


def test_a_cycle_of_packs_is_refused():
    error = error_of(
        "extends: a.yaml", **{"a.yaml": "extends: b.yaml", "b.yaml": "extends: a.yaml"}
    )
    assert "a.yaml → b.yaml → a.yaml" in error.message
    assert error.span.source.path == "b.yaml"
