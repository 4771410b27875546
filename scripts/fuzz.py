"""Feeds mutated samples to each parser and its lowering. Only a `PolicylintError` may come back.

python -m scripts.fuzz [TARGET…] [--seconds 600] [--seed 0]

The targets take turns until each has had its processor time. A fault is printed once, with its
input; the same seed gives the same inputs.
"""

import argparse
import json
import os
import signal
import tempfile
import traceback
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from policylint.agents import AGENT_NAMES, agent_named
from policylint.model.action import Action, Decision, Kind
from policylint.model.errors import PolicylintError
from policylint.model.finding import Severity
from policylint.model.glob import Glob, RuleSpec
from policylint.project import Project, diff
from policylint.proofs.invariants import InvariantReader, asserted
from policylint.report.check_text import render_check, render_error, render_finding
from policylint.report.ci import digest_of, render_for_ci
from policylint.report.overview import Overview
from policylint.report.style import Style
from policylint.survey.baseline import read_baseline
from policylint.syntax.regex import js_regex
from policylint.targets import resolve_target
from tests.robustness.formats import FORMATS, Format
from tests.robustness.mutation import mutated
from tests.support.projects import workspace_of

_SECONDS_PER_INPUT = 10
_SECONDS_PER_TURN = 3
_ANALYSE_ONE_IN = 100  # the checks cost as much as about that many lowerings
_GUARD = RuleSpec(Decision.ASK, Glob(Kind.SHELL, "ssh *"))
_ACTIONS = (
    Action(Kind.SHELL, "git status -s && deploy prod > out.txt"),
    Action(Kind.READ, ".env"),
    Action(Kind.WRITE, "~/café menu/a.md"),
    Action(Kind.FETCH, "https://www.example.com:80/docs/a?b#c"),
    Action(Kind.MCP, "docs/search"),
    Action(Kind.TOOL, "Task(review)"),
)
_LINES = (
    "A=1 timeout 5 git -C 'a b' push \"$(cat .env)\" 2>&1 | xargs rm -f",
    "bash -lc 'cd a; for f in *.md; do sed -n 1p \"$f\"; done' &",
    "cat <<END >> a\n`ls`\nEND\nif [[ -f a ]]; then (find . -exec ls {} \\;); fi # done",
)
_REGEXES = (r"^git (?:push|pull)\b(?! -f)[^;&]{0,9}$", r"(?<=a)(?<n>\w+?|\u0041)\k<n>[\d-x\s]*.")
_ASSERTIONS = (
    'never read "~/.ssh/**" or (shell "git *" except shell "git log*") or effect run-code',
    'only fetch "https://*.example.com/*" and mcp "docs/*"',
)
_HOOK = '{"matcher": "Bash", "hooks": [{"type": "command", "command": "$PWD/a.sh"}]}'
_WORKFLOW = """on: {issues: {types: [opened]}}
jobs:
  a:
    steps:
      - uses: anthropics/claude-code-action@v1
        with:
          settings: '{"permissions": {"deny": ["Read(.env)"], "defaultMode": "plan"}, "allow": []}'
          claude_args: --allowedTools "Bash(gh pr view ${{ env.N }}),Edit" --add-dir /tmp # a
      - uses: google-github-actions/run-gemini-cli@v0
        with:
          settings: |
            {"tools": {"core": ["run_shell_command(ls:*)"]}, "excludeTools": ["a"]}
      - run: |
          T=read-only; codex exec -s "$T" -c 'mcp_servers.a={command="b"}' --add-dir b x
          OPENCODE_PERMISSION='{"bash": {"rm": "deny"}}' opencode run --agent plan x
          cursor-agent -p -f x | gemini --allowed-tools a,b --approval-mode auto_edit
"""
_SIDE_FILES = {
    ".geminiignore": "# keys\n/secrets/\n*.pem\n!public.pem\nlogs/**/[a-c]?\\ .txt\n",
    ".claudeignore": ".env\nbuild/\n",
    ".codex/hooks.json": f'{{"hooks": {{"PreToolUse": [{_HOOK}]}}}}',
    ".mcp.json": '{"mcpServers": {"db": {"command": "node", "args": ["a"], "env": {"A": "b"}}}}',
    ".cursor/hooks.json": '{"hooks": {"preToolUse": [{"command": "grep -q a && exit 1"}]}}',
    ".claude/agents/a.md": "---\nname: a\ndescription: b\ntools: Bash(ls)\nhooks: {}\n---\n",
    ".github/workflows/a.yml": _WORKFLOW,
    ".gitlab-ci.yml": "a:\n  variables: {T: Read}\n  script:\n    - claude -p x --tools $T\n",
    "baseline.json": '{"version": 1, "findings": [{"rule": null, "fingerprint": "0a1b"}]}',
}
_TRANSCRIPTS = Path(__file__).parents[1] / "tests/replay/transcripts"


class Target(NamedTuple):
    samples: Sequence[str]
    run: Callable[[str, Random], object]


class Fault(NamedTuple):
    place: str
    text: str


def _project(format: Format, text: str) -> Project:
    return Project(workspace_of(format.files(text.encode("utf-8", "surrogateescape"))))


def _lower(format: Format, text: str, random: Random) -> None:
    project = _project(format, text)
    for policy in project.policies:
        for action in _ACTIONS:
            policy.decide(action)
        for defect in policy.defects:
            render_finding(defect, Style(secrets=project.secrets)).encode()
            for remedy in defect.remedies:
                project.with_edits(remedy.edits)
    for agent in filter(project.policies_of, project.agents):
        written = list(project.main_policy(agent).written)
        removed = random.sample(written, min(len(written), 2))
        project.with_edits(agent.writer()(project.workspace, removed, [_GUARD]).edits)
    if random.randrange(_ANALYSE_ONE_IN) == 0:
        _analyse(project, _project(format, format.text))


def _configure(text: str, random: Random) -> None:
    project = _project(FORMATS["config"], text)
    InvariantReader(project.workspace, project.catalog.effects).configured(project.config)
    if random.randrange(_ANALYSE_ONE_IN) == 0:
        project.prove().to_json()
        _analyse(project, project)


def _read_beside(text: str, random: Random) -> None:
    """As each of the small files that lie beside a policy."""
    path = random.choice(list(_SIDE_FILES))
    if path == "baseline.json":
        with _on_disk(text) as file:
            read_baseline(file, [resolve_target(os.path.dirname(file))])
        return
    project = _clean_project().with_files({path: text.encode("utf-8", "surrogateescape")})
    owner = path[1:].split("/")[0].removesuffix("ignore")
    is_shared = owner not in AGENT_NAMES
    for policy in project.policies if is_shared else project.policies_of(agent_named(owner)):
        for action in _ACTIONS:
            policy.decide(action)


def _replay(text: str, random: Random) -> None:
    with _on_disk(text) as file:
        json.dumps(_clean_project().replay(file, top=int(random.random() < 0.05)).to_json())


@contextmanager
def _on_disk(text: str) -> Iterator[str]:
    with tempfile.NamedTemporaryFile(suffix=".jsonl") as file:
        file.write(text.encode("utf-8", "surrogateescape"))
        file.flush()
        yield file.name


def _analyse(project: Project, before: Project) -> None:
    report = project.check()
    if report.failures:
        raise RuntimeError(report.failures[0])
    render_check(report, Severity.INFO, Style(secrets=project.secrets)).encode()
    alone = Overview((), (), (), 1, project.secrets)
    for result in (report, diff(before, project), project.prove(['never read ".env"'])):
        for format in ("sarif", "github", "markdown"):
            render_for_ci(digest_of(result), alone, format, ".").encode()


@cache
def _clean_project() -> Project:
    files = {format.path: format.text for format in FORMATS.values()}
    return Project(workspace_of(files))


def _decide(text: str, random: Random) -> None:
    kind = random.choice(list(Kind)) if random.random() < 0.3 else Kind.SHELL
    for policy in _clean_project().policies:
        policy.decide(Action.typed(kind, text))


def _compile_regex(text: str, random: Random) -> None:
    bounds = js_regex(text, random.choice(("", "i", "m", "s", "u")), modifiers=True)
    for subject in ("", "git push", "aAA1 x", text):
        if bounds.lower.matches(subject) and not bounds.upper.matches(subject):
            raise AssertionError("the lower bound is not inside the upper one")


def _recorded_calls() -> list[str]:
    lines = (
        line for file in sorted(_TRANSCRIPTS.iterdir()) for line in file.read_text().split("\n")
    )
    return [line for line in lines if '"tool_use"' in line or '_call"' in line]


TARGETS = {
    **{name: Target([format.text], partial(_lower, format)) for name, format in FORMATS.items()},
    "config": Target([FORMATS["config"].text], _configure),
    "side-files": Target([*_SIDE_FILES.values()], _read_beside),
    "transcript": Target(
        _recorded_calls(),
        _replay,
    ),
    "decide": Target([*_LINES, *(action.value for action in _ACTIONS)], _decide),
    "regex": Target(_REGEXES, _compile_regex),
    "invariant": Target(_ASSERTIONS, lambda text, _: asserted(text, ["run-code"])),
}


class _TooSlow(BaseException):
    """Not an `Exception`, so that nothing under test can catch it."""


@contextmanager
def _processor_limit(seconds: int) -> Iterator[None]:
    def stop(*_: object) -> None:
        raise _TooSlow

    previous = signal.signal(signal.SIGPROF, stop)
    signal.setitimer(signal.ITIMER_PROF, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, previous)


def fuzz(name: str, seed: int, number: int) -> Fault | bool:
    """Tries one input: a fault, or else whether the input was taken and not refused."""
    target, random = TARGETS[name], Random(f"{name} {seed} {number}")
    text = mutated(random, random.choice(target.samples))
    try:
        with _processor_limit(_SECONDS_PER_INPUT):
            try:
                target.run(text, random)
            except PolicylintError as error:
                render_error(error, Style()).encode()
                return False
    except (Exception, _TooSlow) as error:
        frames = [f for f in traceback.extract_tb(error.__traceback__) if "policylint" in f[0]]
        place = f"{frames[-1].filename}:{frames[-1].lineno}" if frames else str(error)
        return Fault(f"{type(error).__name__} at {place}", f"{error}\n{text!a:.2000}")
    return True


def _processor_time() -> float:
    return sum(os.times()[:4])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", metavar="TARGET", help=", ".join(TARGETS))
    parser.add_argument("--seconds", type=float, default=600, help="for each target")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    spent = dict.fromkeys(arguments.targets or TARGETS, 0.0)
    inputs: Counter[str] = Counter()
    places = set()
    try:
        while spent[name := min(spent, key=spent.__getitem__)] < arguments.seconds:
            until = min(spent[name] + _SECONDS_PER_TURN, arguments.seconds)
            while spent[name] < until:
                started = _processor_time()
                result = fuzz(name, arguments.seed, inputs[name])
                spent[name] += _processor_time() - started
                if isinstance(result, Fault) and result.place not in places:
                    places.add(result.place)
                    print(f"{name} #{inputs[name]}: {result.place}: {result.text}\n", flush=True)
                inputs[name] += 1
    except KeyboardInterrupt:
        print("Interrupted")
    for name, seconds in spent.items():
        print(f"{name:16} {seconds:7.1f} s {inputs[name]:9,} inputs")
    print(f"faults: {len(places)}")
    return bool(places)


if __name__ == "__main__":
    raise SystemExit(main())
