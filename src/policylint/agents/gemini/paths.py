"""What the file tools refuse or ask about, whatever the rules say."""

import re
from collections.abc import Iterator
from functools import cache

from policylint.agents.entries import fixed
from policylint.agents.gemini.ignore_lines import as_read
from policylint.agents.gemini.settings import Settings
from policylint.agents.gemini.tools import SEARCH
from policylint.model import charset
from policylint.model.action import Decision, Kind, Places
from policylint.model.errors import PolicylintError
from policylint.model.limits import check_pattern, check_rule_count
from policylint.model.pattern import (
    ANY_CHAR,
    ANYTHING,
    NOTHING,
    Pattern,
    complement,
    concat,
    either,
    intersection,
    none_of,
    one_of,
    optional,
    repeat,
    union,
    view,
)
from policylint.model.policy import Side, SideRead
from policylint.model.rule import Origin, Rule
from policylint.model.source import Source
from policylint.syntax.gitignore import IgnoreLine, escape
from policylint.workspace import Workspace

BUILD_FILE = Origin("build files always prompt", Decision.ASK)
_OUTSIDE = Origin("file tools stay inside the project", Decision.DENY)
_PROTECTED = Origin("file tools refuse .env, .git and node_modules", Decision.DENY)
_GARBLED = Origin("file tools refuse a long path with `...` or a quote", Decision.DENY)

_BUILD_NAMES = """BUILD WORKSPACE .bazelrc .blazerc Makefile makefile GNUmakefile CMakeLists.txt
    package.json package-lock.json pnpm-lock.yaml yarn.lock bun.lockb setup.py setup.cfg
    pyproject.toml go.mod go.sum Cargo.toml Cargo.lock pom.xml build.gradle build.gradle.kts
    settings.gradle settings.gradle.kts"""
_BUILD_EXTENSIONS = (".bzl", ".bazel", ".bzlmod", ".mk", ".cmake")
_NAME = repeat(none_of("/"))
_BELOW = optional("/", ANYTHING)


@cache
def build_files() -> Pattern:
    container = concat(either("Dockerfile", "Containerfile"), optional(".", _NAME))
    by_extension = concat(none_of("/"), _NAME, view(charset.LOWER_CASE, either(*_BUILD_EXTENSIONS)))
    return concat(ANYTHING, "/", either(*_BUILD_NAMES.split(), container, by_extension))


def refusals(kind: Kind, places: Places, settings: Settings) -> list[Rule]:
    extra = [item.node.value for item in settings.joined("context", "includeDirectories")]
    folders = either(*(places.absolute(folder).rstrip("/") for folder in (".", *extra)))
    slug = re.sub(r"[^a-z0-9]+", "-", places.root.rpartition("/")[2].lower()).strip("-")
    scratch = places.absolute(f"~/.gemini/tmp/{slug or 'project'}")
    reachable = either(concat(either(folders, scratch), _BELOW), f"{places.home}/.gemini/GEMINI.md")
    if kind is Kind.WRITE and settings.mode == "autoEdit":
        reachable = concat(folders, _BELOW)
    name = either(".git", ".env", "node_modules", concat("gha-creds-", _NAME, ".json"))
    segment = concat(name, repeat(one_of(". ")), optional(one_of(":/\\"), ANYTHING))
    protected = concat(folders, _BELOW, one_of("/\\"), view(charset.LOWER_CASE, segment))
    garbled = intersection([concat(ANYTHING, either('"', "..."), ANYTHING), repeat(ANY_CHAR, 21)])
    return [
        fixed(kind, complement(reachable), _OUTSIDE),
        fixed(kind, protected, _PROTECTED),
        fixed(kind, garbled, _GARBLED),
    ]


def side_reads(places: Places, settings: Settings) -> Iterator[SideRead]:
    reachable = complement(refusals(Kind.READ, places, settings)[0].pattern)
    reason = "a search of a folder shows all its files, also `.env` and ignored ones"
    named = ("dir_path", "FOLDER"), ("include_pattern", "NAME"), ("no_ignore", True)
    yield SideRead(SEARCH, Side.CALL, reachable, reason, (("pattern", "."), *named))
    reason = "an `@` line in it loads any file of the project"
    yield SideRead("GEMINI.md", Side.IMPORT, reachable, reason, written=("**/GEMINI.md",))


def ignore_files(workspace: Workspace, settings: Settings) -> list[Source]:
    """Those whose files `read_file` refuses. A later one's `!` lines undo an earlier one's."""
    filtering = ("context", "fileFiltering")
    paths = [item.node.value for item in settings.joined(*filtering, "customIgnoreFilePaths")]
    if settings.is_set(*filtering, "respectGeminiIgnore", default=True):
        paths.insert(0, ".geminiignore")
    if settings.is_set(*filtering, "respectGitIgnore", default=True):
        paths[:0] = [".gitignore", *workspace.find("*/.gitignore")]
    found = []
    for path in paths:
        try:
            found.append(workspace.read(path))
        except PolicylintError:  # the engine passes over what it cannot read
            continue
    return [source for source in found if source]


def _lines(source: Source) -> Iterator[IgnoreLine]:
    """In lower case, and from the project's root."""
    folder, _, name = source.path.translate(charset.LOWER_CASE.table).rpartition("/")
    lead = (escape(folder),) if folder and name == ".gitignore" else ()
    texts = source.text.translate(charset.LOWER_CASE.table).splitlines()
    check_rule_count(len(texts), source.first_line)
    for text in texts:
        is_comment = text.lstrip().startswith("#")
        check_pattern(text, source.first_line, "*?" * (not is_comment))
        if not is_comment and (line := IgnoreLine.parse(as_read(text.lstrip()))):
            yield line._replace(segments=lead + line.segments)


def ignored(sources: list[Source], places: Places) -> Iterator[Rule]:
    lines = [(source.path, line) for source in sources for line in _lines(source)]
    by_file: dict[str, list[Pattern]] = {source.path: [] for source in sources}
    exceptions: list[IgnoreLine] = []
    for path, line in reversed(lines):
        if line.negated:
            exceptions.append(line)
        else:
            by_file[path].append(line.ignored(exceptions))
    for path, patterns in by_file.items():
        if (names := union(patterns)) is not NOTHING:
            pattern = concat(places.root.rstrip("/"), "/", view(charset.LOWER_CASE, names))
            yield fixed(Kind.READ, pattern, Origin(f"{path} hides files", Decision.DENY))
