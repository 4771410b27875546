"""The agent-neutral way to name a set of actions, as used in invariants, `rules/` and edits."""

import posixpath
import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from policylint.model import command
from policylint.model.action import Action, Decision, Kind, Places
from policylint.model.pattern import ANYTHING, Pattern, concat, none_of, optional, repeat

_TOKEN = re.compile(r"\\\*|\*+|[^*\\]+|\\")
_IN_SEGMENT = repeat(none_of("/"))


def escape(text: str) -> str:
    return text.replace("*", r"\*")


def pieces(text: str) -> list[str]:
    r"""The literal text around each run of wildcards; `\*` is a literal star."""
    found = [""]
    for token in _TOKEN.findall(text):
        if token[0] == "*":
            found.append("")
        else:
            found[-1] += "*" if token == r"\*" else token
    return found


def wildcard(text: str, star: Pattern = ANYTHING) -> Pattern:
    """`text`, with each `*` standing for `star`."""
    first, *others = pieces(text)
    return concat(first, *(part for piece in others for part in (star, piece)))


def path_glob(text: str, places: Places) -> Pattern:
    """`*` stays inside one segment and `**` crosses segments. The root is the project."""
    folders = Places(escape(places.root), escape(places.home))
    segments = folders.absolute(text).split("/")[1:]
    parts: list[Pattern | str] = []
    for number, segment in enumerate(segments, 1):
        if segment == "**" and number < len(segments):
            parts.append(optional("/", ANYTHING))
        else:
            first, *others = (wildcard(part, _IN_SEGMENT) for part in re.split(r"\*\*+", segment))
            parts += ["/", first, *(part for other in others for part in (ANYTHING, other))]
    return concat(*parts)


class Glob(NamedTuple):
    """What a rule names. As in most agents, a shell glob's final ` *` may be left out."""

    kind: Kind
    text: str

    @property
    def is_exact(self) -> bool:
        return self.text.count("*") == self.text.count(r"\*")

    def pattern(self, places: Places) -> Pattern:
        return _pattern(self, places)

    def examples(self) -> list[Action]:
        """Members that a person might attempt, the plainest first."""
        return [*_examples(self)]


def are_exact(globs: Sequence[Glob]) -> bool:
    """There are some, and none has a wildcard."""
    return bool(globs) and all(glob.is_exact for glob in globs)


@lru_cache(maxsize=4096)
def _pattern(glob: Glob, places: Places) -> Pattern:
    if glob.kind.is_path:
        return path_glob(glob.text, places)
    if glob.kind is not Kind.SHELL:
        return wildcard(glob.text)
    if glob.text.endswith(" *"):
        return command.spelt(concat(wildcard(glob.text[:-2]), optional(" ", ANYTHING)))
    return command.spelt(wildcard(glob.text))


@lru_cache(maxsize=4096)
def _examples(glob: Glob) -> Sequence[Action]:
    text = glob.text
    if glob.is_exact:
        return [Action(glob.kind, pieces(text)[0])]
    if glob.kind.is_path:
        shallow = re.sub(r"(^|/)\*\*/", r"\1", text)
        texts = [_filled(shallow, "example"), _filled(text.replace("**/", "src/"), "example")]
        texts.append(_filled(shallow, ""))
        texts = [posixpath.normpath(path) for path in texts if not path.endswith("/")]
    elif glob.kind is Kind.SHELL:
        text = re.sub(r"(?<=\w)\*(?= )", "", text)  # `prod*` is `prod`, not `prodexample`
        bare = text.removesuffix("*").rstrip() if not text.endswith(r"\*") else text
        texts = [_filled(bare, "example"), _filled(text, "example")]
    elif glob.kind is Kind.FETCH:
        url = re.sub(r"^(http)?\*(://)?", "https://", text).removesuffix("*")
        texts = [_filled(url + "example.com/" * url.endswith("://"), "www")]
    else:
        texts = [_filled("*/*" if text == "*" and glob.kind is Kind.MCP else text, "example")]
    return [Action(glob.kind, value) for value in dict.fromkeys(texts) if value]


def _filled(text: str, filler: str) -> str:
    return filler.join(pieces(text))


class RuleSpec(NamedTuple):
    """A rule to write, in no agent's syntax."""

    decision: Decision
    glob: Glob
