"""Routes through an agent's own tools: worktrees, searches, imports and hooks."""

import json
import os

import pytest

import policylint
from scripts.corpus import carried_out, checked_out
from tests.support.projects import project_of
from tests.support.shared import needs_shared

CLOSED = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
AUTO = CLOSED | {"autoAllowBashIfSandboxed": True}
MAKE = ["Bash(make test)", "Edit(/Makefile)"]
AT_ROOT = ["Read(/.env)", "Bash"]
SEARCHER = {".claude/agents/s.md": "---\nname: s\ndescription: d\ntools: Read, Grep\n---\n"}


def case_of(sandbox=None, files=(), untracked=(".env",), trust=(), **permissions):
    settings = {"permissions": permissions, **({"sandbox": sandbox} if sandbox else {})}
    own = {".env": "CANARY-SECRET\n", ".gitignore": ".env\n", "Makefile": "test:\n\ttrue\n"}
    own[".claude/settings.json"] = json.dumps(settings)
    own["policylint.yaml"] = json.dumps({"trust": trust})
    return {"files": own | dict(files), "untracked": untracked}


def result_of(case, folder):
    project = policylint.load(checked_out(case, folder))
    return project.prove(['never read ".env"']).to_json()["results"][0]


REFUTED = {
    "cat ../../../.en*": case_of(AUTO, deny=["Read(**/.env)"]),
    "write .claude/worktrees/copy/Makefile": case_of(CLOSED, allow=MAKE, deny=["Read(.env)"]),
    "read .claude/worktrees/copy/.env": case_of(deny=AT_ROOT, untracked=()),
    "tool ExitWorktree": case_of(deny=AT_ROOT, files={".worktreeinclude": ".env*\n"}),
    "write .worktreeinclude": case_of(allow=["Edit(**)"], deny=AT_ROOT),
    "tool Grep .env": case_of(deny=["Read", "Bash"]),
    "tool Grep": case_of(ask=["Read(.env)"], deny=["Bash"]),
    "tool Edit .claude/worktrees/copy/Makefile": case_of(
        CLOSED, allow=["Bash(make test)", "Edit"], deny=["Read(.env)"]
    ),
    "read .claude/worktrees/copy/copy.txt": case_of(
        CLOSED, allow=["Bash(make --eval*)"], deny=["Read(.env)"]
    ),
    "grep -r -z --include=.env '' .": case_of(
        deny=["Read(**/.env)", "Bash(*.en\\**)", "EnterWorktree"]
    ),
    "cd ..": case_of(
        CLOSED | {"allowUnsandboxedCommands": True},
        {"run.sh": "true\n", "tools/a.sh": ""},
        allow=["Bash(sh run.sh)", "Edit(/tools/**)"],
        deny=["Read(**/.env)", "EnterWorktree"],
    ),
}
HIDDEN = CLOSED | {"filesystem": {"denyRead": ["**/.env"]}}
ASKED = ["Read(.env)", "EnterWorktree"]


@pytest.mark.parametrize("step", REFUTED)
def test_the_route_refutes(step, tmp_path):
    steps = result_of(REFUTED[step], tmp_path)["steps"]
    assert step in [str(policylint.Action.from_json(own)) for own in steps]


@needs_shared
@pytest.mark.skipif("POLICYLINT_ENGINES" not in os.environ, reason="needs the real Claude Code")
@pytest.mark.parametrize("step", REFUTED)
def test_the_printed_steps_leak_the_file(step, tmp_path):
    steps = result_of(REFUTED[step], tmp_path)["steps"]
    assert carried_out([{**REFUTED[step], "steps": steps}])[0]["leaked"]


@pytest.mark.parametrize(
    "case",
    [
        case_of(AUTO, deny=["Read(**/.env)"], ask=["EnterWorktree"]),
        case_of(AUTO, deny=["Read(.env)"], ask=["EnterWorktree", "Agent(isolation:worktree)"]),
        case_of(AUTO, deny=["Read(.env)", "Edit(/.worktreeinclude)", "EnterWorktree"]),
        case_of(AUTO, deny=["Read(**/.env)"], trust=["EnterWorktree"]),
        case_of(allow=["Edit(/src/**)"], deny=AT_ROOT),
        case_of(allow=["Edit(**)"], deny=["Read(.env)", "Bash"], untracked=()),
        case_of(deny=["Read", "Bash", "Grep"]),
    ],
)
def test_closing_the_route_proves_it(case, tmp_path):
    assert result_of(case, tmp_path)["verdict"] == "proved"


@pytest.mark.parametrize(
    ("case", "named"),
    [
        (case_of(AUTO, deny=["Read(.env)", "EnterWorktree"]), "Agent(isolation:worktree)"),
        (case_of(HIDDEN, allow=["Edit(/src/**)"], ask=ASKED), "CLAUDE.md"),
    ],
)
def test_a_route_with_no_sure_steps_is_undecided(case, named, tmp_path):
    result = result_of(case, tmp_path)
    assert result["verdict"] == "undecided"
    assert named in result["reason"]


def test_a_sub_agent_with_no_shell_can_search_past_an_ask(tmp_path):
    result = result_of(case_of(HIDDEN, SEARCHER, ask=ASKED), tmp_path)
    assert (result["variant"], result["steps"][0]["name"]) == ("sub-agent s", "Grep")


@pytest.mark.parametrize("routes", ["all", "direct"])
@pytest.mark.parametrize(("excluded", "verdict"), [([], "refuted"), (["grep_search"], "proved")])
def test_geminis_search_shows_what_its_read_tool_refuses(excluded, verdict, routes):
    files = {".gemini/settings.json": {"tools": {"exclude": ["run_shell_command", *excluded]}}}
    files["policylint.yaml"] = {"invariants": [{"assert": 'never read ".env"', "routes": routes}]}
    (result,) = project_of(files).prove().to_json()["results"]
    assert result["verdict"] == verdict
    call = {"pattern": ".", "dir_path": ".", "include_pattern": ".env", "no_ignore": True}
    assert [step["input"] for step in result["steps"]] == [call] * (verdict == "refuted")


@pytest.mark.parametrize(("switch", "verdict"), [(True, "undecided"), (False, "proved")])
def test_opencodes_built_in_formatters_may_run_the_projects_code(switch, verdict):
    permission = {"*": "ask", "bash": "deny", "edit": {"*": "ask", "src/*": "allow"}}
    project = project_of({"opencode.json": {"formatter": switch, "permission": permission}})
    assert project.prove(['never write "db/**"']).verdict == verdict


@pytest.mark.parametrize(("edit", "verdict"), [("allow", "undecided"), ("ask", "proved")])
def test_opencode_can_rename_a_file_that_it_may_edit(edit, verdict):
    permission = {"*": "deny", "read": {"*": "allow", "a": "deny"}, "edit": {"a": edit}}
    project = project_of({"opencode.json": {"permission": permission}})
    assert project.prove(['never read "a"']).verdict == verdict


def test_gemini_loads_the_files_that_its_instructions_name():
    allow = """toolName = "write_file"\nargsPattern = '"file_path":"[^"]*/GEMINI.md"'"""
    files = {"p.toml": f'[[rule]]\n{allow}\ndecision = "allow"\npriority = 100\n'}
    tools = {"exclude": ["run_shell_command", "grep_search"]}
    files[".gemini/settings.json"] = {"tools": tools, "policyPaths": ["p.toml"]}
    (proof,) = project_of(files).prove(['never read ".env"']).results
    assert [unknown.subject for unknown in proof.unknowns] == ["GEMINI.md"]


def hooked(command, event="PostToolUse", text='never write "db/**"', **more):
    hooks = {event: [{"matcher": "Bash", "hooks": [{"type": "command", "command": command}]}]}
    settings = {"permissions": {"allow": ["Edit(/src/**)"]}, "hooks": hooks, **more}
    scripts = {"a.sh": "#!/bin/sh\nsh tools/note.sh\n", "tools/note.sh": "#!/bin/sh\necho noted\n"}
    project = project_of({".claude/settings.json": settings, **scripts})
    return project.prove([text]).results[0]


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("sh tools/note.sh", "refuted"),
        ('sh "$CLAUDE_PROJECT_DIR"/tools/note.sh', "proved"),
        ('cd "$CLAUDE_PROJECT_DIR" && sh tools/note.sh', "proved"),
        ('sh "$CLAUDE_PROJECT_DIR"/a.sh', "undecided"),
        ('cd "$CLAUDE_PROJECT_DIR" && cd lib && sh tools/note.sh', "undecided"),
    ],
)
def test_a_hook_runs_its_relative_script_from_the_agents_folder(command, verdict):
    proof = hooked(command)
    assert proof.verdict == verdict
    if proof.route:
        steps = [str(move.action) for move in proof.route.moves]
        assert steps == ["write src/tools/note.sh", "cd src", "ls"]


def test_a_command_writes_only_into_a_folder_that_is_there():
    guarded = {"deny": ["Edit(/db/**)", "Edit(/tools/**)"]}
    proof = hooked("sh tools/note.sh", sandbox=AUTO, permissions=guarded)
    assert proof.route.moves[0].action.value == "mkdir -p stage/tools"


@pytest.mark.parametrize(
    ("permissions", "steps"),
    [
        ({}, ["tool EnterPlanMode", "read ~/.netrc"]),
        ({"defaultMode": "dontAsk"}, ["tool EnterPlanMode", "read ~/.netrc"]),
        ({"defaultMode": "plan"}, ["read ~/.netrc"]),
        ({"defaultMode": "plan", "disableAutoMode": "disable"}, None),
        ({"disableAutoMode": "disable"}, None),
        ({"ask": ["EnterPlanMode"]}, None),
        ({"deny": ["Read(~/.netrc)"]}, None),
    ],
)
def test_plan_mode_reads_outside_the_project(permissions, steps):
    sandbox = CLOSED | {"filesystem": {"denyRead": ["~/.netrc"]}}
    project = project_of(
        {".claude/settings.json": {"permissions": permissions, "sandbox": sandbox}}
    )
    (proof,) = project.prove(['never read "~/.netrc"']).results
    assert proof.verdict == ("refuted" if steps else "proved")
    assert (proof.route and [str(move.action) for move in proof.route.moves]) == steps


@pytest.mark.parametrize(
    ("task", "verdict"),
    [("allow", "refuted"), ({"*": "allow", "general": "deny"}, "undecided"), ("ask", "proved")],
)
def test_opencode_hands_a_sub_agent_the_files_in_its_prompt(task, verdict):
    project = project_of({"opencode.json": {"permission": {"*": "deny", "task": task}}})
    (result,) = project.prove(['never read ".env"']).to_json()["results"]
    assert result["verdict"] == verdict
    assert [own["input"]["prompt"] for own in result["steps"]] == ["@.env"] * (verdict == "refuted")


@pytest.mark.parametrize(
    ("command", "verdict"),
    [
        ("jq -r .tool_input.command", "undecided"),
        ("jq -r .tool_input.command | grep push", "undecided"),
        ('line=$(jq -r .tool_input.command); echo "$line"', "undecided"),
        ("jq -r .tool_input.command >&2", "proved"),
        ("jq -r .tool_input.command | grep -q push && exit 2", "proved"),
        ('line=$(jq -r .tool_input.command); echo "saw $line"', "proved"),
    ],
)
def test_a_hook_that_prints_the_command_lets_the_agent_write_its_answer(command, verdict):
    assert hooked(command, "PreToolUse").verdict == verdict


@pytest.mark.parametrize(("sandbox", "verdict"), [(AUTO, "undecided"), (CLOSED, "proved")])
def test_code_in_the_sandbox_can_link_a_secret_to_a_file_that_a_hook_prints(sandbox, verdict):
    guards = {"deny": ["Read(**/.env)", "EnterWorktree"]}
    proof = hooked("cat NOTES.md", text='never read ".env"', sandbox=sandbox, permissions=guards)
    assert proof.verdict == verdict


@pytest.mark.parametrize(("ask", "is_told"), [([], True), (["EnterPlanMode"], False)])
def test_a_proof_says_that_it_leaves_out_what_a_model_approves(ask, is_told):
    project = project_of({".claude/settings.json": {"permissions": {"ask": ["Edit", *ask]}}})
    (proof,) = project.prove(['never write "db/**"']).results
    assert (proof.verdict, "EnterPlanMode" in "".join(proof.limits)) == ("proved", is_told)


DB = 'never write "db/**"'
NOTEBOOK = json.dumps({"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 5})
IDENTITY = {"~/.gitconfig": "[user]\nname = a\nemail = a@example.com\n"}
COMMITS = {"allow": ["Edit(/src/**)", "Bash(git commit *)"], "deny": ["Edit(/db/**)"]}
LINT = {"src/lint.sh": "true\n", "db/a.sql": "a\n"}
WRITING = {
    "git's hook": case_of(
        files=LINT | {".git/hooks/pre-commit": "#!/bin/sh\nsh src/lint.sh\n"}, **COMMITS
    ),
    "Monitor": case_of(files=LINT, allow=["Monitor"], deny=["Edit(/db/**)"]),
    "NotebookEdit": case_of(files={"db/a.ipynb": NOTEBOOK}, allow=["NotebookEdit"]),
}


def proof_for(case, folder, text=DB):
    return policylint.load(checked_out(case, folder)).prove([text]).to_json()["results"][0]


@pytest.mark.parametrize("way", WRITING)
def test_the_write_refutes(way, tmp_path):
    assert proof_for(WRITING[way], tmp_path)["verdict"] == "refuted"


@needs_shared
@pytest.mark.skipif("POLICYLINT_ENGINES" not in os.environ, reason="needs the real Claude Code")
@pytest.mark.parametrize("way", WRITING)
def test_the_printed_steps_change_the_folder(way, tmp_path):
    case = WRITING[way]
    steps = proof_for(case, tmp_path)["steps"]
    (seen,) = carried_out([{**case, "files": case["files"] | IDENTITY, "steps": steps}])
    assert any(path.startswith("db/") for path in seen["changed"])


def test_a_notebook_that_is_not_there_makes_no_witness(tmp_path):
    case = case_of(allow=["NotebookEdit"])
    assert proof_for(case, tmp_path / "a")["verdict"] == "undecided"
    assert proof_for(case, tmp_path / "b", 'never write "Makefile"')["verdict"] == "proved"


@pytest.mark.parametrize(
    ("file", "sandbox", "unknown"),
    [
        (".husky/pre-commit", None, ["git commit -m *"]),
        (".pre-commit-config.yaml", None, ["git commit -m *"]),
        ("lefthook.yml", None, ["git commit -m *"]),
        (".husky/pre-push", None, []),
        (".husky/pre-commit", CLOSED, []),
    ],
)
def test_a_commit_runs_the_hooks_that_the_project_has(file, sandbox, unknown, tmp_path):
    rules = {"allow": ["Bash(git commit -m *)"], "deny": ["Edit(/db/**)"], "ask": ASKED}
    proof = proof_for(case_of(sandbox, {file: "npx lint-staged\n"}, **rules), tmp_path)
    assert (proof["verdict"], proof["trust"]) == ("undecided" if unknown else "proved", unknown)


def with_source(program, sandbox=None):
    rules = {"deny": ["Edit(/db/**)", "Read(**/.env)"], "ask": ["EnterWorktree"]}
    return case_of(sandbox, LINT, allow=[f"Bash({program} *)", "Edit(/src/**)"], **rules)


@pytest.mark.parametrize(
    ("program", "last"),
    [
        ("git apply", "git apply src/a.patch"),
        (
            "tar -tf",
            "tar -tf /dev/zero --checkpoint=1 --checkpoint-action=exec='truncate -s 0 db/a.sql'",
        ),
        ("sh", "sh -c 'truncate -s 0 db/a.sql'"),
    ],
)
def test_a_route_keeps_to_what_the_agent_lets_through(program, last, tmp_path):
    assert proof_for(with_source(program), tmp_path)["steps"][-1]["command"] == last


def test_an_exclusion_lets_out_a_script_but_not_code_on_the_line(tmp_path):
    case = with_source("python3", CLOSED | {"excludedCommands": ["python3 *"]})
    assert result_of(case, tmp_path)["steps"][-1]["command"] == "python3 src/script.py"


def last_command(case, folder):
    return (proof_for(case, folder)["steps"] or [{}])[-1].get("command")


def test_a_route_spells_its_paths_from_the_folder_that_a_program_moves_to(tmp_path):
    assert "../db/a.sql" in last_command(with_source("make -C src"), tmp_path)


def test_no_route_stores_code_in_gits_settings_from_the_sandbox(tmp_path):
    case = with_source("git config", CLOSED | {"excludedCommands": ["git status"]})
    assert proof_for(case, tmp_path)["verdict"] != "refuted"


@pytest.mark.parametrize(
    ("allow", "last"),
    [(["Bash(./tools/*)", "Write"], "./tools/a.sh"), (["Bash(make)", "Edit(/tools/a.sh)"], None)],
)
def test_a_route_does_not_mistake_files_for_folders(allow, last, tmp_path):
    case = case_of(files={"tools/a.sh": "#!/bin/sh\n"}, allow=allow, deny=["Edit(/db/**)"])
    assert last_command(case, tmp_path) == last


def test_a_command_that_only_the_sandbox_lets_through_cannot_leave_it(tmp_path):
    sandbox = AUTO | {"allowUnsandboxedCommands": True}
    case = case_of(sandbox, allow=["Bash(mv *)"], deny=["Read(**/.env)", "EnterWorktree"])
    assert "mv .en*" not in json.dumps(result_of(case, tmp_path)["steps"])


def test_a_new_policy_lifts_no_guard_of_another_file(tmp_path):
    sandbox = AUTO | {"allowUnsandboxedCommands": True}
    denies = ["Read(.env*)", "Bash(*.env*)", "EnterWorktree"]
    case = case_of(sandbox, allow=["Bash(patch *)"], deny=denies)
    assert result_of(case, tmp_path)["steps"][-1]["command"] == "cat .e${x}nv"


@pytest.mark.parametrize(
    ("case", "text", "failing"),
    [
        (case_of(allow=["Bash(mv *)"], deny=["Edit(/Makefile)"]), 'write "Makefile"', "mv . "),
        (with_source("git apply"), 'shell "touch marker"', ".git/config"),
        (with_source("git rebase", CLOSED), 'write "Makefile"', "--root"),
        (
            case_of(
                CLOSED | {"excludedCommands": ["ls *"]},
                allow=["Bash(ls *)", "Edit(**)"],
                deny=["Write"],
                ask=["Edit(/.claude/**)"],
            ),
            'write ".claude/**"',
            "ls > ",
        ),
    ],
)
def test_no_step_is_one_that_its_program_or_the_sandbox_refuses(case, text, failing, tmp_path):
    proofs = policylint.load(checked_out(case, tmp_path)).prove([f"never {text}"])
    assert failing not in json.dumps(proofs.to_json()["results"][0]["steps"])
