"""One clean sample of each kind of file that policylint reads."""

from collections.abc import Mapping
from pathlib import Path
from typing import NamedTuple

_FOLDER = Path(__file__).parent / "samples"


class Format(NamedTuple):
    """`path` is where a project keeps the sample; `beside` is what it needs to take effect."""

    sample: str
    path: str
    beside: Mapping[str, str] = {}

    @property
    def text(self) -> str:
        return (_FOLDER / self.sample).read_text(encoding="utf-8")

    def files(self, content: str | bytes | None = None) -> dict[str, str | bytes]:
        return {**self.beside, self.path: self.text if content is None else content}


_CLAUDE = Format("claude.json", ".claude/settings.json")
_POLICY_PATHS = {".gemini/settings.json": '{"policyPaths": [".gemini/policies"]}'}

FORMATS = {
    "claude": _CLAUDE,
    "claude-skill": Format("claude-skill.md", ".claude/skills/ship/SKILL.md"),
    "codex-rules": Format("codex.rules", ".codex/rules/default.rules"),
    "codex-config": Format("codex.toml", ".codex/config.toml"),
    "gemini-policy": Format("gemini.toml", ".gemini/policies/team.toml", _POLICY_PATHS),
    "gemini-settings": Format("gemini.json", ".gemini/settings.json"),
    "opencode": Format("opencode.json", "opencode.json"),
    "opencode-agent": Format("opencode-agent.md", ".opencode/agents/review.md"),
    "vscode": Format("vscode.json", ".vscode/settings.json"),
    "cursor-cli": Format("cursor-cli.json", ".cursor/cli.json"),
    "cursor-editor": Format("cursor-editor.json", ".cursor/permissions.json"),
    "config": Format("config.yaml", "policylint.yaml", {_CLAUDE.path: _CLAUDE.text}),
}
