"""Damaged files give a policy or a clear refusal, and every proposed edit applies."""

import random

from tests.agents.gemini.damage import damaged, load_and_mend
from tests.agents.gemini.generate import random_files

SETTINGS = {
    "policyPaths": [".gemini/policies"],
    "excludeTools": ["glob"],
    "general": {"defaultApprovalMode": "autoEdit"},
    "tools": {"allowed": ["run_shell_command(git *)"], "core": ["Bash"], "exclude": ["a(b)"]},
    "mcp": {"allowed": ["a"], "excluded": ["b"]},
    "mcpServers": {"a": {"trust": True, "includeTools": ["b"], "excludeTools": ["c"]}},
    "context": {"includeDirectories": ["."], "fileFiltering": {"customIgnoreFilePaths": ["a"]}},
    "hooks": {"BeforeTool": [{"matcher": "a", "hooks": [{"command": "./a.sh"}]}]},
}


def test_damaged_files(rounds=100):
    rng, loaded = random.Random(11), 0
    for _ in range(rounds):
        files = random_files(rng) | (
            {".gemini/settings.json": SETTINGS} if rng.random() < 0.5 else {}
        )
        path = rng.choice([name for name in files if ".gemini/" in name])
        loaded += load_and_mend("gemini", {**files, path: damaged(rng, files[path])})
    assert loaded > rounds / 2
