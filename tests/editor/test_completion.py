import pytest

from policylint.editor import complete
from policylint.model.source import Source
from tests.support.projects import project_of

CLAUDE, CONFIG = ".claude/settings.json", "policylint.yaml"
RULES, TOML, POLICY = ".codex/rules/a.rules", ".codex/config.toml", ".gemini/policies/a.toml"


def completed(path, marked):
    """Each offer, with the text that accepting it gives. `‸` marks the cursor."""
    source = Source(path, marked.replace("‸", ""))
    at = source.span(marked.index("‸"), marked.index("‸"))
    offers = complete(project_of({path: source.text}), at)
    return {offer.name: source.edited([offer.edit]).text for offer in offers}


@pytest.mark.parametrize(
    ("path", "marked", "name", "inserted"),
    [
        (CLAUDE, '{"perm‸"}', "permissions", "issions"),
        (CLAUDE, '{"env": {"a": "}"}, "permissions": {"allow": ["a,"], ‸', "deny", '"deny"'),
        (CLAUDE, '{"permissions": {"deny": ["Read(x)", ‸]}}', "Bash", '"Bash"'),
        (CLAUDE, '{"permissions": {"ask": ["Ed‸', "Edit", "it"),
        (".claude/commands/a.md", "---\nallowed-tools: Read, Ba‸\n---\n", "Bash", "sh"),
        (".cursor/cli.json", '{"permissions": {"allow": ["‸"]}}', "Shell", "Shell"),
        ("opencode.jsonc", '{// {\n"agent": {"plan": {"permission": {"ba‸', "bash", "sh"),
        (".opencode/agents/a.md", "---\npermission:\n  ed‸\n---\n", "edit", "it"),
        (".vscode/settings.json", '{"chat.tools.‸', "chat.tools.terminal.autoApprove", None),
        (RULES, 'prefix_rule(["a"])\npre‸', "prefix_rule", "fix_rule"),
        (RULES, 'prefix_rule(\n  pattern = ["a", "b"],\n  dec‸', "decision", "ision"),
        (TOML, 'model = "x"\nsand‸', "sandbox_mode", "box_mode"),
        (TOML, "[mcp_servers.docs]\nargs = [1]\nen‸", "enabled_tools", "abled_tools"),
        (POLICY, "[[rule]]\npri‸", "priority", "ority"),
        (POLICY, "[[rule]]\ntoolName = ‸", "read_file", '"read_file"'),
        (POLICY, '[[rule]]\ntoolName = [\n"glob",\n"read‸', "read_file", "_file"),
        (CONFIG, "version: 1\ninv‸", "invariants", "ariants"),
        (CONFIG, "extends:\n- secrets\n- git‸", "git-history", "-history"),
        (CONFIG, "invariants:\r\n  - name: a\r\n    ro‸", "routes", "utes"),
        (CONFIG, "invariants:\n  - name: a\n    agents: [claude, co‸]", "codex", "dex"),
        (CONFIG, "invariants:\n  - assert: ‸", "never", "never"),
        (CONFIG, "invariants:\n  - assert: never (sh‸", "shell", "ell"),
        (CONFIG, 'invariants:\n  - assert: never read ".env" ‸', "except", "except"),
        (CONFIG, "invariants:\n  - assert: 'block effect run‸'", "run-code", "-code"),
        (CONFIG, "effects: {pay: {does: pay}}\ninvariants:\n- assert: only effect ‸", "pay", "pay"),
        (CONFIG, "ignore:\n  - check: guard‸", "guard-gap", "-gap"),
    ],
)
def test_offered(path, marked, name, inserted):
    inserted = name.removeprefix("chat.tools.") if inserted is None else inserted
    assert completed(path, marked)[name] == marked.replace("‸", inserted)


@pytest.mark.parametrize(
    ("path", "marked"),
    [
        (CLAUDE, '{"permissions": {"allow": ["Bash(git ‸'),
        (CLAUDE, '{"permissions": {"allow": ["Bash(echo a, ‸'),
        (CLAUDE, '{"permissions": {"allow": ["Bash"‸'),
        (CLAUDE, '{"permissions": {"additionalDirectories": ["‸'),
        (CLAUDE, '{"env": {"‸'),
        (CLAUDE, "{} ‸"),
        (".claude/commands/a.md", "---\nmodel: x\n---\nallowed-tools: ‸"),
        (".claude/commands/a.md", "---\nperm‸\n---\n"),
        ("opencode.jsonc", "{ // perm‸"),
        (RULES, 'prefix_rule(pattern = ["git", ‸'),
        (RULES, 'prefix_rule(["git", ‸'),
        (RULES, "# pre‸"),
        (RULES, 'TOOLS = ["‸'),
        (TOML, "[sand‸"),
        (CONFIG, 'invariants:\n  - assert: never shell "git ‸'),
        (CONFIG, "invariants:\n  - name: never ‸"),
        (CONFIG, "extends: # ‸"),
        ("package.json", '{"‸'),
    ],
)
def test_nothing_is_offered(path, marked):
    assert completed(path, marked) == {}
