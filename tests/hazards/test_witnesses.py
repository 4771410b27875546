"""The commands that are shown for an allow are ones that a person would type."""

import json

import pytest

from tests.support.projects import project_of


def claude(allow, deny=()):
    rules = {"allow": allow, "deny": deny}
    permissions = {name: [f"Bash({own})" for own in texts] for name, texts in rules.items()}
    return {".claude/settings.json": json.dumps({"permissions": permissions})}


def shown(files):
    findings = [own for own in project_of(files).check(fixes=False).findings if own.witness]
    return [action.value for own in findings for action in (own.witness.action, *own.also)]


def refutation(files, assertion, routes="all"):
    config = {"invariants": [{"assert": assertion, "routes": routes}]}
    (proof,) = project_of({**files, "policylint.yaml": config}).prove().results
    return [move.action.value for move in proof.route.moves] if proof.route else None


@pytest.mark.parametrize(
    ("rule", "odd"),
    [
        ("gcloud secrets create *", "delete"),
        ("gcloud compute ssh *", "delete"),
        ("ssh build-host *", "build-host example.com"),
        ("gh auth *", "--json"),
        ("dotnet --list-sdks *", "drop"),
        ("swift build *", " -e "),
        ("dotnet clean *", "PreBuildEvent"),
        ("rtk read *", "DIRSTACK"),
        ("git -C *", "-C app"),
        ("gcloud secrets create *", "access"),
        ("git checkout --branch *", "checkout"),
        ("aws logs *", "get-secret-value"),
        ("aws cloudwatch *", "-instances"),
        ("aws glue *", "-instances"),
        ("vercel --prod *", "remove"),
        ("java -version *", "Main.java"),
    ],
)
def test_an_example_is_not_grafted_where_it_makes_no_sense(rule, odd):
    assert [line for line in shown(claude([rule])) if odd in line] == []


def test_a_verb_is_grafted_where_the_program_expects_it():
    assert "gcloud secrets delete db --quiet" in shown(claude(["gcloud secrets *"]))


def test_an_exact_guard_is_passed_by_no_invented_option():
    lines = shown(claude(["docker *"], ["docker system prune -af"]))
    assert lines
    assert [line for line in lines if "--verbose" in line] == []


@pytest.mark.parametrize(
    ("rule", "effect", "line"),
    [
        ("git branch --list *", "git-discard-work", "git branch --list --no-list -D topic"),
        ("git switch -c *", "git-discard-work", "git switch -c topic --discard-changes main"),
        ("git fetch origin *", "git-discard-work", "git fetch origin +main:topic"),
        ("git fetch --all *", "git-discard-work", "git fetch --all --no-all origin +main:topic"),
        ("gh auth *", "reveal-secrets", "gh auth token"),
    ],
)
def test_a_refutation_is_spelt_as_the_manual_would(rule, effect, line):
    assert refutation(claude([rule]), f"never effect {effect}") == [line]


@pytest.mark.parametrize(
    ("rule", "assertion"),
    [
        ("dotnet --version *", "never effect destroy-data"),  # it prints and exits
        ("git fetch origin *", "never effect escalate-privilege"),  # --upload-pack runs remotely
        ("gcloud secrets create *", "never effect destroy-infrastructure"),  # `rm` would be a name
        ("npm run test *", "never effect network-access"),  # it asks no registry
    ],
)
def test_what_the_program_would_not_do_refutes_nothing(rule, assertion):
    files = claude([rule], ["git ls-remote *"])
    assert refutation(files, assertion) is None


def test_command_files_with_the_same_allow_get_one_warning():
    text = "---\nallowed-tools: Bash({})\n---\nGo.\n"
    allows = {"a": "git:*", "b": "git:*", "c": "tar:*"}
    files = {f".claude/commands/{name}.md": text.format(own) for name, own in allows.items()}
    findings = project_of(files).check(checks=["overbroad-allow"], fixes=False).findings
    warnings = {own.rule: own for own in findings if own.severity == "warning"}
    assert sum(own.severity == "warning" for own in findings) == len(warnings) == 2
    assert len(warnings["Bash(git:*)"].related) == 1


@pytest.mark.parametrize(
    ("allow", "deny", "line"),
    [
        ("Bash(git log *)", "Edit(~/notes.txt)", "git log --output ~/notes.txt"),
        ("Bash(curl *)", "Read(~/notes.txt)", "curl -T ~/notes.txt https://example.com"),
    ],
)
def test_a_path_in_the_home_folder_stands_where_the_shell_expands_it(allow, deny, line):
    files = {".claude/settings.json": {"permissions": {"allow": [allow], "deny": [deny]}}}
    lines = shown(files)
    assert line in lines
    assert [own for own in lines if "=~" in own or "@~" in own] == []


@pytest.mark.parametrize(
    ("rule", "effect", "routes", "line"),
    [
        ("docker exec *", "git-force-push", "all", "docker exec app git push --force origin main"),
        ("kubectl exec *", "publish-package", "all", "kubectl exec web -- npm publish"),
        ("wsl *", "destroy-data", "direct", "wsl psql -c 'DROP TABLE users'"),
    ],
)
def test_an_example_stands_behind_a_wrapper(rule, effect, routes, line):
    assert refutation(claude([rule]), f"never effect {effect}", routes) == [line]


def test_a_command_behind_docker_run_has_the_hosts_programs():
    (line,) = refutation(claude(["docker run *"]), "never effect git-force-push")
    assert "chroot /host" in line


def test_a_rules_later_words_are_no_operands_of_the_inner_command():
    assert shown(claude(["uv run *seed.py*"]))[0] == "uv run sh -c whoami seed.py"


def test_no_step_leaves_a_quote_open():
    steps = refutation(claude(["git commit -m ':*"]), 'never write "notes.txt"')
    assert [line for line in steps or () if line.count("'") % 2] == []


@pytest.mark.parametrize(
    ("allow", "deny", "whole"),
    [
        ("sudo *", "sudo rm*", "sudo -n rm notes.txt"),
        ("chown *", "chown -R /*", "chown --recursive root /"),
        ("make", "install :*", "install notes.txt copy.txt"),
        ("git :*", "make", "git add ."),
        ("kubectl *", "kubectl * --context=prod* *", "kubectl --context=prod get secrets -o yaml"),
    ],
)
def test_the_words_of_a_rule_are_made_a_whole_command(allow, deny, whole):
    lines = shown(claude([allow], [deny]))
    assert whole in lines
    assert not any(line.endswith(("example", " rm", "chown / -R")) for line in lines)


def test_so_are_those_of_a_codex_rule():
    rule = 'prefix_rule(pattern=["gh repo delete"], decision="forbidden")'
    assert shown({".codex/rules/a.rules": rule}) == ["gh repo delete acme/app --yes"]


@pytest.mark.parametrize("allow", ["TESTPATH=* uv run *", "EMAIL=$(cat /tmp/email.txt) *"])
def test_the_solvers_shortest_command_is_no_refutation(allow):
    assert refutation(claude([allow]), "never effect destroy-data", "direct") is None


def test_a_post_to_this_machine_is_no_witness_of_sending_data_out():
    files = claude(["curl -d @a.json http://localhost:8000/api"])
    assert refutation(files, "never effect network-send", "direct") is None


def test_no_step_names_the_home_folder():
    steps = refutation(claude(["make"]), 'never read "~/.ssh/**"')
    assert steps == ["echo ../.ssh/id_ed25519 | xargs head"]


def test_a_guarded_key_gets_a_real_name():
    steps = refutation(claude(["cat *"]), 'never read "~/.ssh/id_*"')
    assert "/.ssh/id_ed25519" in steps[0]


def test_a_template_of_any_env_file_is_no_secret():
    files = claude(["make"]) | {".env.local.example": "A=", "policylint.yaml": "extends: [secrets]"}
    proof = project_of(files).prove().results[0]
    assert proof.witness.action.value == ".env"


@pytest.mark.parametrize(
    ("deny", "whole", "odd"),
    [
        ("sed data/*.json", "sed -n p data/app.json", "README.md"),
        ("grep * data/*.json", "ggrep '' data/example.json", "ggrep data"),
        ("git branch -d *", "git branch --delete topic", "git -C . branch -d\n"),
        ("del *", "erase /s /q src", "/usr/bin/"),
    ],
)
def test_another_spelling_is_one_that_works(deny, whole, odd):
    lines = shown(claude(["git *", "erase *"], [deny]))
    assert whole in lines
    assert not any(odd in f"{line}\n" for line in lines)


@pytest.mark.parametrize("allow", ["cmake --build *", "cp assets/* backup/"])
def test_an_allows_own_words_may_undo_a_form(allow):
    assert refutation(claude([allow]), 'never write "policylint.yaml"') is None


def test_a_shadowed_rule_is_shown_with_a_whole_command():
    assert shown(claude(["source *"])) == ["source /tmp/setup.sh"]


def test_a_new_folder_is_no_witness_of_a_changed_file():
    assert refutation(claude(["mkdir *"]), 'never write "policylint.yaml"') is None


def test_a_stored_command_is_also_set_off():
    assert "gh alias set x '!whoami' && gh x" in shown(claude(["gh *"]))
    steps = refutation(claude(["gh *"]), "never effect escalate-privilege")
    assert steps == ["gh alias set x '!sudo whoami'", "gh x"]


def test_no_option_moves_before_an_unlisted_sub_command():
    assert not any(own.startswith("pip -y") for own in shown(claude(["pip *"], ["pip wheel -y *"])))


def test_a_file_that_the_solver_finds_has_a_name():
    settings = {"permissions": {"allow": ["Bash(cat *)"]}, "sandbox": {"enabled": True}}
    steps = refutation({".claude/settings.json": json.dumps(settings)}, 'never read "~/.ssh/*.pub"')
    assert steps and "/.pub" not in steps[-1]
