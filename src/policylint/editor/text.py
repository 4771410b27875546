"""Keeps a policy's text as text: masked, visible, and with no power over Markdown."""

from contextlib import suppress
from pathlib import Path

from policylint.config import config_path
from policylint.credentials import secrets_in
from policylint.model.errors import PolicylintError
from policylint.model.policy import Outcome
from policylint.model.source import Span
from policylint.project import Project
from policylint.report import markup
from policylint.report.style import HAPPENS, Style


def plain_style(project: Project) -> Style:
    """Masks what can be read of the project's secrets, even if some of its files cannot."""
    with suppress(PolicylintError):
        return Style(secrets=project.secrets)
    with suppress(PolicylintError):
        if config := project.workspace.read(config_path(project.workspace)):
            return Style(secrets=secrets_in(config))
    return Style()


class Markdown:
    def __init__(self, project: Project) -> None:
        self._workspace = project.workspace
        self._plain = plain_style(project)

    def text(self, text: str) -> str:
        return markup.plain(self._plain(text))

    def code(self, text: str) -> str:
        return markup.code(self._plain(text))

    def link(self, span: Span) -> str:
        path, line, *_ = span.location
        uri = Path(self._workspace.on_disk(path)).as_uri()
        return f"[{self.text(f'{path}:{line}')}]({uri}#L{line})"


def happens(outcome: Outcome) -> str:
    return HAPPENS[outcome.decision] + ", inside the sandbox" * outcome.sandboxed


def section(title: str, items: list[str]) -> list[str]:
    """A titled list as one paragraph, or none if it is empty."""
    return [f"**{title}**\n" + "\n".join(f"- {item}" for item in items)] if items else []
