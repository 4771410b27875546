"""Options and output that several commands share."""

from __future__ import annotations

import os
import sys
from argparse import ArgumentParser, Namespace
from typing import TYPE_CHECKING

from policylint.agents import AGENT_NAMES
from policylint.model.secrets import Secrets
from policylint.model.source import Json
from policylint.project import Project
from policylint.report.json_text import json_text
from policylint.report.style import Style
from policylint.targets import Target, resolve_target

if TYPE_CHECKING:
    from policylint import CheckReport, Diff, Proofs

CLEAN, FAILED, COULD_NOT_RUN, UNDECIDED = 0, 1, 2, 3
CI_FORMATS = ("sarif", "github", "markdown")


def add_format(parser: ArgumentParser, *more: str) -> None:
    choices = ("text", "json", *more)
    parser.add_argument("--format", choices=choices, default="text", help="default: text")


def add_agent(parser: ArgumentParser) -> None:
    help = "only this agent (repeatable)"
    parser.add_argument("--agent", action="append", choices=AGENT_NAMES, help=help)


def add_user(parser: ArgumentParser, *, default: bool) -> None:
    """Commands for CI leave the personal layers out unless asked; the others read them."""
    layers = "the user's and the managed files"
    flags = (("--user", True, f"also read {layers}"), ("--no-user", False, f"leave out {layers}"))
    for flag, value, help in flags:
        action = "store_true" if value else "store_false"
        help += " (default)" * (value == default)
        parser.add_argument(flag, dest="user", action=action, default=default, help=help)


def home_of(arguments: Namespace) -> str | None:
    return os.path.expanduser("~") if arguments.user else None


def project_of(target: Target, arguments: Namespace) -> Project:
    return target.project(home_of(arguments), getattr(arguments, "agent", None))


def open_project(path: str, arguments: Namespace) -> Project:
    """The project in a folder, or the one that a policy file belongs to."""
    return project_of(resolve_target(path), arguments)


def stdout_style(secrets: Secrets | None = None) -> Style:
    return Style.of(sys.stdout, secrets)


def print_json(data: Json) -> None:
    print(json_text(data))


def print_for_ci(result: CheckReport | Proofs | Diff, format: str, root: str) -> None:
    from policylint.report.ci import render_for_ci

    print(render_for_ci(result, format, root))
