import json
import os
from pathlib import Path

import pytest
from jsonschema import validate

from policylint.model.finding import CHECK_IDS
from policylint.report.ci.sarif_rules import sarif_rule
from tests.support.projects import claude

EXAMPLE = Path(__file__).parents[2] / "examples" / "webshop" / ".claude" / "settings.json"
SARIF_SCHEMA = os.environ.get("POLICYLINT_SARIF_SCHEMA")
COMMANDS = {
    "check": ["check"],
    "prove": [
        "prove",
        "--assert",
        "never effect git-force-push",
        "--assert",
        'block shell "docker *"',
    ],
    "diff": ["diff", "--old", "../old", "--new", "."],
}


@pytest.fixture
def webshop(policylint):
    old = {"permissions": {"allow": ["Bash(tar *)", "Bash(go vet *)"], "deny": ["Bash(docker *)"]}}
    return policylint.write(
        {".claude/settings.json": EXAMPLE.read_text(), "~/old/.claude/settings.json": old}
    )


@pytest.mark.parametrize("format", ["github", "markdown"])
@pytest.mark.parametrize("command", COMMANDS)
def test_output(webshop, snapshot, command, format):
    assert webshop(*COMMANDS[command], "--format", format).out == snapshot


@pytest.mark.skipif(not SARIF_SCHEMA, reason="POLICYLINT_SARIF_SCHEMA names no schema file")
@pytest.mark.parametrize("command", COMMANDS)
def test_sarif_follows_the_official_schema(webshop, command):
    log = webshop(*COMMANDS[command], "--format", "sarif").json
    validate(log, json.loads(Path(SARIF_SCHEMA).read_text("utf-8-sig")))
    [run] = log["runs"]
    assert run["results"]
    assert all(result["locations"] for result in run["results"])
    assert {r["ruleId"] for r in run["results"]} <= {
        r["id"] for r in run["tool"]["driver"]["rules"]
    }


def test_paths_start_from_the_working_folder(policylint):
    policylint.write({"my app,1/.claude/settings.json": {"permissions": {"deny": ["bash(x)"]}}})
    annotation = policylint("check", "my app,1", "--format", "github").out
    assert annotation.startswith("::error file=my app%2C1/.claude/settings.json,line=4,")
    [result] = policylint("check", "my app,1", "--format", "sarif").json["runs"][0]["results"]
    place = result["locations"][0]["physicalLocation"]
    assert place["artifactLocation"]["uri"] == "my%20app%2C1/.claude/settings.json"


def test_markdown_fits_a_comment(policylint):
    allows = [f"Bash(tool{n} {'x' * 200})" for n in range(150)]
    policylint.write(claude(allow=allows, deny=[f"Bash(tool{n} *)" for n in range(150)]))
    comment = policylint("check", "--format", "markdown").out
    assert 30_000 < len(comment) < 65_536
    assert "more items" in comment


@pytest.mark.parametrize("command", COMMANDS)
def test_sarif_has_what_github_reads(webshop, command):
    [run] = webshop(*COMMANDS[command], "--format", "sarif").json["runs"]
    rules = run["tool"]["driver"]["rules"]
    for result in run["results"]:
        rule = rules[result["ruleIndex"]]
        assert rule["id"] == result["ruleId"]
        assert len(result["locations"][0]["physicalLocation"]["region"]) == 4
    assert any(float(rule["properties"].get("security-severity", 0)) > 4 for rule in rules)


@pytest.mark.parametrize("id", [*CHECK_IDS, "refuted", "undecided", "loosened", "wider"])
def test_each_sarif_rule_is_described_and_linked(id, monkeypatch):
    rule = sarif_rule(id)
    assert 0 < len(rule["shortDescription"]["text"]) < len(rule["help"]["text"])
    assert 0 < len(rule["fullDescription"]["text"]) <= 1024
    assert ("security" in rule["properties"]["tags"]) == ("security-severity" in rule["properties"])
    assert rule["helpUri"].startswith("https://cwe.mitre.org/")
    docs = Path(__file__).parents[2] / "docs"
    monkeypatch.setenv("POLICYLINT_DOCS_URL", str(docs))
    assert Path(sarif_rule(id)["helpUri"]).is_file()
