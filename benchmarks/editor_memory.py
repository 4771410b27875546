"""The language server's memory over 2,000 edits, each of which writes a rule that it has not seen.

The policy has about 100 rules. Each edit waits for its diagnostics. Memory is the resident set.
"""

import json
import re
from pathlib import Path

from benchmarks.editor import POLICY, TYPED, Server
from benchmarks.processes import SETTINGS, header, project_with, row, verdict

EDITS = 2_000
EVERY = 250


def text_after(edit: int) -> str:
    decision, rule = TYPED[edit % len(TYPED)]
    unseen = re.sub(r"\w+(?=\W*$)", rf"\g<0>{edit}", rule)
    return json.dumps({"permissions": POLICY | {decision: [*POLICY[decision], unseen]}}, indent=2)


def megabytes(server: Server) -> float:
    status = Path(f"/proc/{server.process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+)", status)[1]) / 1000


def main() -> None:
    memory = {}
    header("edits", "MB")
    with Server() as server, project_with({SETTINGS: text_after(0)}) as root:
        uri = (root / SETTINGS).as_uri()
        server.open(uri, text_after(0))
        for edit in range(1, EDITS + 1):
            server.change(uri, edit, text_after(edit), pause=0)
            if edit == 1 or not edit % EVERY:
                memory[edit] = megabytes(server)
                row(f"{edit:,}", f"{memory[edit]:.0f}")
    print()
    verdict("at the end / halfway", memory[EDITS] / memory[EDITS // 2], 1.1)


if __name__ == "__main__":
    main()
