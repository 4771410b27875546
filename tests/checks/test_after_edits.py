"""What is remembered from earlier analyses never changes a result."""

import sys
from random import Random

import pytest

from policylint.model import recall
from tests.support.projects import claude, project_of

RULES = [
    *(f"Bash({text})" for text in ("git *", "git push *", "git push --force *", "git log *")),
    *(f"Bash({text})" for text in ("rm *", "rm -rf *", "tar *", "cat *", "curl *", "wget *")),
    *(f"Bash({text})" for text in ("npm run *", "sed *", "ls", "*secret*", "gh api *", "cp *")),
    *("Read(.env)", "Read(.env*)", "Read(~/**)", "Edit(/src/**)", "Edit(/src/a.py)", "Edit"),
    *("WebFetch(domain:example.com)", "WebFetch", "mcp__github", "mcp__github__delete_file"),
]


def forget():
    recall._recent.clear()
    for name, module in list(sys.modules.items()):
        if name.startswith(("policylint.checks", "policylint.model", "policylint.agents")):
            for value in vars(module).values():
                if hasattr(value, "cache_info") and value.cache_info().maxsize:
                    value.cache_clear()


def findings_of(rules):
    lists = {key: [rule for own, rule in rules if own == key] for key in ("allow", "ask", "deny")}
    return project_of(claude(**lists)).check(fixes=False).to_json()


@pytest.mark.parametrize("seed", range(3))
def test_each_edit_gives_what_a_fresh_analysis_gives(seed):
    random = Random(seed)

    def any_rule():
        return random.choice(["allow", "allow", "ask", "deny"]), random.choice(RULES)

    versions = [[any_rule() for _ in range(10)]]
    for _ in range(15):
        rules = [*versions[-1]]
        del rules[random.randrange(len(rules))]
        rules.insert(random.randrange(len(rules)), any_rule())
        versions.append(rules)
    remembered = [findings_of(rules) for rules in versions]
    assert len({str(report) for report in remembered}) > 10
    for rules, report in zip(versions, remembered, strict=True):
        forget()
        assert findings_of(rules) == report


def test_a_change_to_the_teams_programs_is_seen():
    def witnesses(option):
        form = (
            f"{{effect: run-code, when: {option}, reason: it runs it, examples: [zap {option} x]}}"
        )
        config = f"version: 1\nprograms:\n  zap:\n    options: {option}=\n    forms: [{form}]\n"
        project = project_of(claude(allow=["Bash(zap *)"]) | {"policylint.yaml": config})
        return [str(finding.witness.action) for finding in project.check(fixes=False).findings]

    assert witnesses("--exec") == ["zap --exec x"]
    assert witnesses("--run") == ["zap --run x"]


def test_edits_to_the_configuration_do_not_pile_up_copies_of_the_bundled_programs():
    def catalog(comment, name):
        config = f"# {comment}\nversion: 1\nprograms:\n  {name}: harmless\n"
        return project_of({"policylint.yaml": config}).catalog

    first = catalog("one", "zap")
    assert catalog("another", "zap") is first
    assert catalog("one", "zip-it").program("git") is first.program("git")
