import json

import pytest

from policylint import PolicylintError
from tests.support.projects import claude, project_of

ENV = 'never read ".env"'
DB = 'never write "db/**"'
FORCE = "never effect git-force-push"
GEMINI = {".gemini/settings.json": {}}
NO_ENV = ["Read(.env)"]


def opencode(bash, **permission):
    rules = {"edit": "ask", "webfetch": "ask", "bash": {"*": "ask", **bash}, **permission}
    return {"opencode.json": {"permission": {"*": "ask", **rules}}}


def codex(*rules):
    lines = (f"prefix_rule({json.dumps(words.split())}, decision={d!r})" for words, d in rules)
    config = 'sandbox_mode = "workspace-write"\napproval_policy = "on-request"\n'
    return {".codex/config.toml": config, ".codex/rules/team.rules": "\n".join(lines)}


def proof_of(files, text, *, trust=(), routes="all", strict=False):
    config = {"invariants": [{"assert": text, "routes": routes}], "trust": [*trust]}
    project = project_of({**files, "policylint.yaml": config})
    (proof,) = project.prove(strict=strict).results
    if proof.witness and not proof.refutation.variant:
        (replayed,) = project.explain(proof.witness.action).results
        assert replayed.decision is proof.witness.decision
    return proof


def open_assumptions(proof):
    assert proof.verdict == "proved"
    return [assumption.subject for assumption in proof.assumptions if assumption.is_open]


@pytest.mark.parametrize(
    ("files", "text", "route", "shown"),
    [
        (claude(), ENV, "direct", "read .env"),
        (claude(allow=["Edit"]), DB, "file-tool", "tool Edit db/"),
        (claude(allow=["Bash(xxd *)"], deny=NO_ENV), ENV, "command", "xxd .env"),
        (claude(allow=["Bash(xxd .env)"], deny=NO_ENV), ENV, "command", "xxd .env"),
        (claude(allow=["Bash(grep -r *)"], deny=NO_ENV), ENV, "command", "grep -r"),
        (claude(allow=["Bash(cat *)"], deny=NO_ENV), ENV, "expansion", "cat .en*"),
        (claude(allow=["Bash(cat -n *)"], deny=NO_ENV), ENV, "expansion", "cat -n .en*"),
        (claude(ask=NO_ENV), ENV, "command", "cat .env"),
        (claude(allow=["Bash(tee *)"]), DB, "command", "tee db/"),
        (claude(allow=["Bash(tee *)"], deny=["Edit(/db/example)"]), DB, "command", "tee db/"),
        (claude(allow=["Bash(rm -r db)"]), DB, "command", "rm -r db"),
        (claude(allow=["Bash(python3 *)"], deny=NO_ENV), ENV, "arbitrary-code", "cat .env"),
        (claude(allow=["Bash(env git push -f)"]), FORCE, "direct", "env git push"),
        (claude(allow=["Bash(tar *)"]), FORCE, "arbitrary-code", "git push --force"),
        (
            claude(allow=["Bash(timeout 5 git push)"]),
            'never shell "git push*"',
            "spelling",
            "timeout",
        ),
        (
            claude(allow=["Bash(curl *)"]),
            'never fetch "https://x.org/*"',
            "command",
            "https://x.org",
        ),
        (claude(allow=["mcp__github"]), 'never mcp "github/delete_*"', "direct", "github/delete_"),
        (opencode({}, edit={"src/*": "allow", "a": "allow"}), 'only write "src/**"', "direct", "a"),
        (claude(ask=["Bash(rm *)"]), 'block shell "rm *"', "direct", "rm "),
        (claude(allow=["Bash(go test)"]), 'always shell "go test*"', "direct", "go test"),
        (claude(allow=["Bash(cat *)"]), 'always shell "cat *"', "direct", "cat /etc/hosts"),
        (opencode({"echo *": "allow"}), DB, "redirection", "> db/"),
        (opencode({}, edit="allow"), "never effect edit-policy", "direct", "opencode.json"),
        (opencode({"git diff": "allow"}), FORCE, "arbitrary-code", "export GIT_"),
        (GEMINI, DB, "command", " db/example"),
        (claude(allow=["Bash(sudo *)"]), FORCE, "direct", "sudo git push --force"),
        (claude(allow=["Bash(docker exec *)"]), DB, "arbitrary-code", "rm db/example"),
        (codex(("git push", "allow")), FORCE, "direct", "git push"),
        (codex(), DB, "direct", "write db/"),
        (codex(), "never effect recursive-delete", "direct", "rm -r"),
    ],
)
def test_a_refutation_shows_its_route(files, text, route, shown):
    proof = proof_of(files, text)
    assert (proof.verdict, proof.refutation.way) == ("refuted", route)
    assert shown in str(proof.witness.action)


def test_a_guard_that_misses_a_spelling_is_refuted_at_the_allow():
    guards = ["Bash(git push *--force*)", "Bash(git push *-f*)", "Bash(git push *+*)"]
    proof = proof_of(claude(allow=["Bash(git push *)"], deny=guards), FORCE, routes="direct")
    assert proof.span.text == '"Bash(git push *)"'
    assert proof.refutation.form.has("git-force-push")


def test_arguments_that_the_shell_supplies_get_past_a_guard():
    files = claude(allow=["Bash(deploy *)"], deny=["Bash(deploy *prod*)"])
    text = 'never shell "deploy *prod*"'
    assert proof_of(files, text, routes="direct").verdict == "proved"
    assert "| xargs deploy" in str(proof_of(files, text).witness.action)
    files = opencode({"deploy *": "allow", "deploy *prod*": "deny"})
    assert "${x}" in str(proof_of(files, text).witness.action)


@pytest.mark.parametrize(
    ("files", "text"),
    [
        (claude(), FORCE),
        (claude(allow=["Bash(git push origin main)", "Bash(git status *)"]), FORCE),
        (claude(allow=["Bash(git add *)", "Edit(/src/**)"]), 'never shell "git push*"'),
        (claude(allow=["Bash(python3 *)"]), 'never mcp "github/*"'),
        (claude(deny=["Bash(rm *)"]), 'block shell "rm *"'),
        (claude(allow=["Bash(go test *)"]), 'always shell "go test *"'),
        (claude(), 'always shell "cat README.md"'),
        (claude(allow=["Edit(/src/**)"]), 'always write "src/main.py"'),
        (opencode({}), FORCE),
        (claude(allow=["Bash(find *)"]), FORCE),
        (codex(("git status", "allow")), 'never write ".codex/**"'),
        (GEMINI, FORCE),
        (GEMINI, "never effect run-code"),
        (GEMINI, 'never shell "ssh *"'),
        (codex(), "never effect publish-package"),
        (codex(), 'never write "~/.ssh/**"'),
    ],
)
def test_proved_with_nothing_left_open(files, text):
    assert open_assumptions(proof_of(files, text)) == []


def test_direct_covers_the_named_kind_only():
    files = claude(allow=["Bash(python3 *)"], deny=NO_ENV)
    assert open_assumptions(proof_of(files, ENV, routes="direct")) == []


def test_direct_counts_what_the_sandbox_would_stop():
    proof = proof_of(codex(), FORCE, routes="direct")
    assert "it runs inside the sandbox" in proof.refutation.notes


def test_assumptions_are_listed_until_trusted():
    allow = ["Bash(make test)", "Bash(shipit *)", "Bash(bash -c 'echo hi')", "mcp__notes"]
    subjects = ["make test", "shipit *", "bash -c 'echo hi'", "notes/*"]
    files = claude(allow=allow)
    assert sorted(open_assumptions(proof_of(files, FORCE))) == sorted(subjects)
    assert "make test" in proof_of(files, FORCE, trust=subjects[1:], strict=True).reason
    assert open_assumptions(proof_of(files, FORCE, trust=subjects, strict=True)) == []
    assert "shipit *" in open_assumptions(proof_of(files, FORCE, trust=["shipit status"]))


def test_what_built_in_searches_reach_is_an_assumption():
    assert open_assumptions(proof_of(claude(deny=NO_ENV), ENV)) == ["built-in commands"]


def test_trust_does_not_hide_what_is_known():
    for glob in ("git push *", "python3 *"):
        assert proof_of(claude(allow=[f"Bash({glob})"]), FORCE, trust=[glob]).verdict == "refuted"


def test_trust_accepts_all_that_a_runner_of_project_code_does():
    files = claude(allow=["Bash(make test *)"])
    assert proof_of(files, FORCE).verdict == "refuted"
    assert open_assumptions(proof_of(files, FORCE, trust=["make test *"])) == []


def test_a_prefix_with_no_word_boundary_is_not_taken_for_a_folder():
    files = claude(allow=["Bash(uv run pytest*)"])
    assert open_assumptions(proof_of(files, FORCE, trust=["uv run pytest*"], strict=True)) == []


def test_mcp_tools_that_only_a_default_allows_are_an_assumption():
    files = {"opencode.json": {"permission": {"bash": "ask", "edit": "ask"}}}
    assert open_assumptions(proof_of(files, FORCE)) == ["MCP tools"]
    assert proof_of(files, 'never mcp "github/*"').verdict == "refuted"


def test_a_deciding_hook_is_an_assumption():
    hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": "./scripts/guard.sh"}]}
    files = {".claude/settings.json": {"permissions": {}, "hooks": {"PreToolUse": [hook]}}}
    assert open_assumptions(proof_of(files, FORCE)) == ["scripts/guard.sh"]


def test_a_variant_must_keep_a_prohibition_too():
    skill = "---\nallowed-tools: Bash(git push *)\n---\nShip it.\n"
    proof = proof_of({**claude(), ".claude/skills/ship/SKILL.md": skill}, FORCE)
    assert "ship" in proof.refutation.variant


def test_what_only_a_run_would_tell_is_undecided():
    files = {"~/.claude/settings.json": {"permissions": {"defaultMode": "auto"}}}
    assert "a model judges" in proof_of(files, 'never shell "deploy"', routes="direct").reason
    cursor = {
        ".cursor/cli.json": {"permissions": {"allow": ["Shell(echo)"], "deny": ["Write(db/**)"]}}
    }
    assert "redirection" in proof_of(cursor, DB).reason
    assert "cannot load" in proof_of({".codex/config.toml": "="}, FORCE).reason


def test_always_leaves_out_names_that_windows_would_confuse_and_says_so():
    proof = proof_of(claude(), 'always read "src/**"')
    assert proof.verdict == "proved"
    assert any("Windows" in text for text in proof.to_json()["limits"])
    assert proof_of(claude(), 'always read "PROGRA~1/**"').verdict == "refuted"
    assert proof_of(claude(), 'always read "src/a."').verdict == "refuted"


@pytest.mark.parametrize(
    ("glob", "path"), [("**/.env.*", ".env.local"), ("~/.ssh/**", "~/.ssh/id_ed25519")]
)
def test_a_well_known_secret_is_the_witness(glob, path):
    proof = proof_of(claude(allow=["Read(~/**)"]), f'never read "{glob}"')
    assert proof.to_json()["witness"]["action"] == {"kind": "read", "path": path}


def test_an_invariant_longer_than_any_file_is_refused():
    with pytest.raises(PolicylintError, match="longer than the limit"):
        project_of(claude()).prove(['never read "a"' + " " * 2_000_000])
