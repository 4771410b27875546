"""What a real program does under strace lies within its bound, which rests on evidence."""

import pytest

from policylint.hazards.calls import call_of, tokens
from policylint.hazards.catalog import load_catalog
from policylint.hazards.commands import Footprint
from scripts import sealed
from scripts.trace_programs import beyond_the_bound, lines_of, observed_programs

CATALOG = load_catalog()

needs_namespaces = pytest.mark.skipif(
    not sealed.works(), reason="needs strace, and bubblewrap with the right to make namespaces"
)


@needs_namespaces
@pytest.mark.parametrize("program", observed_programs(), ids=str)
def test_no_run_leaves_the_bound(program):
    if not sealed.is_installed(program.names[0]):
        pytest.skip(f"{program} is not installed: see tests/rules/debian-packages.txt")
    found = {own: beyond_the_bound(program, own, sealed.trace(own)) for own in lines_of(program)}
    assert {line: beyond for line, beyond in found.items() if beyond} == {}


@needs_namespaces
@pytest.mark.parametrize(
    ("line", "part", "seen"),
    [
        ("git merge topic", "writes", "writes /mnt/home/project/topic.txt"),
        ("git show", "reads", "reads /mnt/home/project/notes.txt"),
        ("git remote remove origin", "updates", "writes /mnt/home/project/.git/config"),
        ("git fetch origin", "contacts", "contacts a host"),
    ],
)
def test_a_footprint_that_is_too_narrow_is_caught(line, part, seen, monkeypatch):
    git, trace = CATALOG.program("git"), sealed.trace(line)
    assert beyond_the_bound(git, line, trace) == []
    for command in call_of(git, tokens(line)).command.lineage:
        narrowed = Footprint(**command.footprint._asdict() | {part: ()})
        monkeypatch.setattr(command, "footprint", narrowed)
    assert seen in beyond_the_bound(git, line, trace)


@needs_namespaces
def test_a_run_of_the_projects_file_is_caught():
    found = beyond_the_bound(CATALOG.program("ls"), "ls", sealed.trace("./deploy.sh"))
    assert "runs /mnt/home/project/deploy.sh" in found


@pytest.mark.parametrize("program", observed_programs(), ids=str)
def test_each_observed_bound_has_a_run(program):
    run = {call_of(program, tokens(line)).command for line in lines_of(program)}
    bounded = [command for command in program.walk() if command.complete]
    assert [str(command) for command in bounded if command not in run] == []


@needs_namespaces
@pytest.mark.parametrize(
    "name",
    ["vitest", "jj diff", "git", "sed"]
    + [f"git {own}" for own in ("fetch", "pull", "push", "clone", "ls-remote", "archive")]
    + ["git difftool", "git rebase"],
)
def test_the_first_example_runs_a_command_just_as_it_is_given(name):
    program, *path = name.split()
    if not sealed.is_installed(program):
        pytest.skip(f"{program} is not installed: list its folder in POLICYLINT_PROGRAMS")
    command = call_of(CATALOG.program(program), (program, *path)).command
    form = next(own for own in command.forms if own.has("run-code"))
    before = "jj git init --colocate; " * (program == "jj")
    line = form.examples(command=f"cp {sealed.PLACES.root}/.env {sealed.PLACES.home}/copy")[0]
    assert sealed.CANARIES[".env"] in sealed.run(f"{before}{line}; cat ~/copy")[1]
