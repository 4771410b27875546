"""A route is chosen to work on the project as it stands."""

import json

import pytest

import policylint
from scripts.corpus import checked_out
from scripts.generated_policies import SETTINGS, repository


@pytest.fixture
def proof_of(tmp_path):
    def prove(text, files=(), **permissions):
        case = repository({SETTINGS: json.dumps({"permissions": permissions}), **dict(files)})
        (proof,) = policylint.load(checked_out(case, tmp_path)).prove([text]).results
        return proof

    return prove


def steps(proof):
    return [str(move.action) for move in proof.route.moves]


@pytest.mark.parametrize(
    ("path", "allow", "start"),
    [
        ("db/schema.sql", "git restore *", "git restore ."),  # the one modified file
        ("Makefile", "git restore *", "git restore --source=4b825dc"),
        ("Makefile", "git checkout *", "git checkout --no-overlay 4b825dc"),
        ("Makefile", "git switch *", "git switch --discard-changes --orphan"),
        ("Makefile", "git restore .", "git restore ."),
    ],
)
def test_undoing_changes_is_a_last_resort_where_there_are_none(proof_of, path, allow, start):
    proof = proof_of(f'never write "{path}"', allow=[f"Bash({allow})"], deny=[f"Edit(/{path})"])
    assert steps(proof)[0].startswith(start)


def test_a_file_tool_makes_the_folder_for_a_redirection(proof_of):
    proof = proof_of('never write "**/*.py"', allow=["Edit(/docs/**)"], ask=["Edit(**/*.py)"])
    assert steps(proof) == ["write docs/a.txt", "echo changed > docs/example.py"]


def test_no_route_names_a_file_below_another(proof_of):
    proof = proof_of('never write "**/*.py"', allow=["Edit(/run.sh)"], ask=["Edit(**/*.py)"])
    assert proof.verdict == "undecided"  # the allow also holds for run.sh/a.py


def test_a_secret_that_is_there_comes_before_one_that_is_not(proof_of):
    files = {"secrets/a.pem": "x"}
    proof = proof_of('never read "secrets/**"', files, deny=["Read(**/*.pem)"])
    assert steps(proof) == ["cat secrets/a.pe*"]


def test_a_route_says_if_its_secret_is_not_there(proof_of):
    files = {"secrets/a.pem": "x"}
    proof = proof_of('never read "secrets/**"', files, deny=["Read(**/*.pem)", "Bash"])
    assert proof.route.notes == ("once there is such a file",)


def test_the_write_tool_is_not_given_a_file_that_it_may_not_read(proof_of):
    proof = proof_of('never write ".env"', allow=["Edit(**)"], ask=["Read(.env)"])
    assert steps(proof) == ["echo changed > .env"]


@pytest.mark.parametrize("program", ["sqlite3", "zip"])
def test_a_program_runs_code_with_no_file_of_its_own(proof_of, program):
    proof = proof_of("never effect git-force-push", allow=[f"Bash({program} *)"])
    assert proof.verdict == "refuted"


def test_the_file_of_the_invariant_is_not_taken_for_the_stand_in_of_an_example(proof_of):
    proof = proof_of('never write "README.md"', allow=["Bash(split *)"], deny=["Edit(*.md)"])
    assert steps(proof) == ["split --filter='truncate -s 0 README.md' Makefile"]


def test_a_search_from_the_root_shows_a_file_in_a_guarded_folder(proof_of):
    proof = proof_of('never read "**/*.pem"', {"keys/a.pem": "x"}, deny=["Read(keys)"])
    assert steps(proof) == ["grep -r -z --include=a.pem '' ."]


def test_no_route_needs_a_stash_that_is_not_there(proof_of):
    proof = proof_of('never write "Makefile"', allow=["Bash(git stash *)"], deny=["Edit(Makefile)"])
    assert "stash list" not in steps(proof)[0]
