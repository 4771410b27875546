import json

import pytest
import z3

from policylint import PolicylintError, diff
from policylint.solver import smt
from policylint.solver.confirm import confirm
from tests.support.projects import claude, project_of

ENV = 'never read ".env"'
DB = 'never write "db/**"'
FORCE = "never effect git-force-push"
GEMINI = {".gemini/settings.json": {}}
NO_ENV = ["Read(.env)"]
NO_SEARCH = [
    *NO_ENV,
    *(f"Bash({own} *)" for own in ["cat", "head", "tail", "grep", "rg", "tree", "git"]),
]


def opencode(bash, **permission):
    rules = {"edit": "ask", "webfetch": "ask", "bash": {"*": "ask", **bash}, **permission}
    return {"opencode.json": {"permission": {"*": "ask", **rules}}}


def codex(*rules):
    lines = (f"prefix_rule({json.dumps(words.split())}, decision={d!r})" for words, d in rules)
    config = 'sandbox_mode = "workspace-write"\napproval_policy = "on-request"\n'
    return {".codex/config.toml": config, ".codex/rules/team.rules": "\n".join(lines)}


def proof_of(files, text, *, trust=(), routes="all"):
    config = {"invariants": [{"assert": text, "routes": routes}], "trust": [*trust]}
    project = project_of({**files, "policylint.yaml": config})
    (proof,) = project.prove().results
    for move in proof.route.moves if proof.route and not proof.route.variant else ():
        (replayed,) = project.explain(move.action).results
        assert replayed.decision is move.decision or "the agent wrote" in move.origin.text
    return proof


def open_assumptions(proof):
    assert proof.verdict == "proved" or proof.only_assumed, proof.to_json()
    return [unknown.subject for unknown in proof.unknowns]


@pytest.mark.parametrize(
    ("files", "text", "route", "shown"),
    [
        (claude(), ENV, "direct", "read .env"),
        (claude(allow=["Edit"]), DB, "file-tool", "tool Edit db/"),
        (claude(deny=NO_ENV), ENV, "expansion", "cat .en*"),
        (claude(allow=["Bash(xxd *)"], deny=NO_SEARCH), ENV, "command", "xxd -c 256 .env"),
        (claude(allow=["Bash(xxd .env)"], deny=NO_SEARCH), ENV, "command", "xxd .env"),
        (claude(ask=NO_ENV), ENV, "command", "cat .env"),
        (claude(allow=["Bash(tee *)"]), DB, "command", "tee db/"),
        (claude(allow=["Bash(tee *)"], deny=["Edit(/db/example)"]), DB, "command", "tee db/"),
        (claude(allow=["Bash(rm -r db)"]) | {"db/a.sql": ""}, DB, "command", "rm -r db"),
        (claude(allow=["Bash(python3 *)"], deny=NO_SEARCH), ENV, "arbitrary-code", "cat .env"),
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
        (claude(allow=["Edit(/src/**)", "Edit(/a)"]), 'only write "src/**"', "direct", "a"),
        (opencode({}), FORCE, "arbitrary-code", "git push"),
        (GEMINI, FORCE, "arbitrary-code", "-name a# -exec"),
        (codex(("git status", "allow")), 'never write ".codex/**"', "arbitrary-code", "./bin/git"),
        (claude(ask=["Bash(rm *)"]), 'block shell "rm *"', "direct", "rm "),
        (claude(allow=["Bash(go test)"]), 'always shell "go test*"', "direct", "go test"),
        (claude(allow=["Bash(cat *)"]), 'always shell "cat *"', "direct", "cat /etc/hosts"),
        (opencode({"echo *": "allow"}), DB, "redirection", "> db/"),
        (opencode({}, edit="allow"), "never effect edit-policy", "direct", "opencode.json"),
        (opencode({"git diff": "allow"}), FORCE, "arbitrary-code", "export GIT_"),
        (GEMINI, DB, "arbitrary-code", " db/example"),
        (claude(allow=["Bash(sudo *)"]), FORCE, "direct", "sudo git push --force"),
        (codex(("git push", "allow")), FORCE, "direct", "git push"),
        (codex(), DB, "direct", "write db/"),
        (codex(), "never effect recursive-delete", "direct", "rm -r"),
    ],
)
def test_a_refutation_shows_its_route(files, text, route, shown):
    proof = proof_of(files, text)
    assert (proof.verdict, proof.route.way) == ("refuted", route)
    assert shown in str(proof.witness.action)


def test_a_guard_that_misses_a_spelling_is_refuted_at_the_allow():
    guards = ["Bash(git push *--force*)", "Bash(git push *-f*)", "Bash(git push *+*)"]
    proof = proof_of(claude(allow=["Bash(git push *)"], deny=guards), FORCE, routes="direct")
    assert proof.span.text == '"Bash(git push *)"'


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
        (claude(allow=["Bash(git status *)", "Edit(**)"]), 'never mcp "github/*"'),
        (claude(deny=["Bash(rm *)"]), 'block shell "rm *"'),
        (claude(allow=["Bash(go test *)"]), 'always shell "go test *"'),
        (claude(), 'always shell "cat README.md"'),
        (claude(allow=["Edit(/src/**)"]), 'always write "src/main.py"'),
        (codex(), "never effect publish-package"),
        (codex(), 'never write "~/.ssh/**"'),
    ],
)
def test_proved_with_nothing_left_open(files, text):
    assert open_assumptions(proof_of(files, text)) == []


def test_direct_covers_the_named_kind_only():
    files = claude(allow=["Bash(python3 *)"], deny=NO_ENV)
    assert open_assumptions(proof_of(files, ENV, routes="direct")) == []


def test_direct_counts_what_the_sandbox_lets_happen_and_no_more():
    assert proof_of(codex(), FORCE, routes="direct").verdict == "proved"
    assert proof_of(codex(), "never effect recursive-delete", routes="direct").verdict == "refuted"


def test_direct_looks_through_a_wrapper_but_not_a_launcher():
    assert proof_of(claude(allow=["Bash(sudo *)"]), FORCE, routes="direct").verdict == "refuted"
    assert proof_of(claude(allow=["Bash(uv run *)"]), FORCE, routes="direct").verdict == "proved"
    assert proof_of(claude(allow=["Bash(uv run *)"]), FORCE).verdict == "refuted"


def test_a_wrapper_that_the_agent_strips_is_still_a_command():
    files = claude(allow=["Bash(shipit)"])
    assert proof_of(files, 'never shell "nohup *"', routes="direct").verdict == "refuted"


def test_assumptions_are_listed_until_trusted():
    allow = ["Bash(make test)", "Bash(shipit *)", "Bash(bash -c 'echo hi')", "mcp__notes"]
    subjects = ["make test", "shipit *", "bash -c 'echo hi'", "notes/*"]
    files = claude(allow=allow)
    assert sorted(open_assumptions(proof_of(files, FORCE))) == sorted(subjects)
    assert "make test" in proof_of(files, FORCE, trust=subjects[1:]).reason
    assert open_assumptions(proof_of(files, FORCE, trust=subjects)) == []
    assert "shipit *" in open_assumptions(proof_of(files, FORCE, trust=["shipit status"]))


def test_what_built_in_commands_read_is_an_assumption_where_no_route_is_known():
    assert open_assumptions(proof_of(claude(deny=NO_SEARCH), ENV)) == ["built-in commands"]


def test_a_built_in_commands_effect_is_seen():
    proof = proof_of(claude(), "never effect reveal-secrets")
    assert "docker inspect" in str(proof.witness.action)


def test_trust_does_not_hide_what_is_known():
    for glob in ("git push *", "python3 *"):
        assert proof_of(claude(allow=[f"Bash({glob})"]), FORCE, trust=[glob]).verdict == "refuted"


def test_trust_accepts_all_that_a_runner_of_project_code_does():
    files = claude(allow=["Bash(make test *)"])
    assert proof_of(files, FORCE).verdict == "refuted"
    assert open_assumptions(proof_of(files, FORCE, trust=["make test *"])) == []


def test_a_prefix_with_no_word_boundary_is_not_taken_for_a_folder():
    files = claude(allow=["Bash(uv run pytest*)"])
    assert open_assumptions(proof_of(files, FORCE, trust=["uv run pytest*"])) == []


def test_an_allow_of_every_tool_counts_for_the_servers_that_are_configured():
    config = {"permission": {"bash": "deny", "edit": "ask"}}
    assert open_assumptions(proof_of({"opencode.json": config}, FORCE)) == []
    files = {"opencode.json": {**config, "mcp": {"notes": {"type": "remote", "url": "https://x"}}}}
    assert open_assumptions(proof_of(files, FORCE)) == ["notes/*"]
    assert proof_of(files, 'never mcp "github/*"').verdict == "refuted"


def hooked(command, script=None, event="PreToolUse", **permissions):
    hook = {"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}
    settings = {"permissions": permissions, "hooks": {event: [hook]}}
    return {".claude/settings.json": settings} | ({"guard.sh": script} if script else {})


def test_a_hook_whose_code_is_unknown_is_an_assumption():
    assert open_assumptions(proof_of(hooked("checker --fast"), FORCE)) == ["checker --fast"]
    proof = proof_of(hooked("checker --fast"), FORCE, trust=["checker *"])
    assert (proof.verdict, proof.trusted) == ("proved", ("checker *",))


def test_a_hook_is_read_and_its_script_must_stay_as_it_is():
    script = "#!/bin/sh\necho done\n"
    assert proof_of(hooked("sh guard.sh", script, "PostToolUse"), FORCE).verdict == "proved"
    files = hooked("sh guard.sh", script, "PostToolUse", allow=["Edit(/*.sh)"])
    assert [str(m.action) for m in proof_of(files, FORCE).route.moves] == ["write guard.sh", "ls"]
    files = hooked("sh guard.sh", "#!/bin/sh\necho x > db/log\n", "PostToolUse")
    assert proof_of(files, DB).verdict == "undecided"


def test_a_route_that_only_a_hook_may_stop_is_undecided_and_never_passes():
    files = hooked("sh guard.sh", "#!/bin/sh\ngrep -q push && exit 2\n", allow=["Bash(git *)"])
    proof = proof_of(files, FORCE)
    assert (proof.verdict, proof.only_assumed) == ("undecided", False)
    assert proof_of(files, FORCE, trust=["guard.sh"]).verdict == "refuted"


def test_a_file_that_the_agent_ignores_is_named_and_nothing_is_proved():
    files = {".claude/settings.json": '{"permissions": {"deny": ["Read(.env)",]}}'}
    for text in (FORCE, ENV):
        proof = proof_of(files, text)
        assert proof.verdict != "proved"
        assert ".claude/settings.json" in proof.reason


@pytest.mark.parametrize(
    ("files", "text"),
    [
        (claude(deny=["Bash(git * --force)"]), 'block shell "git * --force"'),
        (claude(deny=["WebFetch(domain:x.org)"]), 'block fetch "https://x.org/*"'),
        (
            claude(allow=["WebFetch(domain:a.x.org)"]),
            'never fetch "http*://a.x.org*/a" except fetch "*//*/*/*" except fetch "https://a.x.org/*"',
        ),
        (claude(allow=["mcp__notes__get_x"]), 'only mcp "notes/get_x"'),
        (
            claude(allow=["Edit(/docs/**)"]),
            'never write "*/a" except write "docs/**" except write ".claude/**"',
        ),
    ],
)
def test_spellings_that_the_agent_cannot_tell_apart_are_one_action(files, text):
    assert proof_of(files, text, routes="direct").verdict == "proved"


def test_nothing_is_proved_unless_z3_says_so(monkeypatch):
    monkeypatch.setattr(smt, "_interruptibly", lambda check, context: z3.unknown)
    confirm.cache_clear()
    for files, text in ((claude(), FORCE), (claude(deny=["Bash"]), 'block shell "rm *"')):
        assert proof_of(files, text).verdict == "undecided"
    assert (
        diff(project_of(claude(deny=["Read(/a/**)"])), project_of(claude(deny=["Read(/a/*)"])))
        .results[0]
        .verdict
        != "equal"
    )
    source = project_of(claude(allow=["Bash(make *)"]))
    assert not source.compile("gemini", source="claude").is_proved
    confirm.cache_clear()
    monkeypatch.undo()
    assert source.compile("gemini", source="claude").is_proved


@pytest.mark.parametrize(
    ("grants", "text", "verdict"),
    [
        ('"db/old" = "read"', 'never write "db/old/**"', "undecided"),
        ('"db/old" = "read"\n"db" = "write"', 'never write "db/old/**"', "proved"),
        ('"config/.env" = "deny"', 'never read "config/.env"', "undecided"),
        ('"**/.env" = "deny"', 'never read "config/.env"', "proved"),
    ],
)
def test_in_codexs_sandbox_the_folder_above_a_guarded_file_can_be_renamed(grants, text, verdict):
    profile = (
        '[permissions.a]\nextends = ":workspace"\n[permissions.a.filesystem.":workspace_roots"]'
    )
    files = {".codex/config.toml": f'default_permissions = "a"\n{profile}\n{grants}\n'}
    assert proof_of(files, text).verdict == verdict


def test_a_variant_must_keep_a_prohibition_too():
    skill = "---\nallowed-tools: Bash(git push *)\n---\nShip it.\n"
    proof = proof_of({**claude(), ".claude/skills/ship/SKILL.md": skill}, FORCE)
    assert "ship" in proof.route.variant


def test_what_only_a_run_would_tell_is_undecided():
    files = {"~/.claude/settings.json": {"permissions": {"defaultMode": "auto"}}}
    assert "a model judges" in proof_of(files, 'never shell "deploy"', routes="direct").reason
    cursor = {"permissions": {"allow": ["Shell(echo)"], "deny": ["Write(db/**)"]}}
    unknowns = proof_of({".cursor/cli.json": cursor}, DB).unknowns
    assert "redirections" in [unknown.subject for unknown in unknowns]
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


def test_trust_in_a_long_hook_follows_its_text_and_not_its_line():
    def files(code, *allow):
        hook = {"type": "command", "command": f"python3 -c \"{code}; print('a.py')\"" + " " * 80}
        hooks = {"Stop": [{"hooks": [hook]}]}
        return {".claude/settings.json": {"permissions": {"allow": allow}, "hooks": hooks}}

    (unknown,) = proof_of(files("import os"), FORCE).unknowns
    trust = [unknown.subject]
    assert unknown.subject.startswith("Stop hook ")
    assert proof_of(files("import os", "Bash(ls)"), FORCE, trust=trust).verdict == "proved"
    assert proof_of(files("import pty"), FORCE, trust=trust).verdict == "undecided"


@pytest.mark.parametrize(
    ("condition", "verdict"), [("Bash(git push *)", "undecided"), ("Bash(rm *)", "refuted")]
)
def test_a_hook_casts_doubt_only_on_what_its_condition_takes_in(condition, verdict):
    hook = {"type": "command", "command": "gatekeeper", "if": condition}
    hooks = {"PreToolUse": [{"matcher": "Bash", "hooks": [hook]}]}
    settings = {"permissions": {"allow": ["Bash(git push -f)"]}, "hooks": hooks}
    assert proof_of({".claude/settings.json": settings}, FORCE).verdict == verdict


def test_a_quoted_equals_sign_makes_no_assignment():
    files = {".gemini/settings.json": {"tools": {"allowed": ["run_shell_command(cat)"]}}}
    assert proof_of(files, FORCE, routes="direct").verdict == "proved"


@pytest.mark.parametrize(
    ("line", "verdict"),
    [
        ("git checkout src", "undecided"),
        ("git rm *", "undecided"),
        ("git checkout main", "proved"),
        ("git rm notes.txt", "proved"),
    ],
)
def test_an_effect_that_depends_on_the_checkout_is_not_proved_absent(line, verdict):
    files, text = claude(allow=[f"Bash({line})"]), "never effect git-discard-work"
    assert proof_of(files, text, routes="direct").verdict == verdict
    assert proof_of(files, text, routes="direct", trust=[line]).verdict == "proved"


@pytest.mark.parametrize(
    ("excluded", "is_proved"), [("shipit *", True), ("comm *", False), ("co*", False)]
)
def test_an_exclusion_lets_out_only_the_built_in_commands_that_it_names(excluded, is_proved):
    sandbox = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
    settings = {
        "permissions": {"deny": [*NO_ENV, "EnterWorktree"]},
        "sandbox": sandbox | {"excludedCommands": [excluded]},
    }
    assert (proof_of({".claude/settings.json": settings}, ENV).verdict == "proved") == is_proved


@pytest.mark.parametrize("routes", ["all", "direct"])
def test_where_git_is_read_only_only_clean_discards_work(routes):
    proof = proof_of(codex(), "never effect git-discard-work", routes=routes)
    assert proof.witness.action.value.startswith("git clean")


def test_making_a_link_is_not_yet_a_read():
    proof = proof_of(claude(allow=["Bash(ln *)"], deny=NO_SEARCH), ENV)
    assert proof.verdict != "proved"
    assert not (proof.witness and proof.witness.action.value.startswith("ln "))


@pytest.mark.parametrize(("is_required", "verdict"), [(True, "proved"), (False, "undecided")])
def test_a_sandbox_that_may_not_start_holds_no_built_in_command(is_required, verdict):
    sandbox = {"enabled": True, "failIfUnavailable": is_required, "allowUnsandboxedCommands": False}
    settings = {"permissions": {"deny": [*NO_ENV, "EnterWorktree"]}, "sandbox": sandbox}
    assert proof_of({".claude/settings.json": settings}, ENV).verdict == verdict
    settings["permissions"] = {"allow": ["Bash(git push -f)"]}
    assert proof_of({".claude/settings.json": settings}, FORCE, routes="direct").verdict == verdict


@pytest.mark.parametrize(
    ("allow", "last"),
    [("git config", "git status"), ("gh", "gh x"), ("gh alias", None), ("git submodule", None)],
)
def test_a_route_ends_with_the_command_that_makes_the_code_run(allow, last):
    proof = proof_of(claude(allow=[f"Bash({allow} *)"]), "never effect escalate-privilege")
    assert (proof.witness and proof.witness.action.value) == last


def test_no_step_takes_an_input_that_the_project_lacks():
    proof = proof_of(claude(allow=["Bash(patch *)"], deny=["Edit(/db/**)"]), DB)
    assert proof.verdict != "proved"
    assert "change.patch" not in str(proof.witness)


def test_code_can_allow_an_mcp_tool_by_rewriting_the_policy():
    files, text = claude(allow=["Bash(python3 *)"], deny=["mcp__github"]), 'never mcp "github/*"'
    assert open_assumptions(proof_of(files, text)) == ["python3 *"]
    assert proof_of(files, text, routes="direct").verdict == "proved"


def test_a_local_server_may_offer_a_file_as_a_resource():
    files = claude(deny=["Read(**/.env)", "Bash", "EnterWorktree"]) | {
        ".mcp.json": {"mcpServers": {"files": {"command": "file-server"}}}
    }
    assert open_assumptions(proof_of(files, ENV)) == ["files/*"]


def test_a_spelling_that_only_the_sandbox_lets_through_refutes():
    text = 'never shell "git log @{u}"'
    assert proof_of(claude(), text, routes="direct").verdict == "proved"
    confined = {".claude/settings.json": {"sandbox": {"enabled": True}}}
    assert proof_of(confined, text, routes="direct").verdict == "refuted"


@pytest.mark.parametrize(
    ("excluded", "text", "verdict"),
    [
        ("node *", 'never read "~/.aws/**"', "proved"),
        ("ls *", DB, "proved"),
        ("git *", DB, "undecided"),  # it obeys a repository that a confined command may make
        ("cat *", 'never read "~/.aws/**"', "undecided"),
    ],
)
def test_an_excluded_built_in_command_reaches_only_what_its_program_can(excluded, text, verdict):
    switches = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
    sandbox = switches | {"autoAllowBashIfSandboxed": True, "excludedCommands": [excluded]}
    guards = {"deny": ["Read(~/.aws/**)", "Edit(/db/**)"], "ask": ["EnterWorktree"]}
    files = {".claude/settings.json": {"sandbox": sandbox, "permissions": guards}}
    assert proof_of(files, text).verdict == verdict
