"""Agents that CI jobs start."""

import json
import shlex
from pathlib import Path

import pytest

import policylint
from policylint import editor
from policylint.model.action import Action, Kind
from tests.support.projects import action_of, claude, project_of, shell

WORKFLOW = ".github/workflows/agent.yml"
ACTION = "anthropics/claude-code-action@v1"


def recorded(name):
    return [*map(json.loads, (Path(__file__).parent / name).read_text("utf-8").splitlines())]


def workflow(*steps, on="push", **job):
    return {WORKFLOW: {"on": on, "jobs": {"bot": {**job, "steps": steps}}}}


def uses(action, **inputs):
    return {"uses": action, "with": inputs}


def block(arguments):
    """As people write it, where JSON would put it all on one line."""
    head = f"jobs:\n bot:\n  steps:\n  - uses: {ACTION}\n    with:\n     prompt: x\n"
    lines = "".join(f"      {line}\n" for line in arguments.split("\n"))
    return {WORKFLOW: f"{head}     claude_args: |\n{lines}"}


def launched(files):
    (policy,) = (own for own in project_of(files).policies if own.started)
    return policy


def decided(files, line):
    return launched(files).decide(shell(line)).decision


def reported(files):
    findings = project_of(files).check(fixes=False).findings
    return [own for own in findings if own.severity != "info"]


@pytest.mark.parametrize("case", recorded("codex/exec.jsonl"), ids=lambda case: str(case["flags"]))
def test_codex_exec_as_recorded(case):
    files = case["files"] | workflow({"run": shlex.join(["codex", "exec", *case["flags"], "go"])})
    if not case["seen"]:
        assert any("refuses to start" in own.message for own in reported(files))
        return
    policy = launched(files)

    def allows(kind, value):
        return policy.decide(Action(kind, value)).decision == "allow"

    sandbox = "workspace-write" if allows(Kind.WRITE, "notes") else "read-only"
    assert case["seen"] == {
        "sandbox": sandbox if policy.sandbox else "danger-full-access",
        "network": allows(Kind.FETCH, "https://example.com/"),
        "dn": allows(Kind.SHELL, "dn"),
        "mk": not policy.decide(shell("mk")).sandboxed,
    }


@pytest.mark.parametrize("case", recorded("gemini/yolo.jsonl"))
def test_gemini_in_yolo_mode_as_recorded(case):
    """The engine was asked in an interactive session; in CI each prompt is a refusal."""
    policy = launched(case["files"] | workflow({"run": "gemini --yolo -p x"}))
    ours = [policy.decide(action_of(action)).decision for action, _ in case["decided"]]
    assert ours == [decision.replace("ask", "deny") for _, decision in case["decided"]]


@pytest.mark.parametrize(
    "script",
    [
        'claude -p x --allowedTools "Bash(make test)"',
        "cat | timeout 5 npx @anthropic-ai/claude-code@2 -p \\\n --allowedTools 'Bash(make test)'",
        'T="Read,Bash(make test)"\nOUT=$(claude --print --allowedTools "$T" 2>&1)',
        'if true; then A=1 claude -p "$P" --allowed-tools=Bash\\(make\\ test\\); fi',
        'claude -p x --allowedTools "${{ env.TOOLS }}"',
        'claude -p x --allowedTools "$TOOLS" --model ${{ inputs.model }}',
        "gemini -p x --allowed-tools 'run_shell_command(make test)'",
        """OPENCODE_PERMISSION='{"bash": {"*": "ask", "make test": "allow"}}' opencode run x""",
    ],
)
def test_a_script_is_split_as_the_shell_splits_it(script):
    files = workflow({"run": script}, env={"TOOLS": "Bash(make test)"})
    assert (decided(files, "make test"), decided(files, "make all")) == ("allow", "deny")
    assert [own.name for own in launched(files).unmodelled if own.span.text] == []


@pytest.mark.parametrize(
    "script",
    [
        "claude --version",
        "claude mcp add x -- y",
        "echo claude -p x",
        "gemini extensions install x",
        "codex login",
        "agent -p x",
        "npm install -g opencode-ai",
    ],
)
def test_other_commands_start_no_agent(script):
    assert project_of(workflow({"run": script})).policies == []


@pytest.mark.parametrize(
    ("step", "name"),
    [
        ({"run": "claude -p x $FLAGS"}, "FLAGS"),
        ({"run": 'claude -p x "${FLAGS[@]}"'}, "FLAGS"),
        ({"run": 'T=Read\nT=Bash\nclaude -p x --allowedTools "$T"'}, "T"),
        ({"run": "claude -p x --settings /tmp/made.json"}, "/tmp/made.json"),
        ({"run": "claude -p x", "working-directory": "api"}, "working-directory"),
        (uses(ACTION, prompt="x", claude_args="${{ inputs.flags }}"), "inputs.flags"),
        (uses("team/claude-code-action@v1", prompt="x"), "team/claude-code-action"),
        (uses(ACTION, prompt="x", plugins="review@team"), "plugins"),
        (uses("openai/codex-action@v1", sandbox="${{ inputs.mode }}"), "inputs.mode"),
    ],
)
def test_what_only_the_run_tells_is_named(step, name):
    assert [own.name for own in launched(workflow(step)).unmodelled] == [name]


@pytest.mark.parametrize(
    ("arguments", "place", "cause"),
    [
        ("--allowedTools Read,Bash(git diff:*)", "Bash(git", "cut at the blank"),
        ("--max-turns 3 # few\n--disallowedTools Bash", "--disallowedTools", "comment"),
        ('--allowedTools "Bash(ls)\nBash(id)"', "Bash(ls)\n      Bash(id)", "line break"),
        ('--allowedTools "Read,\\\nBash(id)"', "\\", "backslash"),
        ('--disallowedTools "WebFetch,Reed(.env)"', "Reed(.env)", "no tool"),
        ("""--settings '{"permissions": {"ask": ["WebFetch"]}}'""", '"WebFetch"', "refusals"),
        ("--permission-mode acceptEdit", "acceptEdit", "no mode"),
        ("--settings '{\"permissions\": }'", "}", "not JSON"),
        ("--dangerously-skip-permissions", "--dangerously-skip-permissions", "any command"),
    ],
)
def test_a_slip_in_the_actions_arguments_is_reported_at_its_place(arguments, place, cause):
    (finding,) = reported(block(arguments))
    assert (finding.span.text, cause in finding.message) == (place, True)


def test_lines_of_comment_and_lists_over_several_lines_are_read():
    files = block('# why\n--allowedTools "Bash(make test),\n  Bash(id)" \\\n"Bash(tox)"')
    assert [decided(files, line) for line in ("make test", "id", "tox")] == ["allow"] * 3
    assert reported(files) == []


def test_the_lists_of_the_early_action_are_not_read_by_version_1():
    early = workflow(uses("anthropics/claude-code-action@beta", allowed_tools="Bash(tox)\nRead"))
    late = workflow(uses(ACTION, allowed_tools="Bash(tox)"))
    assert (decided(early, "tox"), decided(late, "tox")) == ("allow", "deny")
    assert [own.span.text for own in reported(late)] == ['"allowed_tools"']


def test_an_action_that_answers_mentions_may_commit():
    answering, told = workflow(uses(ACTION)), workflow(uses(ACTION, prompt="x"))
    assert [decided(own, "git commit -m x") for own in (answering, told)] == ["allow", "deny"]


def test_the_gemini_actions_settings_replace_the_projects():
    project = {".gemini/settings.json": {"tools": {"exclude": ["run_shell_command"]}}}
    action = "google-github-actions/run-gemini-cli@v0"
    assert decided(project | workflow(uses(action)), "tox") == "deny"
    assert decided(project | workflow(uses(action, settings="{}")), "tox") == "allow"


@pytest.mark.parametrize(
    ("script", "decision"),
    [
        ("opencode run x", "deny"),
        ("opencode run --auto x", "allow"),
        ("cursor-agent -p -f x", "allow"),
    ],
)
def test_a_prompt_is_a_refusal_unless_a_flag_approves_it(script, decision):
    files = workflow({"run": script}) | {"opencode.json": {"permission": {"bash": "ask"}}}
    assert decided(files, "tox") == decision


def test_a_gitlab_job():
    pipeline = """
.agent: {variables: {TOOLS: "Bash(tox)"}}
review:
  extends: .agent
  before_script: !reference [.setup, script]
  script:
    - >
      claude -p "${TASK:-review}"
      --allowedTools "$TOOLS"
"""
    policy = launched({".gitlab-ci.yml": pipeline})
    assert policy.variant == "the job review in .gitlab-ci.yml"
    assert [(own.span.text, own.span.location.line) for own in policy.written] == [("Bash(tox)", 2)]


OPEN = {"run": "claude -p x --allowedTools Bash"}


@pytest.mark.parametrize(
    ("files", "is_open"),
    [
        (workflow(OPEN, on="issue_comment"), True),
        (workflow(OPEN, on={"issues": {"types": ["opened"]}}), True),
        (workflow(OPEN, on={"issues": {"types": ["labeled"]}}), False),
        (workflow(OPEN, on=["push", "pull_request"]), False),
        (workflow(OPEN | {"if": "github.actor == 'me'"}, on="issues"), False),
        (workflow(uses(ACTION, claude_args="--allowedTools Bash"), on="issues"), False),
        (
            workflow(
                uses(ACTION, claude_args="--allowedTools Bash", allowed_non_write_users="*"),
                on="issues",
            ),
            True,
        ),
    ],
)
def test_a_job_that_anyone_can_start_is_said_to_be(files, is_open):
    (finding,) = reported(files)
    assert finding.severity == ("error" if is_open else "warning")
    assert any("anyone" in note for note in finding.notes) == is_open


def test_prove_diff_and_explain_cover_a_job():
    settings = claude(allow=["Bash(tox)"])
    old = project_of(settings | workflow({"run": "claude -p x"}))
    new = project_of(settings | workflow({"run": "claude -p x --allowedTools 'Bash(nox)'"}))
    assert new.prove(['never shell "nox"']).to_json()["results"][0]["verdict"] == "refuted"
    (result,) = policylint.diff(old, new).to_json()["results"]
    assert (result["verdict"], result["changes"][0]["location"]["path"]) == ("wider", WORKFLOW)
    notes = [new.explain(shell(line)).results[0].notes[0] for line in ("nox", "tox")]
    assert [note.partition(":")[0] for note in notes] == [
        "allow for the job bot in agent.yml",
        "deny for the job bot in agent.yml",
    ]


def test_an_agent_that_only_a_job_starts_is_judged_by_that_job():
    project = project_of(
        workflow({"run": "opencode run x", "env": {"OPENCODE_PERMISSION": '"deny"'}})
    )
    assert project.explain(shell("tox")).results[0].decision == "deny"
    assert project.prove(['block shell "tox"']).to_json()["results"][0]["verdict"] == "proved"


def test_a_secret_that_the_job_fills_in_is_not_a_stored_one():
    settings = '{"env": {"API_KEY": "${{ secrets.ANTHROPIC_API_KEY }}"}}'
    assert reported(workflow(uses(ACTION, settings=settings))) == []


def test_a_list_that_gemini_ignores_is_the_one_finding():
    settings = '{"coreTools": ["run_shell_command(echo)"]}'
    (finding,) = reported(
        workflow(uses("google-github-actions/run-gemini-cli@v0", settings=settings))
    )
    assert "coreTools" in finding.span.text


def test_the_editor_explains_a_rule_in_a_workflow():
    files = block('--allowedTools "Read,Bash(tar *)"')
    project = project_of(files)
    start = files[WORKFLOW].index("Bash(tar")
    hover = editor.hover_rule(project, project.workspace.read(WORKFLOW).span(start, start))
    assert hover.span.text == "Bash(tar *)"
    assert "the job bot" in hover.markdown


def test_help_for_a_gemini_job_is_in_the_terms_of_its_settings():
    settings = json.dumps({"tools": {"core": ["run_shell_command(git)"]}})
    files = workflow(uses("google-github-actions/run-gemini-cli@v0", settings=settings))
    (finding,) = reported(files)
    assert "run_shell_command(git status)" in finding.help
