"""A path as a word of a command."""

import shlex


def path_word(path: str) -> str:
    """The shell must still see the `~` of a path in the home folder."""
    return "~/" + shlex.quote(path[2:]) if path.startswith("~/") else shlex.quote(path)
