"""Text that lies inside a YAML string, such as a script or JSON, with its places in the file."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from policylint.model.errors import ParseError
from policylint.model.source import Source, Span
from policylint.syntax.document import Node
from policylint.syntax.json import parse_json

# What stands for a value that is only known when the job runs.
UNKNOWN = re.compile("\u2039[^\u203a]*\u203a")

_PIECE = re.compile(
    r"""(?s)\$\{(\w+)\}|\$(\w+)|\$\{[^}]*\}|\$[@*]|\$\((?:[^()]|\([^()]*\))*\)|`[^`]*`|\\.|."""
)

_WIDEST_GAP = 80  # of indentation, or of an expression

Lookup = Callable[[str], "Excerpt | None"]


class Excerpt(NamedTuple):
    """`offsets` has the place of each character. `is_open`: it may stand for several words."""

    text: str
    offsets: Sequence[int]
    whole: Span
    is_open: bool = False

    @classmethod
    def of(cls, node: Node) -> "Excerpt":
        """Each character lies at its next occurrence, which passes over quotes and indentation."""
        span, raw = node.span, node.span.text
        text = node.value if isinstance(node.value, str) else raw if node.value else ""
        at = raw.find("\n") + 1 if raw[:1] in ("|", ">") else int(raw[:1] in ("'", '"'))
        offsets = []
        for character in text:
            is_escape = character.isspace() and raw[at : at + 2] in ("\\n", "\\t")
            found = at if character.isspace() else raw.find(character, at)
            offsets.append(span.start + min(max(found, at), len(raw) - 1))
            if found >= 0 and (not character.isspace() or raw[at : at + 1].isspace() or is_escape):
                at = found + 1 + is_escape
        return cls(text, offsets, span)

    @property
    def span(self) -> Span:
        if not self.offsets:
            return self.whole
        # A variable's value lies elsewhere, so the span ends before the first jump.
        steps = pairwise((*self.offsets, -1))
        last = next(here for here, there in steps if not here <= there <= here + _WIDEST_GAP)
        return self.whole._replace(start=self.offsets[0], end=last + 1)

    @property
    def is_known(self) -> bool:
        return not UNKNOWN.search(self.text)

    def cut(self, start: int, end: int | None = None) -> "Excerpt":
        return self._replace(text=self.text[start:end], offsets=self.offsets[start:end])

    def pieces(self, regex: str) -> Iterator["Excerpt"]:
        return (self.cut(*found.span()) for found in re.finditer(regex, self.text))

    def joined(self, parts: Sequence["Excerpt"]) -> "Excerpt":
        offsets = [offset for part in parts for offset in part.offsets]
        return self._replace(text="".join(part.text for part in parts), offsets=offsets)

    def as_unknown(self) -> "Excerpt":
        name = re.sub(r"[^\w.-]+", "_", self.text).strip("_")[:60]
        offsets = [self.offsets[0]] * (len(name) + 1) + [self.offsets[-1]]
        return self._replace(text=f"\u2039{name}\u203a", offsets=offsets)

    def expanded(self, regex: str, lookup: Lookup) -> "Excerpt":
        """With each match replaced by the value that its first group names."""
        parts, done = [], 0
        for found in re.finditer(regex, self.text):
            value = lookup(found[1].strip()) or self.cut(*found.span()).as_unknown()
            parts += [self.cut(done, found.start()), value]
            done = found.end()
        return self.joined([*parts, self.cut(done)]) if parts else self

    def words(self, lookup: Lookup) -> list["Excerpt"]:
        """As a shell splits and unquotes them."""
        words: list[Excerpt] = []
        parts: list[Excerpt] = []
        quote, is_open = "", False

        def end_word() -> None:
            nonlocal is_open
            if parts:
                words.append(self.joined(parts)._replace(is_open=is_open))
            parts.clear()
            is_open = False

        at = 0
        while at < len(self.text):
            found = _PIECE.match(self.text, at)
            assert found
            piece = self.cut(at, at + 1 if quote == "'" else found.end())
            text, at = piece.text, at + len(piece.text)
            if text == quote or (not quote and text in ("'", '"')):
                quote = "" if quote else text
                parts.append(piece.cut(0, 0))
            elif text.isspace() and not quote:
                end_word()
            elif len(text) == 1:
                parts.append(piece)
                is_open |= text == "\u2039" and not quote
            elif text[0] == "\\":
                is_kept = quote and text[1] not in '"\\$`'
                parts += [] if text[1] == "\n" else [piece if is_kept else piece.cut(1)]
            elif (value := lookup(found[1] or found[2] or "")) is None:
                parts.append(piece.as_unknown())
                is_open |= not quote or "@" in text
            else:
                for part in [value] if quote else value.pieces(r"\s+|\S+"):
                    if part.text.isspace() and not quote:
                        end_word()
                    else:
                        parts.append(part)
                        is_open |= not quote and not part.is_known
        end_word()
        return words

    def json(self, *, comments: bool = False) -> Node:
        """Raises a `ParseError`. An unknown value that stands bare is taken for null."""
        bare = r'"(?:[^"\\]|\\.)*+"|(' + UNKNOWN.pattern + ")"
        text = re.sub(bare, lambda m: "null".ljust(len(m[0])) if m[1] else m[0], self.text)
        text = text if len(text) == len(self.text) else self.text

        def placed(span: Span) -> Span:
            return self.cut(span.start, span.end).span

        try:
            root = parse_json(Source(self.whole.source.path, text), comments=comments)
        except ParseError as error:
            span = placed(error.span) if error.span else self.span
            raise ParseError(error.message, span, error.help) from None
        pending = [root]
        while pending:
            node = pending.pop()
            pending += node.as_written()
            node.span, node.key_span = placed(node.span), node.key_span and placed(node.key_span)
        return root
