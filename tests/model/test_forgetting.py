from policylint.model import forgetting, pattern, recall
from policylint.model.glob import wildcard
from tests.support.projects import claude, project_of


def test_rules_that_are_gone_are_forgotten_and_those_in_use_stay_shared(monkeypatch):
    def findings(name):
        files = claude(allow=[f"Bash({name} * run *)", "Bash(git *)"], deny=["Bash(git push *)"])
        return project_of(files).report().to_json()

    recall.forget()  # or a project that another test still holds would share an index with these
    before, in_use = findings("first"), wildcard("kept * here")
    for number in range(20):
        findings(f"forgotten{number}")  # names that no other test may still hold
    grown = pattern.shared_count()
    monkeypatch.setattr(forgetting, "_needed", 0)
    monkeypatch.setattr(forgetting, "_PATTERNS_TO_SPARE", 0)
    forgetting.forget_if_grown()
    assert pattern.shared_count() < grown
    assert not any("forgotten19" in key for key in pattern._interned)
    assert wildcard("kept * here") is in_use
    assert findings("first") == before


def test_a_full_table_keeps_the_patterns_in_use(monkeypatch):
    in_use = pattern.concat("still", pattern.ANYTHING, "here")
    monkeypatch.setattr(pattern, "_most_interned", 0)
    pattern.literal("one that is new to the table")
    assert pattern._most_interned > 0
    assert pattern.concat("still", pattern.ANYTHING, "here") is in_use
