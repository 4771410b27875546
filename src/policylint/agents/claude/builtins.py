"""The paths and sites that Claude Code treats specially, whatever the rules say."""

from collections.abc import Iterable
from functools import cache

from policylint.agents.claude.tool_rules import urls_at
from policylint.model.action import Decision
from policylint.model.charset import LOWER_CASE
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    concat,
    either,
    one_of,
    optional,
    union,
    view,
    without,
)
from policylint.model.rule import Origin, Role

PROTECTED = Origin("a protected path, which no allow rule opens", Decision.ASK)
WORKING_FOLDER = Origin("reading inside the working folder", Decision.ALLOW)
DOCUMENTATION = Origin("a documentation site that needs no rule", Decision.ALLOW)
SILENT_TOOL = Origin("a tool that needs no permission", Decision.ALLOW)
NO_RULE = Origin("no rule matches", Decision.ASK, Role.DEFAULT)

_PROTECTED_FOLDERS = ".git .config/git .vscode .idea .husky .cargo .devcontainer .yarn .mvn"
_PROTECTED_FILES = """
    .gitconfig .gitmodules .bashrc .bash_profile .bash_login .bash_aliases .bash_logout .zshrc
    .zprofile .zshenv .zlogin .zlogout .profile .envrc .npmrc .yarnrc .yarnrc.yml .pnp.cjs
    .pnp.loader.mjs .pnpmfile.cjs bunfig.toml .bunfig.toml .bazelrc .bazelversion .bazeliskrc
    .pre-commit-config.yaml lefthook.yml lefthook.yaml .lefthook.yml .lefthook.yaml
    gradle-wrapper.properties maven-wrapper.properties .devcontainer.json .ripgreprc
    pyrightconfig.json .mcp.json .claude.json
"""
_DOCUMENTATION_SITES = """
    docs.python.org
"""

BELOW = optional("/", ANYTHING)


def inside(folders: Iterable[str]) -> Pattern:
    """These absolute folders, and all that lies in them."""
    return union(concat(folder.rstrip("/"), BELOW) for folder in folders)


@cache
def protected_paths() -> Pattern:
    own = concat(".claude", without(BELOW, concat("/worktrees", BELOW)))
    folders = concat(either(*_PROTECTED_FOLDERS.split()), BELOW)
    return view(LOWER_CASE, concat(ANYTHING, "/", either(own, folders, *_PROTECTED_FILES.split())))


@cache
def documentation_sites() -> Pattern:
    sites = (site.partition("/") for site in _DOCUMENTATION_SITES.split())
    rest = optional(one_of("/?"), ANYTHING)
    return union(urls_at(host, concat(path, rest) if path else ANYTHING) for host, _, path in sites)
