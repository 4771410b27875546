"""A Windows path in a rule is understood, or else named. It is never misread in silence."""

import pytest

from policylint.model.action import Action, Kind
from tests.robustness.formats import FORMATS
from tests.robustness.rules import AGENTS, files_with
from tests.support.projects import project_of, shell

NOT_MODELLED = "Windows paths are not modelled"
OTHERS = [agent for agent in AGENTS if agent != "claude"]
PROFILE = 'default_permissions = "a"\n[permissions.a]\nextends = ":workspace"\n'


def defects(files):
    return [defect for policy in project_of(files).policies for defect in policy.defects]


def decisions(project, path):
    actions = (Action(kind, path) for kind in (Kind.READ, Kind.WRITE))
    return [project.policies[0].decide(action).decision for action in actions]


def gemini_guard(regex):
    rule = f"toolName = 'read_file'\nargsPattern = '{regex}'\ndecision = 'deny'\npriority = 1"
    return FORMATS["gemini-policy"].files(f"[[rule]]\n{rule}")


@pytest.mark.parametrize("agent", AGENTS)
def test_a_drive_is_not_taken_for_a_folder_here(agent):
    windows, other = (project_of(files_with(agent, paths=[p])) for p in (r"C:\Users\*.key", "a"))
    for path in ("Users/a.key", "/Users/a.key"):
        assert decisions(windows, path) == decisions(other, path)


@pytest.mark.parametrize(
    "files",
    [
        *(
            files_with(agent, paths=[path])
            for agent in OTHERS
            for path in (r"C:\Users\me\**", "D:/data/**", r"\\nas\share\**")
        ),
        FORMATS["codex-rules"].files(r'prefix_rule(["C:\\Program Files\\git.exe"], "prompt")'),
        files_with("codex", allow=[r"C:\Windows\powershell.exe", r".\build.ps1"]),
        FORMATS["codex-config"].files("[sandbox_workspace_write]\nwritable_roots = ['D:\\a']"),
        FORMATS["codex-config"].files(PROFILE + "filesystem = {'D:\\a' = {b = 'write'}}"),
        FORMATS["gemini-settings"].files({"policyPaths": [r"D:\policies"]}),
        gemini_guard(r'"file_path":"C:\\\\Users'),
        {"opencode.json": {"permission": {"external_directory": {r"D:\a\*": "allow"}}}},
    ],
)
def test_a_limit_is_named_once_and_in_each_proof(files):
    (defect,) = defects(files)
    assert (defect.severity, NOT_MODELLED in defect.message) == ("info", True)
    (policy,) = project_of(files).policies
    assert policy.loads
    assert policy.for_windows


@pytest.mark.parametrize("agent", AGENTS)
def test_backslashes_separate_folders_or_a_fix_makes_them(agent):
    project = project_of(files_with(agent, paths=[r"config\keys\*.pem"]))
    meant = project_of(files_with(agent, paths=["config/keys/*.pem"]))
    if agent != "opencode":
        (defect,) = project.policies[0].defects
        assert defect.severity != "info"
        assert "backslash" in defect.message
        project = project.with_edits(project.fix_for(project.check().findings[0]).edits)
    assert not project.policies[0].defects
    assert decisions(project, "config/keys/a.pem") == decisions(meant, "config/keys/a.pem")
    assert decisions(project, "config/keys/a.pem") != decisions(project, "config/a.pem")


@pytest.mark.parametrize("agent", ["claude", "gemini", "opencode", "vscode", "cursor"])
def test_a_program_is_matched_as_it_is_spelt(agent):
    (policy,) = project_of(files_with(agent, allow=[r"tools\build.exe all"])).policies
    assert policy.decide(shell(r"tools\build.exe all")).decision == "allow"
    assert policy.decide(shell("toolsbuild.exe other")).decision != "allow"


@pytest.mark.parametrize("regex", [r"[/\\\\]\.env", r"(/|\\\\)\.env", r"https://a\.b", r"\.env"])
def test_a_regex_for_every_system_is_left_alone(regex):
    assert defects(gemini_guard(regex)) == []


def test_an_included_drive_is_not_looked_for_in_the_project(policylint):
    policylint.write(
        FORMATS["gemini-settings"].files({"context": {"includeDirectories": ["D:/a"]}})
    )
    run = policylint("check", "--severity=info", "--fail-on=warning")
    assert (run.code, NOT_MODELLED in run.out) == (0, True)


def test_a_fix_does_not_take_a_drive_for_part_of_the_project(policylint):
    files = FORMATS["cursor-cli"].files({"permissions": {"allow": [r"Read(D:\data\**)"]}})
    policylint.write(files)("check", "--fix")
    assert "data" in policylint.read(".cursor/cli.json")


@pytest.mark.parametrize(
    ("glob", "reason"),
    [(r"C:\Users\me\**", "Windows path"), (r"db\migrations\**", "write `db/migrations/**`")],
)
def test_an_invariant_is_not_proved_of_another_path(glob, reason):
    (proof,) = project_of(files_with("claude")).prove([f'never write "{glob}"']).results
    assert (proof.verdict, reason in proof.reason) == ("undecided", True)
