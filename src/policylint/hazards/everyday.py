"""Ordinary commands, options and files, from `rules/everyday.yaml`."""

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


@cache
def everyday() -> Everyday:
    keys = document("everyday.yaml").plain()
    return Everyday(**{key.replace("-", "_"): value for key, value in keys.items()})
