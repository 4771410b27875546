"""Recognises paths that were written for Windows. The model has POSIX paths only."""

import re

_ROOTED = r"[A-Za-z]:[\\/]|\\\\\w|%\w+%(?:[\\/]|\Z)"
_SEPARATOR = r"[\w.~*)]\\(?:[\w.*]|\Z)"
_REGEX = r"\A(?:\^|\.\*)|\$\Z"


def is_windows_rooted(path: str) -> bool:
    """Whether it starts at a drive, a network share or a `%VARIABLE%`."""
    return re.match(_ROOTED, path) is not None


def with_slashes(path: str) -> str | None:
    """None unless backslashes seem to separate its folders."""
    if "\\" not in path or not re.search(_SEPARATOR, path) or re.search(_REGEX, path):
        return None
    return re.sub(r"\\+", "/", path)


def is_windows_path(path: str) -> bool:
    return is_windows_rooted(path) or with_slashes(path) is not None
