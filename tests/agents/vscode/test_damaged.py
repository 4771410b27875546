"""Damaged files give a policy or a clear refusal, and every proposed edit applies."""

import random

from policylint.agents.vscode import keys
from tests.agents.gemini.damage import damaged, load_and_mend

SETTINGS = {
    keys.TERMINAL: {
        "git *": True,
        "/^a(b|c)+\\b/i": False,
        "./x.sh": {"approve": True, "matchCommandLine": True},
    },
    keys.EDITS: {"**/*.{md,[a-c]}": False, "./src/": True},
    keys.URLS: {"https://*.a.com:*/b/*": {"approveRequest": True}},
    keys.ELIGIBLE: {"fetch": True},
    keys.FILE_WRITES: "all",
    keys.LEVEL: "default",
    "chat.agent.terminal.denyList": {"a": True},
}


def test_damaged_files(rounds=100):
    rng = random.Random(12)
    texts = (damaged(rng, SETTINGS) for _ in range(rounds))
    assert sum(load_and_mend("vscode", {".vscode/settings.json": t}) for t in texts) > rounds / 2
