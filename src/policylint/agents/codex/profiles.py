"""What the sandbox grants, from `sandbox_mode` or from a permission profile."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from policylint.agents.codex.config import Config, is_on, merge
from policylint.model.action import Decision, Places
from policylint.model.errors import ParseError
from policylint.model.limits import check_pattern
from policylint.model.rule import Origin, Role
from policylint.syntax.document import Node, did_you_mean
from policylint.syntax.nodes import items, key_of, members

MODES = {
    ":read-only": "read-only",
    ":workspace": "workspace-write",
    ":danger-full-access": "danger-full-access",
}
_ROOTS = ":workspace_roots"
_SPECIAL = {
    ":root": ("/",),
    ":slash_tmp": ("/tmp",),
    ":tmpdir": (),  # it differs from one machine to the next
    ":minimal": ("/bin", "/etc", "/lib", "/lib64", "/sbin", "/usr"),
}
SPECIAL_PATHS = (*_SPECIAL, _ROOTS, ":project_roots")
_PARENTS: dict[str, dict[str, str]] = {
    ":read-only": {":root": "read"},
    ":workspace": {":root": "read", _ROOTS: "write", ":slash_tmp": "write"},
}
GLOB_SIGN = re.compile(r"[*?\[\]]")
_WINDOWS_PATH = re.compile(r"[A-Za-z]:[\\/]|\\\\|~\\")


class Grant(NamedTuple):
    """`read`, `write` or `deny` for a path and all below it, or for a `glob` below it."""

    path: str
    access: str
    origin: Origin
    glob: str = ""


class Profile(NamedTuple):
    """`network` is the setting that opens it, and `table` a custom profile and its ancestors."""

    origin: Origin
    grants: tuple[Grant, ...] = ()
    network: Origin | None = None
    table: Node | None = None
    is_unconfined: bool = False

    @property
    def hides_files(self) -> bool:
        return any(grant.access == "deny" for grant in self.grants)

    @property
    def writes_everywhere(self) -> bool:
        narrowed = any(grant.access != "write" and grant.path != "/" for grant in self.grants)
        at_root = any(grant.access == "write" and grant.path == "/" for grant in self.grants)
        return at_root and not narrowed

    @property
    def mode(self) -> str:
        if self.writes_everywhere:
            return "danger-full-access"
        return "workspace-write" if any(g.access == "write" for g in self.grants) else "read-only"


def selector(config: Config) -> tuple[str, Node] | None:
    """The strongest layer with either key decides which is used; within one, the profile does."""
    for document in reversed(config.documents):
        for key in ("default_permissions", "sandbox_mode"):
            if node := document.get(key):
                return key, node
    return None


def built_in(mode: str, origin: Origin, places: Places) -> Profile:
    if mode == "danger-full-access":
        return Profile(origin, (Grant("/", "write", origin),), origin, is_unconfined=True)
    writable = (places.root, "/tmp") if mode == "workspace-write" else ()
    grants = (Grant(path, "write", origin) for path in writable)
    return Profile(origin, (Grant("/", "read", origin), *grants))


def from_mode(config: Config, mode: str, origin: Origin, places: Places) -> Profile:
    profile = built_in(mode, origin, places)
    if mode != "workspace-write":
        return profile
    options = members(config.merged.get("sandbox_workspace_write"))
    grants = list(profile.grants[: 2 if is_on(options.get("exclude_slash_tmp")) else 3])
    for root in items(options.get("writable_roots")):
        if not _WINDOWS_PATH.match(root.value):
            path = beside_its_file(root, places)
            grants.append(Grant(path, "write", config.origin(root, Decision.ALLOW)))
    return profile._replace(
        grants=tuple(grants), network=_switch(config, options.get("network_access"))
    )


def beside_its_file(path: Node, places: Places) -> str:
    folder = posixpath.dirname(places.absolute(path.span.source.path))
    return places._replace(root=folder).absolute(path.value)


def _switch(config: Config, node: Node | None) -> Origin | None:
    return config.origin(node, Decision.ALLOW) if node and is_on(node) else None


def from_name(config: Config, name: Node, places: Places) -> Profile:
    """Raises a `ParseError` for a profile that Codex refuses."""
    origin = config.origin(name, Decision.ALLOW)
    if name.value in MODES:
        return built_in(MODES[name.value], origin, places)
    table, inherited = _with_ancestors(config, name)
    extra = members(table.get("workspace_roots"))
    roots = [places.root, *(places.absolute(path) for path, on in extra.items() if is_on(on))]
    written = members(table.get("filesystem"))
    grants = []
    for key, access in inherited.items():
        own = written.get(key)
        if own is None or (isinstance(own.value, dict) and key == _ROOTS and "." not in own.value):
            grants += [Grant(path, access, origin) for path in _SPECIAL.get(key, roots)]
    for key, node in written.items():
        if key != "glob_scan_max_depth":
            grants += _grants(config, key, node, roots, places)
    return Profile(origin, tuple(grants), _switch(config, table.get("network", "enabled")), table)


def _with_ancestors(config: Config, name: Node) -> tuple[Node, dict[str, str]]:
    defined = members(config.merged.get("permissions")) | members(
        config.requirements.get("permissions")
    )
    chain: list[Node] = []
    link: Node | None = name
    while link and link.value not in _PARENTS:
        if link.value not in defined:
            help = did_you_mean(link.value, [*defined, *(_PARENTS if chain else MODES)])
            verb = "extend" if chain else "use"
            raise link.error(f"there is no profile {link.value!r} to {verb}", help)
        if defined[link.value] in chain:
            raise link.error(f"the profile {link.value!r} extends itself")
        chain.append(defined[link.value])
        link = chain[-1].get("extends")
    return merge(reversed(chain)), _PARENTS[link.value] if link else {}


def _grants(
    config: Config, key: str, node: Node, roots: list[str], places: Places
) -> Iterator[Grant]:
    where = key_of(node)
    if _WINDOWS_PATH.match(key) or (key.startswith(":") and key not in SPECIAL_PATHS):
        return
    if not re.match(r"[:/]|~(/|$)", key):
        help = f'for a path in the project, put it under "{_ROOTS}"'
        raise ParseError(f"the path {key!r} must begin with `/`, `~/` or `:`", where, help)
    if key.startswith(":"):
        bases, own = _SPECIAL.get(key, roots), ""
    else:
        bases, own = [places.home if key[0] == "~" else "/"], key.removeprefix("~").lstrip("/")
    below = node.value if isinstance(node.value, dict) else {".": node}
    for subpath, value in below.items():
        where = key_of(value)
        if subpath != "." and (key in _SPECIAL or re.search(r"^\.?/|(^|/)\.\.(/|$)|^$", subpath)):
            help = "write it with no leading `./` or `/`, and no `..`"
            raise ParseError(f"{subpath!r} is not a path below {key!r}", where, help)
        path = posixpath.normpath(posixpath.join(own, subpath))
        denies = value.value in ("deny", "none")
        if not denies and GLOB_SIGN.search(path := re.sub(r"(^|/)\*\*$", "", path)):
            help = "name a file or a folder; only `deny` takes a glob"
            raise ParseError(f"a glob cannot be given {value.value!r}", where, help)
        if denies:
            origin = config.origin(value, Decision.DENY, Role.RULE)
        else:
            origin = config.origin(value, Decision.ALLOW)
        for base in bases:
            yield grant_below(base, path, "deny" if denies else value.value, origin)


def grant_below(base: str, path: str, access: str, origin: Origin) -> Grant:
    check_pattern(path, origin.span, "")
    if GLOB_SIGN.search(path):
        return Grant(base, access, origin, path)
    return Grant(posixpath.normpath(posixpath.join(base, path)), access, origin)
