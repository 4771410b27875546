"""The bundled program files, of which only the entries that are asked for are parsed."""

import os
import re
from functools import cache
from typing import NamedTuple

from policylint.data import RULES_FOLDER
from policylint.model.source import Source
from policylint.syntax.document import Node
from policylint.syntax.yaml import parse_yaml

_KEY = re.compile(r"""\n["']?([^\s#"'][^:\n"']*)""")


class Entry(NamedTuple):
    """One top-level key of a file, with its part of the text."""

    key: str
    source: Source
    start: int
    end: int

    def mentions(self, text: str) -> bool:
        return self.source.text.find(text, self.start, self.end) >= 0

    @property
    def is_complete(self) -> bool:
        """Whether the program itself is `harmless`, told without parsing it where that is plain."""
        if self.mentions("\n  otherwise: harmless"):
            return True
        if not self.mentions("harmless"):
            return False
        node = self.parse()
        return isinstance(node.value, str) or node.get("otherwise") is not None

    def parse(self) -> Node:
        (node,) = parse_yaml(self.source, self.start, self.end).mapping().values()
        return node


def bundled(name: str) -> Source:
    with open(os.path.join(RULES_FOLDER, name), "rb") as file:
        return Source(f"rules/{name}", file.read().decode())


@cache
def entries() -> list[Entry]:
    found = []
    for name in sorted(os.listdir(os.path.join(RULES_FOLDER, "programs"))):
        if name.endswith(".yaml"):
            source = bundled(f"programs/{name}")
            keys = list(_KEY.finditer("\n" + source.text))
            ends = [key.start() for key in keys[1:]] + [len(source.text)]
            found += [Entry(k[1], source, k.start(), e) for k, e in zip(keys, ends, strict=False)]
    return found
