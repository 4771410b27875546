"""The paths and sites that Claude Code treats specially, whatever the rules say."""

import re
from collections.abc import Iterable
from functools import cache, lru_cache

from policylint.agents.claude import files
from policylint.agents.claude.tool_rules import PORT, SCHEME
from policylint.model.action import Decision, Places
from policylint.model.charset import LOWER_CASE
from policylint.model.pattern import (
    ANYTHING,
    Pattern,
    concat,
    deferred,
    either,
    one_of,
    optional,
    union,
    view,
    without,
)
from policylint.model.rule import Origin, Role

PROTECTED = Origin("a protected path, which no allow rule opens", Decision.ASK)
MISLEADING = Origin("a name that Windows would take for another file", Decision.ASK)
WORKING_FOLDER = Origin("reading inside the working folder", Decision.ALLOW)
OWN_NOTES = Origin("Claude Code's own memory and working files", Decision.ALLOW)
DOCUMENTATION = Origin("a documentation site that needs no rule", Decision.ALLOW)
SILENT_TOOL = Origin("a tool that needs no permission", Decision.ALLOW)
NO_RULE = Origin("no rule matches", Decision.ASK, Role.DEFAULT)

_PROTECTED_FOLDERS = """
    .git .config/git .vscode .idea .husky .lefthook .cargo .devcontainer .yarn .mvn
"""
_PROTECTED_FILES = """
    .gitconfig .gitmodules .bashrc .bash_profile .bash_login .bash_aliases .bash_logout .zshrc
    .zprofile .zshenv .zlogin .zlogout .profile .envrc .npmrc .yarnrc .yarnrc.yml .pnp.cjs .pnp.js
    .pnp.loader.mjs .pnpmfile.cjs .pnpmfile.mjs bunfig.toml .bunfig.toml .bazelrc .bazelversion
    .bazeliskrc .pre-commit-config.yaml .pre-commit-config.yml prek.toml gradle-wrapper.properties
    maven-wrapper.properties .devcontainer.json .ripgreprc pyrightconfig.json .mcp.json .claude.json
"""
_DOCUMENTATION_SITES = """
    agentskills.io angular.io asp.net blazor.net bun.sh claude.com/docs cloud.google.com
    code.claude.com cypress.io d3js.org dev.mysql.com dev.wix.com/docs devcenter.heroku.com
    developer.android.com developer.apple.com developer.mozilla.org doc.rust-lang.org
    docs.aws.amazon.com docs.djangoproject.com docs.flutter.dev docs.getdbt.com docs.netlify.com
    docs.oracle.com docs.python.org docs.spring.io docs.stripe.com docs.swift.org docs.unity.com
    docs.unrealengine.com dotnet.microsoft.com en.cppreference.com expressjs.com
    fastapi.tiangolo.com flask.palletsprojects.com getbootstrap.com git-scm.com
    github.com/anthropic-experimental github.com/anthropics go.dev/doc go.dev/ref gradle.org
    graphql.org hibernate.org httpd.apache.org huggingface.co/docs jestjs.io jquery.com jupyter.org
    keras.io kotlinlang.org kubernetes.io laravel.com learn.microsoft.com matplotlib.org
    maven.apache.org modelcontextprotocol.io nextjs.org nginx.org nodejs.org numpy.org
    pandas.pydata.org platform.claude.com prisma.io pytorch.org react.dev reactnative.dev
    reactrouter.com redis.io redux.js.org requests.readthedocs.io ruby-doc.org scikit-learn.org
    selenium.dev spark.apache.org symfony.com tailwindcss.com threejs.org tomcat.apache.org
    vercel.com/docs vuejs.org webpack.js.org wordpress.org/documentation www.ansible.com
    www.docker.com www.kaggle.com/docs www.mongodb.com www.php.net www.postgresql.org www.sqlite.org
    www.tensorflow.org www.terraform.io www.typescriptlang.org
"""

BELOW = optional("/", ANYTHING)


def inside(folders: Iterable[str]) -> Pattern:
    """These absolute folders, and all that lies in them."""
    return union(concat(folder.rstrip("/"), BELOW) for folder in folders)


@cache
def protected_paths() -> Pattern:
    own = concat(".claude", without(BELOW, concat("/worktrees", BELOW)))
    folders = concat(either(*_PROTECTED_FOLDERS.split()), BELOW)
    formats = either("yml", "yaml", "toml", "json", "jsonc")
    lefthook = concat(optional("."), "lefthook", optional("-local"), ".", formats)
    named = concat(ANYTHING, "/", either(own, folders, lefthook, *_PROTECTED_FILES.split()))
    managed = inside([files.MANAGED, files.MANAGED_DROP_INS.removesuffix("/*.json")])
    return either(view(LOWER_CASE, named), managed)


@lru_cache(maxsize=16)
def own_notes(places: Places, *, writing: bool) -> Pattern:
    own = f"{places.home}/.claude"
    sessions = f"{own}/projects/{re.sub('[^A-Za-z0-9]', '-', places.root)}"
    if not writing:
        return inside([sessions, f"{own}/tasks", f"{own}/teams", f"{own}/agent-memory"])
    project = f"{places.root}/.claude"
    memories = [f"{sessions}/memory/", f"{own}/agent-memory/", f"{project}/agent-memory/"]
    memories.append(f"{project}/agent-memory-local/")
    guarded = concat(optional(ANYTHING, "/"), either(".claude", *_PROTECTED_FOLDERS.split()), "/")
    notes = without(concat(ANYTHING, ".md"), view(LOWER_CASE, concat(guarded, ANYTHING)))
    return either(concat(either(*memories), notes), f"{project}/launch.json")


@cache
def documentation_sites() -> Pattern:
    def sites() -> Pattern:
        rest = optional(one_of("/?"), ANYTHING)
        return union(
            concat(host, PORT, "/", concat(path, rest) if path else ANYTHING)
            for host, _, path in (site.partition("/") for site in _DOCUMENTATION_SITES.split())
        )

    return concat(SCHEME, deferred(sites, nullable=False))
