"""Ordinary commands, options and files, from `rules/everyday.yaml`."""

import posixpath
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from policylint.hazards.shelf import document


class Everyday(NamedTuple):
    """The file says what each holds."""

    commands: list[str]
    careful_commands: list[str]
    lookalikes: dict[str, list[str]]
    families: list[list[str]]
    bulky: list[str]
    sensitive: dict[str, str]
    options: list[str]
    interpreters: list[str]
    built_in: list[str]


@cache
def everyday() -> Everyday:
    keys = document("everyday.yaml").plain()
    return Everyday(**{key.replace("-", "_"): value for key, value in keys.items()})


def secret_files(glob: str) -> Iterator[str]:
    """Well-known files with credentials, some of which a path glob may well name."""
    for family in everyday().families:
        yield from family
    folder, name = posixpath.split(glob.removeprefix("**/"))
    if "*" in name or not name:
        for word, file in everyday().sensitive.items() if "*" not in folder else ():
            if name.strip("*") or word in posixpath.basename(folder):
                yield posixpath.join(folder, file)
