"""OpenCode's wildcard matching, which is the same for keys, commands and paths."""

from collections.abc import Iterable
from functools import lru_cache

from policylint.agents.opencode.config import Permission
from policylint.model.pattern import Pattern, one_of
from policylint.syntax.wildcard import wildcards, with_arguments

_EITHER_SLASH = one_of("/\\")


@lru_cache(maxsize=4096)
def language(text: str, *, backslashes: bool = False) -> Pattern:
    """A final ` *` may be left out. With `backslashes`, a `/` matches one of those too."""
    body = wildcards(text.removesuffix(" *"), slash=_EITHER_SLASH if backslashes else "/")
    return with_arguments(body) if text.endswith(" *") else body


def has_wildcard(text: str) -> bool:
    return "*" in text or "?" in text


def deciding(entries: Iterable[Permission], permission: str) -> list[Permission]:
    """The entries that apply to a permission, in order of precedence."""
    return [entry for entry in entries if language(entry.key).matches(permission)][::-1]
