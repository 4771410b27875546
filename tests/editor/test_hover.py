import pytest

from policylint.editor import hover_policy, hover_rule
from policylint.editor.meaning import describe, listed
from policylint.model.action import Kind
from policylint.model.glob import Glob
from tests.support.projects import claude, project_of


def hover(files, text):
    project = project_of(files)
    source = project.workspace.read(next(iter(files)))
    offset = source.text.index(text)
    found = hover_rule(project, source.span(offset, offset))
    return found and found.markdown


def under(title, markdown):
    (block,) = (block for block in markdown.split("\n\n") if block.startswith(f"**{title}**"))
    return block.removeprefix(f"**{title}**").strip()


@pytest.mark.parametrize(
    ("kind", "text", "words"),
    [
        ("shell", "*", "every command"),
        ("shell", "ls", "exactly <ls>, with no further arguments"),
        ("shell", r"rm \*", "exactly <rm *>, with no further arguments"),
        ("shell", "git log *", "<git log>, with any arguments or none"),
        ("shell", "git diff*", "commands that start with <git diff>, even inside a word"),
        ("shell", "*sudo*", "commands that contain <sudo>"),
        ("shell", "* --help", "commands that end with < --help>"),
        ("read", ".env", "reading the file <.env>"),
        ("read", "**/.env", "reading files named <.env>, anywhere in the project"),
        ("write", "~/.ssh/**", "writing anything under <~/.ssh/>"),
        ("write", "/**/.git/**", "writing anything in a folder named <.git>, anywhere on the disk"),
        ("write", "src/*.py", "writing paths of the form <src/*.py>"),
        ("fetch", "https://*.a.org/*", "fetching any page of a subdomain of <a.org> over HTTPS"),
        ("mcp", "github/*", "every tool of the MCP server <github>"),
        ("mcp", "github/get_*", "the tools named <get_*> of the MCP server <github>"),
        ("tool", "WebSearch", "the tool <WebSearch>"),
    ],
)
def test_a_glob_in_plain_words(kind, text, words):
    assert describe(Glob(Kind(kind), text), "<{}>".format) == words


def test_what_descriptions_share_is_said_once():
    commands = [describe(Glob(Kind.SHELL, f"{name} *"), str) for name in "abcdef"]
    assert listed(commands) == "a, b, c, d and 2 more, with any arguments or none"
    assert listed(["reading x", "writing x", "y"]) == "reading and writing x; and y"


def test_a_miss_says_what_happens_to_it():
    files = claude(deny=["Bash(git push --force *)"], allow=["Bash(git push *)"])
    markdown = hover(files, "--force")
    assert under("Matches", markdown).startswith("`git push --force`, ")
    missed = under("Does not match", markdown)
    assert missed == "`git push example --force`, `git push` (runs with no prompt)"
    assert "Overridden" not in markdown


def test_an_override_that_no_example_shows_is_searched_for():
    files = claude(allow=["Bash(deploy *)"], ask=["Bash(* --all)"], deny=["Bash(report *)"])
    (override,) = under("Overridden by", hover(files, "deploy")).splitlines()
    assert override.startswith("- `Bash(* --all)` at [.claude/settings.json:7](file:")
    assert override.endswith("`deploy --all` prompts")


def test_a_regex_gets_examples_too():
    files = {".vscode/settings.json": {"chat.tools.terminal.autoApprove": {"/^mak[ez]+$/": True}}}
    assert under("Matches", hover(files, "mak")).startswith(("`make`", "`makz`"))


def test_a_rules_text_cannot_become_markdown():
    markdown = hover(claude(allow=["Bash(say '``\u202e![x](y)')"]), "say")
    assert "```say '``\\u202e![x](y)'```" in markdown.replace("``` ", "```").replace(" ```", "```")
    assert "\u202e" not in markdown


def test_there_is_no_hover_outside_a_rule():
    assert hover(claude(allow=["Bash(ls)"]), "permissions") is None


def test_a_rule_or_setting_names_the_invariants_that_need_it():
    sandbox = {"enabled": True, "failIfUnavailable": True, "allowUnsandboxedCommands": False}
    settings = {
        "permissions": {"deny": ["Read(.env)", "Read(other)", "EnterWorktree"]},
        "sandbox": sandbox,
    }
    config = {"invariants": [{"name": "secrets stay closed", "assert": 'never read ".env"'}]}
    project = project_of({".claude/settings.json": settings, "policylint.yaml": config})
    source = project.workspace.read(".claude/settings.json")
    for text, is_needed in (("Read(.env)", True), ("failIfUn", True), ("Read(other)", False)):
        offset = source.text.index(text)
        found = hover_policy(project, source.span(offset, offset))
        assert ("secrets stay closed" in found.markdown) == is_needed
