import pytest

from policylint.agents import agent_named
from tests.support.projects import claude, project_of, shell, workspace_of

SKILL = ".claude/skills/ship/SKILL.md"


def skill(frontmatter):
    return {
        SKILL: f"---\nname: ship\n{frontmatter}\ndescription: Ships\n---\nallowed-tools: Bash\n"
    }


def load(files):
    return agent_named("claude").load(workspace_of(files))


@pytest.mark.parametrize(
    "value",
    [
        "Bash(make *) Bash(go vet:*)",
        "Bash(make *),Bash(go vet:*)",
        '"Bash(make *), Bash(go vet:*)"',
        "[Bash(make *), 'Bash(go vet:*)']",
        "\n  - Bash(make *)  # build\n  - Bash(go vet:*)",
        "\n- Bash(make *)\n\n- Bash(go vet:*)",
        ">\n  Bash(make *)\n  Bash(go vet:*)",
        "Bash(make *), Bash(go vet:*)\nargument-hint: [not] [yaml]",
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_each_way_to_list_tools(value, newline):
    main, variant = load({SKILL: skill(f"allowed-tools: {value}")[SKILL].replace("\n", newline)})
    assert variant.variant == "skill ship"
    assert [origin.span.text for origin in variant.written] == ["Bash(make *)", "Bash(go vet:*)"]
    assert [p.decide(shell("go vet .")).decision for p in (main, variant)] == ["ask", "allow"]


def test_guards_of_the_settings_and_of_the_skill_hold():
    files = claude(deny=["Bash(make deploy)"])
    _, variant = load(files | skill("allowed-tools: Bash(make *)\ndisallowed-tools: Bash(ls *)"))
    decided = [variant.decide(shell(command)).decision for command in ("make", "make deploy", "ls")]
    assert decided == ["allow", "deny", "deny"]


def test_the_skills_folder_is_filled_in():
    _, variant = load(skill("allowed-tools: Bash(${CLAUDE_SKILL_DIR}/run.sh *)"))
    assert (
        variant.decide(shell(f"{variant.places.root}/.claude/skills/ship/run.sh")).decision
        == "allow"
    )


def test_a_command_is_named_after_its_path():
    text = "---\nallowed-tools: Read\n---\n"
    policies = load({".claude/commands/git/pr.md": text, "~/.claude/commands/a.md": text})
    assert [p.variant for p in policies] == [None, "command /git:pr", "the user's command /a"]


def test_a_skill_without_tools_is_no_policy():
    assert load(skill("model: opus")) == []


def test_a_misspelt_key():
    (defect,) = load(skill("allowed_tools: Bash(make *)"))[1].defects
    assert (defect.span.text, defect.help) == ("allowed_tools", 'did you mean "allowed-tools"?')


def test_restating_the_settings_or_a_default_is_no_finding():
    tools = "Read, Grep, Glob, LS, Task, Bash(git status:*), Bash(go vet *)"
    files = claude(allow=["Bash(go vet *)"]) | skill(f"allowed-tools: {tools}")
    findings = project_of(files).check().findings
    assert [
        f.message for f in findings if f.span.source.path == SKILL and f.severity != "info"
    ] == []
    assert not [f for f in findings if f.check in ("redundant-rule", "inert-rule")]


RULES = "allowed-tools: Bash(make *)"


@pytest.mark.parametrize(
    ("text", "is_read"),
    [  # as Claude Code 2.1.358 reads them
        (f"---\n{RULES}\n----\n", True),
        (f"---\n{RULES}\n  ---\n", True),
        (f"---\n  {RULES}\n---\n", True),
        ('---\n"allowed-tools": Bash(make *)\n---\n', True),
        ("---\nallowed-tools : Bash(make *)\n---\n", True),
        (f"\n---\n{RULES}\n---\n", False),
        (f" ---\n{RULES}\n---\n", False),
        (f"---\n---\n{RULES}\n---\n", False),
        (f"---\r{RULES}\r---\r", False),
        (f"---\n{RULES}\n\n", False),
        (f"---\ndescription: a --- b\n{RULES}\n---\n", False),
        (f"```md\n---\n{RULES}\n---\n", False),
    ],
)
def test_rules_are_read_as_by_the_engine_or_else_reported(text, is_read):
    _, variant = load({SKILL: f"{text}Ship it.\n"})
    assert variant.decide(shell("make x")).decision == ("allow" if is_read else "ask")
    assert [defect.span.text for defect in variant.defects] == ["allowed-tools"] * (not is_read)


def test_a_key_inside_another_holds_no_rules():
    assert load(skill(f"metadata:\n  {RULES}")) == []
