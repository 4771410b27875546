"""Other linters of agent configuration: how each is installed, run and read."""

import subprocess
import sys
from collections.abc import Callable, Iterable
from typing import NamedTuple

from benchmarks.processes import CACHE

_PYTHON, _NODE = CACHE / "python", CACHE / "node"

Findings = Iterable[tuple[str, str]]  # each one's kind and severity


class Peer(NamedTuple):
    """`arguments` end with the option, if any, that takes the folder to check."""

    name: str
    version: str
    registry: str
    program: str
    arguments: str
    findings: Callable[[dict], Findings]

    @property
    def title(self) -> str:
        return f"{self.name} {self.version}"

    def executable(self) -> str:
        """Installs it on first use."""
        folder = _PYTHON / "bin" if self.registry == "pypi" else _NODE / "node_modules/.bin"
        if not (folder / self.program).exists():
            self._install()
        return str(folder / self.program)

    def command(self, folder: str = ".") -> list[str]:
        return [self.executable(), *self.arguments.split(), folder]

    def _install(self) -> None:
        if self.registry == "pypi":
            subprocess.run([sys.executable, "-m", "venv", _PYTHON], check=True)
            install = [_PYTHON / "bin/pip", "install", f"{self.name}=={self.version}"]
        else:
            package = f"{self.name}@{self.version}"
            install = ["npm", "install", "--ignore-scripts", "--prefix", _NODE, package]
        subprocess.run(install, check=True, stdout=sys.stderr)


def _listed(key: str, kind: str, severity: str) -> Callable[[dict], Findings]:
    return lambda report: [(found[kind], found[severity]) for found in report[key]]


def _by_validator(report: dict) -> Findings:
    for validator in report["validators"]:
        for found in validator["errors"] + validator["warnings"]:
            yield found.get("ruleId") or found["message"], found["severity"]


AGNIX = Peer(
    "agnix", "0.59.3", "pypi", "agnix", "--format json", _listed("diagnostics", "rule", "level")
)
AGENTSHIELD = Peer(
    "ecc-agentshield",
    "1.6.0",
    "npm",
    "agentshield",
    "scan --format json --path",
    _listed("findings", "id", "severity"),
)
PEERS = (
    AGNIX,
    AGENTSHIELD,
    Peer(
        "claude-code-lint",
        "0.5.0",
        "npm",
        "claudelint",
        "check-all --format json --no-cache --cwd",
        _by_validator,
    ),
    Peer(
        "agentscanner",
        "0.6.1",
        "pypi",
        "agentscanner",
        "scan --output json --offline",
        _listed("findings", "check_id", "severity"),
    ),
)
PEER_EXIT_CODES = (0, 1, 2)  # some exit with 2 on a serious finding
