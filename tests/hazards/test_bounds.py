"""Which commands a proof may take to be bounded, and what their bounds hold."""

import pytest

from policylint.hazards.catalog import load_catalog
from policylint.hazards.commands import Command
from policylint.hazards.forms import FileForm
from policylint.hazards.harmless import clear_of
from policylint.model.action import Kind
from policylint.model.command import encode
from policylint.model.errors import ParseError
from policylint.model.source import Source
from policylint.reach.concerns import runs_code
from policylint.syntax.yaml import parse_yaml

CATALOG = load_catalog()


def is_clear(line, matters=runs_code, catalog=CATALOG):
    return clear_of(catalog, matters, line.split()).spelt_out.matches(encode(line))


def own_catalog(text):
    return load_catalog(parse_yaml(Source("policylint.yaml", text)))


@pytest.mark.parametrize(
    "line",
    [
        "pwd",
        "git -C src status -s",
        "timeout 5 /usr/bin/git status",
        "git log --oneline -5",
        "git commit --no-verify -m wip",
        "gh pr view 12 --json title",
        "echo --anything",
        "timeout 5 git log --oneline",
    ],
)
def test_a_command_with_evidence_has_a_bound(line):
    assert is_clear(line)


@pytest.mark.parametrize(
    "line",
    [
        "git unheard-of",
        "git --undeclared status",
        "git log --unheard-of",
        "gh pr view 12 --unheard-of=1",
        "gh pr view -Z",
        "./git status",
        "timeout 5 unheard-of",
        "xargs git",
        "podman ps",  # it shares docker's entry, but not its evidence
        "black --check .",
        "gh pr checkout 12",
        "gh run download 4242",
        "docker cp app:/etc/passwd .",
        "kubectl get pods",
        "helm status web -o json",
        "uv pip list --python ./x",
        "export PYTHONPATH=.",
        "git -c core.pager=cat -c core.fsmonitor=./x status",
        "git --work-tree=/ checkout .",
        "git symbolic-ref ../notes.txt HEAD",
        "ln -s .env alias.txt",
        "git fetch --stdin origin",
        "gh api repos/acme/app/issues -X GET -X POST -f title=a",
        "xargs --process-slot-var=PATH true",
        "docker top db eww",
    ],
)
def test_these_have_none(line):
    assert not is_clear(line)


@pytest.mark.parametrize(
    ("line", "part", "glob", "holds"),
    [
        ("git fetch origin", "writes", "**", False),
        ("git pull origin", "writes", "**", True),
        ("git config edit", "updates", ".git/config", True),
        ("git reset --soft old", "writes", "**", False),
        ("git reset --keep old", "writes", "**", True),
        ("git commit -am wip", "reads", "**", False),
        ("git add src", "reads", "**", False),
        ("git add -A", "reads", "**", True),
        ("git add '*.key'", "reads", "**", True),
        ("git tag -l", "reads", ".git/objects/**", False),
        ("git tag -l --format='%(raw)'", "reads", ".git/objects/**", True),
        ("git status", "runs", "**/.git/**/commondir", True),
        ("gh pr close 12", "writes", "**", False),
        ("gh pr close 12 -d", "writes", "**", True),
    ],
)
def test_a_footprint_may_hang_on_the_arguments(line, part, glob, holds):
    def matters(item):
        return isinstance(item, Command) and glob in getattr(item.footprint, part)

    assert is_clear(line, matters) is not holds


def test_a_possible_form_bounds_a_proof_and_is_no_witness():
    def discards(item):
        return not isinstance(item, Command) and item.has("git-discard-work")

    assert is_clear("git checkout main", discards)
    assert not is_clear("git checkout src", discards)
    forms = CATALOG.forms("git-discard-work")
    assert not any(form.pattern.matches("git checkout src") for form in forms)


@pytest.mark.parametrize(
    ("line", "effect"),
    [
        ("git checkout -b x -f", "git-discard-work"),
        ("git fetch --prune origin 'refs/heads/*:refs/heads/*'", "git-discard-work"),
        ("git merge --abort", "git-discard-work"),
        ("kill -KILL 1234", "kill-process"),
        ("kill -10 1234", "kill-process"),
        ("kill -0 -s KILL 1234", "kill-process"),
        ("pkill -10 node", "kill-process"),
        ("jq -n '$ ENV'", "reveal-secrets"),
        ("gh pr merge 12 --merge", "git-push"),
    ],
)
def test_a_call_with_a_bound_is_not_clear_of_its_effect(line, effect):
    assert is_clear(line)
    assert not is_clear(line, lambda item: not isinstance(item, Command) and item.has(effect))


@pytest.mark.parametrize(
    "line",
    [
        "diff -Lq .env /dev/null",
        "rg --context-separator --files -uu KEY",
        "fd --ignore-file .env",
        "sha256sum -c .env",
        "shuf -i0-255 -r --random-source=.env",
    ],
)
def test_an_options_value_hides_no_read(line):
    assert is_clear(line)
    assert not is_clear(line, lambda item: isinstance(item, FileForm) and item.access is Kind.READ)


def test_a_teams_own_entry_needs_no_evidence():
    catalog = own_catalog("shipit: {commands: {status: harmless}}\nblack: harmless")
    assert is_clear("shipit status --any", catalog=catalog)
    assert is_clear("black --check .", catalog=catalog)
    assert not is_clear("shipit release", catalog=catalog)


@pytest.mark.parametrize(
    ("entry", "problem"),
    [
        ("{evidence: {observed: a, read: b}}", "either"),
        ("{footprint: [{reads: a}, {reads: b}]}", "needs `when`"),
        ("{footprint: {when: $1, runs: a}}", "unknown key"),
        ("{unbounded: -x}", "not declared"),
        ("{forms: [{wraps: $1, possible: true, examples: [shipit COMMAND]}]}", "cannot be"),
    ],
)
def test_a_wrong_bound_is_refused(entry, problem):
    with pytest.raises(ParseError, match=problem):
        own_catalog(f"shipit: {entry}")
