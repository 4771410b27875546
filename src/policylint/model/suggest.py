"""Finds the name that a mistyped one most likely stands for."""

from collections.abc import Iterable


def closest(name: str, known: Iterable[str], cutoff: float = 0.75) -> str | None:
    """Case, `_` and `-` make no difference."""
    from difflib import get_close_matches

    by_key = {_key(option): option for option in known}
    found = get_close_matches(_key(name), by_key, n=1, cutoff=cutoff)
    return by_key[found[0]] if found else None


def _key(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "")
