"""Steps that are known to work, from `rules/recipes.yaml`."""

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from policylint.hazards.forms import for_tilde
from policylint.hazards.shelf import document

Values = Mapping[str, str]

_PLACEHOLDER = re.compile(r"(?<![\w<])[A-Z][A-Z_]+(?![\w>])")


def fill(template: str, values: Values) -> str:
    template = for_tilde(template) if values.get("FILE", "").startswith("~") else template
    return _PLACEHOLDER.sub(lambda found: values.get(found[0], found[0]), template)


def placeholders(template: str) -> list[str]:
    return _PLACEHOLDER.findall(template)


class RecipeLine(NamedTuple):
    """A command, and a regex for others that do as well. Its named groups set placeholders."""

    line: str
    like: str | None = None

    def among(self, lines: Sequence[str], values: Values) -> Iterator[tuple[str, Values]]:
        """Those of `lines` that it is like, and then itself; each with the values that it sets."""
        own = fill(self.line, values)
        if self.like is None:
            yield own, values
            return
        like = re.compile(fill(self.like, {name: re.escape(v) for name, v in values.items()}))
        for line in dict.fromkeys((*lines, own)):
            if found := like.fullmatch(line):
                yield line, {**values, **{k: v for k, v in found.groupdict().items() if v}}


class Recipe(NamedTuple):
    """Write any one file of `put`, run the lines, and `then` read a file."""

    run: tuple[RecipeLine, ...]
    put: Values
    then: str | None = None
    when: str | None = None
    note: str | None = None
    files: str | None = None
    outside: bool = False

    @property
    def texts(self) -> list[str]:
        return [*(own.line for own in self.run), *self.put, *self.put.values(), self.then or ""]


@cache
def recipes() -> Mapping[str, Sequence[Recipe]]:
    """By what they do: `reads`, `writes`, `changes`, `empties`, `launches` or `runs`."""
    return {name: [*map(_recipe, own)] for name, own in document("recipes.yaml").plain().items()}


def _recipe(keys: dict[str, Any]) -> Recipe:
    lines = keys["run"] if isinstance(keys["run"], list) else [keys["run"]]
    run = tuple(RecipeLine(own) if isinstance(own, str) else RecipeLine(**own) for own in lines)
    return Recipe(**{"put": {}, **keys, "run": run})
