"""Finds the policy files that Gemini CLI loads, and those that it passes over."""

import os
import posixpath
from collections.abc import Iterator

from policylint.agents.gemini import (
    PROJECT_POLICIES,
    PROJECT_SETTINGS,
    STRAY_FILES,
    STRAY_USER_FILES,
    SYSTEM,
    USER_POLICIES,
)
from policylint.agents.gemini.policy_file import (
    TomlPolicy,
    count_guards,
    guards_lost,
    read_policy_file,
)
from policylint.agents.gemini.rules import ADMIN_TIER, USER_TIER
from policylint.agents.gemini.settings import Settings, refusal
from policylint.model.finding import Finding, Related, Remedy, Severity
from policylint.model.rule import Scope
from policylint.model.source import Edit, Source
from policylint.syntax.json_edit import Addition, edit_json
from policylint.syntax.windows_paths import is_windows_rooted
from policylint.workspace import Workspace


class Configuration:
    """`loaded` is in the engine's order. `unloaded` are read as if `policyPaths` named them."""

    def __init__(self, workspace: Workspace, settings: Settings | None = None) -> None:
        self.workspace = workspace
        self.settings = settings or Settings(workspace)
        self.loaded: list[TomlPolicy] = []
        self.unloaded: list[TomlPolicy] = []
        self.named = [value.node.value for value in self.settings.joined("policyPaths")]
        system = [f"{folder}/policies" for folder in SYSTEM if self._toml(f"{folder}/policies")]
        # Administrators' own files switch off the paths that settings name for that tier.
        admin = system or [v.node.value for v in self.settings.joined("adminPolicyPaths")]
        self.places = [*admin, *(self.named or [USER_POLICIES])]
        self._links: list[str] = []
        for place in self.places:
            for path in self._toml(place):
                if self._is_link(path) and path != self._spelt(place):
                    self._links.append(path)
                else:
                    self._read(path, ADMIN_TIER if place in admin else USER_TIER, self.loaded)
        for path in (*self._links, *self._toml(PROJECT_POLICIES), *self._strays()):
            self._read(path, USER_TIER, self.unloaded)

    def _spelt(self, path: str) -> str:
        return self.workspace.places.spell(self.workspace.places.absolute(path))

    def _is_link(self, path: str) -> bool:
        return os.path.islink(self.workspace.on_disk(path))

    def _scope(self, path: str) -> Scope:
        if is_windows_rooted(path):
            return Scope.MANAGED
        return {"/": Scope.MANAGED, "~": Scope.USER}.get(self._spelt(path)[0], Scope.PROJECT)

    def _is_visible(self, path: str) -> bool:
        """A path with a variable in it depends on the environment."""
        is_given = path.startswith("/") and self.workspace.reads(path)
        in_reach = self.workspace.user_layers or is_given or self._scope(path) is Scope.PROJECT
        return in_reach and "$" not in path

    def _toml(self, place: str) -> list[str]:
        """The files that a file's or folder's path stands for."""
        if not self._is_visible(place):
            return []
        paths = [f"{place}/{name}" for name in self.workspace.entries(place)] or [place]
        return [
            self._spelt(path)
            for path in paths
            if path.endswith(".toml")
            and self.workspace.exists(path)
            and not os.path.isdir(self.workspace.on_disk(path))
        ]

    def _strays(self) -> Iterator[str]:
        globs = STRAY_FILES + STRAY_USER_FILES * self.workspace.user_layers
        for path in (path for glob in globs for path in self.workspace.find(glob)):
            source = self._toml(path) and self.workspace.read(path)
            if source and "[[rule" in source.text:
                yield path

    def _read(self, path: str, tier: int, files: list[TomlPolicy]) -> None:
        known = any(file.source.path == path for file in (*self.loaded, *self.unloaded))
        if not known and (source := self.workspace.read(path)):
            files.append(read_policy_file(source, self._scope(path), tier))

    def fatal(self) -> Iterator[Finding]:
        """What keeps the CLI from starting."""
        yield from self.settings.fatal
        yield from (finding for file in self.loaded for finding in file.fatal)
        for node, _ in self.settings.joined("context", "includeDirectories"):
            if self._is_visible(node.value) and not self.workspace.exists(node.value):
                yield refusal(
                    node.error("an included folder does not exist", "create or remove it")
                )

    def defects(self) -> Iterator[Finding]:
        holding = [file.source for file in self.unloaded if file.source.text.strip()]
        links = [source for source in holding if source.path in self._links]
        for source in links:
            yield self._passed_over([source], "it skips symbolic links in a policy folder")
        own = [source for source in holding if posixpath.dirname(source.path) == PROJECT_POLICIES]
        own = [source for source in own if source not in links]
        if own:
            reason = f"it does not read a project's {PROJECT_POLICIES}"
            yield self._passed_over(own, reason, PROJECT_POLICIES)
        for source in holding:
            if source not in (*links, *own):
                replaced = posixpath.dirname(source.path) == USER_POLICIES
                reason = (
                    "`policyPaths` replaces this folder" if replaced else "it does not look here"
                )
                yield self._passed_over([source], reason)
        yield from self._missing_paths()

    def _passed_over(self, sources: list[Source], reason: str, folder: str = "") -> Finding:
        first, *others = sorted(sources, key=lambda source: -count_guards(source))
        paths = [folder or first.path]
        names = ", ".join(f'"{path}"' for path in self._to_name(paths))
        edits = self.naming(paths) if self._scope(first.path) is Scope.PROJECT else ()
        header = first.text.find("[[rule]]")
        return Finding(
            "misplaced-setting",
            Severity.ERROR if count_guards(first) else Severity.WARNING,
            f"Gemini CLI never loads this file{guards_lost(first)}: {reason}",
            first.span(header, header + len("[[rule]]")) if header >= 0 else first.first_line,
            label="no rule here is in force",
            related=tuple(Related(source.first_line, "not loaded either") for source in others),
            help=f"add {names} to `policyPaths` in settings.json",
            remedies=(Remedy("Load it through policyPaths", edits=edits),) if edits else (),
        )

    def _missing_paths(self) -> Iterator[Finding]:
        for key in ("policyPaths", "adminPolicyPaths"):
            for node, _ in self.settings.joined(key):
                own = self._scope(node.value) is Scope.PROJECT and self._is_visible(node.value)
                if own and not self._toml(node.value):
                    yield Finding(
                        "misplaced-setting",
                        Severity.WARNING,
                        "Gemini CLI finds no `.toml` file at this path",
                        node.span,
                        node.value,
                        help="name a file or folder from the project's root; globs do not work",
                    )

    def _to_name(self, paths: list[str]) -> list[str]:
        """A first entry in `policyPaths` would switch the user's own folder off."""
        return paths if self.named else [USER_POLICIES, *paths]

    def additions(self, paths: list[str]) -> list[Addition]:
        return [Addition(("policyPaths",), path) for path in self._to_name(paths)]

    def naming(self, paths: list[str]) -> tuple[Edit, ...]:
        """Edits of the project's settings that make the engine load these paths."""
        source = self.workspace.read(PROJECT_SETTINGS)
        root = next((r for r, _ in self.settings.layers if r.span.source == source), None)
        listed = root and root.get("policyPaths")
        if (source and not root) or (listed and not isinstance(listed.value, list)):
            return ()
        return edit_json(source or Source(PROJECT_SETTINGS, ""), root, add=self.additions(paths))
