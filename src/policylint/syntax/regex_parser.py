"""Reads a JavaScript regular expression, the web's legacy forms included, into a small tree."""

from __future__ import annotations

import re
from functools import cache

from policylint.model import charset
from policylint.model.charset import CharSet
from policylint.model.errors import LimitError, ParseError
from policylint.model.limits import MAX_NESTING, MAX_PATTERN_LENGTH, MAX_REPETITION
from policylint.syntax.regex_tree import (
    ANY_TEXT,
    LINE_ENDS,
    SPACE,
    WORD,
    Ahead,
    Alternation,
    Behind,
    Loop,
    Sequence,
    Tree,
    Untranslated,
)

_CLASSES = {"d": charset.DIGITS, "w": WORD, "s": SPACE}
_CONTROLS = {"t": "\t", "n": "\n", "v": "\v", "f": "\f", "r": "\r"}
_COUNTS = {"*": (0, None), "+": (1, None), "?": (0, 1)}
_QUANTIFIER = r"([*+?]|\{([0-9]+)(,?)([0-9]*)\})\??"
_GROUP_NAME = r"<([^\W\d][\w$]*|\$[\w$]*)>"


def parse(text: str, flags: str, modifiers: bool) -> Tree:
    if len(text) > MAX_PATTERN_LENGTH:
        raise LimitError(f"a regex is longer than the limit of {MAX_PATTERN_LENGTH:,} characters")
    if len(set(flags)) < len(flags) or set(flags) - set("dgimsuvy") or {"u", "v"} <= set(flags):
        raise ParseError(f"invalid flags `{flags}`")
    if "v" in flags and "[" in text:
        return Untranslated(ANY_TEXT, "a class under the `v` flag")
    parser = _Parser(text, flags, modifiers)
    if not modifiers and len(set(parser.names)) < len(parser.names):
        raise ParseError("two groups have one name")
    tree = parser.choice(0)
    if parser.at < len(text):
        raise ParseError("a `)` closes no group")
    return tree


class _Parser:
    def __init__(self, text: str, flags: str, modifiers: bool) -> None:
        self.text = text
        self.at = 0
        self.flags = set(flags)
        self.modifiers = modifiers
        self.strict = "u" in flags or "v" in flags
        bare = re.sub(r"(?s)\\.|\[(?:\\.|[^\]\\])*+\]?", "x", text)
        self.groups = len(re.findall(r"\((?!\?)|\(\?<[^=!]", bare))
        self.names = re.findall(rf"\(\?{_GROUP_NAME}", bare)

    def take(self, regex: str) -> re.Match[str] | None:
        found = re.compile(regex, re.DOTALL).match(self.text, self.at)
        if found:
            self.at = found.end()
        return found

    def take_char(self, missing: str) -> str:
        if self.at == len(self.text):
            raise ParseError(missing)
        self.at += 1
        return self.text[self.at - 1]

    def skip(self, text: str) -> bool:
        found = self.text.startswith(text, self.at)
        self.at += len(text) * found
        return found

    def choice(self, depth: int) -> Tree:
        if depth > MAX_NESTING:
            raise LimitError(f"a regex is nested deeper than the limit of {MAX_NESTING} levels")
        options: list[list[Tree]] = [[]]
        while self.text[self.at : self.at + 1] not in ("", ")"):
            if self.skip("|"):
                options.append([])
            else:
                options[-1].append(self.anchor() or self.term(depth))
        trees = [own[0] if len(own) == 1 else Sequence(tuple(own)) for own in options]
        return trees[0] if len(trees) == 1 else Alternation(tuple(trees))

    def anchor(self) -> Tree | None:
        found = self.take(r"[$^]|\\[bB]")
        if not found:
            return None
        in_line = ~LINE_ENDS if "m" in self.flags else charset.ALL
        if found[0] in "^$":
            return Behind(in_line, True) if found[0] == "^" else Ahead(in_line, True)
        edge = found[0] == r"\b"
        sides = ((Behind(WORD, gap), Ahead(WORD, gap != edge)) for gap in (False, True))
        return Alternation(tuple(map(Sequence, sides)))

    def term(self, depth: int) -> Tree:
        if found := self.take(_QUANTIFIER):
            raise ParseError(f"`{found[1]}` has nothing to repeat")
        unrepeatable = ("(?<=", "(?<!", *(("(?=", "(?!") if self.strict else ()))
        repeatable = not self.text.startswith(unrepeatable, self.at)
        tree = self.atom(depth)
        found = self.take(_QUANTIFIER) if repeatable else None
        return Loop(tree, *_counts(found)) if found else tree

    def atom(self, depth: int) -> Tree:
        character = self.take_char("")
        if character == "(":
            return self.group(depth)
        if character == "[":
            return self.bracket()
        if character == ".":
            return charset.ALL if "s" in self.flags else ~LINE_ENDS
        if character in "{}]" and self.strict:
            raise ParseError(f"`{character}` must be escaped under the `u` flag")
        if character == "\\" and self.back_reference():
            return Untranslated(ANY_TEXT, "a back-reference")
        item = self.escape(in_class=False) if character == "\\" else character
        return self.folded(charset.of(item)) if isinstance(item, str) else item

    def group(self, depth: int) -> Tree:
        outer = self.flags
        look = self.take(r"\?(<?)([=!])")
        if not look and self.skip("?") and not self.take(f":|{_GROUP_NAME}"):
            change = self.take(r"(?!-:)([ims]*)(?:-([ims]*))?:") if self.modifiers else None
            if not change:
                raise ParseError(f"JavaScript has no `{self.text[self.at - 2 : self.at + 2]}`")
            self.flags = (outer | set(change[1])) - set(change[2] or "")
        inner = self.choice(depth + 1)
        self.flags = outer
        self.take_char("a `(` is not closed")
        if not look:
            return inner
        if not look[1]:
            return Ahead(inner, look[2] == "!")
        if isinstance(inner, int):
            return Behind(inner, look[2] == "!")
        return Untranslated(Sequence(()), "a look-behind of several characters")

    def back_reference(self) -> bool:
        start = self.at
        if (number := self.take("[1-9][0-9]{0,8}")) and int(number[0]) <= self.groups:
            return True
        self.at = start
        if (self.names or self.strict) and self.skip("k"):
            if not (name := self.take(_GROUP_NAME)) or name[1] not in self.names:
                raise ParseError("`\\k` names no group")
            return True
        return False

    def bracket(self) -> Tree:
        negated, members, unknown = self.skip("^"), 0, None
        while not self.skip("]"):
            items = [self.class_item()]
            if self.take(r"-(?!\])"):
                items += ["-", self.class_item()]
                if isinstance(items[0], str) and isinstance(items[2], str):
                    if items[2] < items[0]:
                        raise ParseError(f"the range `{items[0]}-{items[2]}` runs backwards")
                    items = [self.folded(charset.between(items[0], items[2]))]
                elif self.strict:
                    raise ParseError("a range must be between two characters")
            for item in items:
                if isinstance(item, Untranslated):
                    unknown = item
                else:
                    members |= self.folded(charset.of(item)) if isinstance(item, str) else item
        return unknown or (~members if negated else members)

    def class_item(self) -> str | CharSet | Untranslated:
        character = self.take_char("a `[` is not closed")
        return self.escape(in_class=True) if character == "\\" else character

    def escape(self, in_class: bool) -> str | CharSet | Untranslated:
        if self.strict and self.take(r"[pP]\{[\w=]+\}"):
            return Untranslated(charset.ALL, "a Unicode property")
        if coded := self.coded(in_class):
            return coded
        character = self.take_char("it ends with a backslash")
        if character in "dwsDWS":
            return _CLASSES[character] if character.islower() else ~_CLASSES[character.lower()]
        if character in _CONTROLS or character == "b":
            return _CONTROLS.get(character, "\b")
        needless = character not in r"^$\.*+?()[]{}|/" + "-" * in_class
        if (self.strict and needless) or (self.names and character == "k"):
            raise ParseError(f"`\\{character}` is no valid escape here")
        if character == "c":  # with no letter after it, the backslash stands for itself
            self.at -= 1
            return "\\"
        return character

    def coded(self, in_class: bool) -> str | None:
        """A character given by its number."""
        if found := self.take("x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}"):
            return chr(int(found[0][1:], 16))
        if self.strict and (found := self.take(r"u\{0*((?:10|[0-9a-fA-F])?[0-9a-fA-F]{1,4})\}")):
            return chr(int(found[1], 16))
        if found := self.take("c[A-Za-z0-9_]" if in_class and not self.strict else "c[A-Za-z]"):
            return chr(ord(found[0][1]) % 32)
        found = self.take("0(?![0-9])" if self.strict else "[0-3][0-7]{0,2}|[4-7][0-7]?")
        return chr(int(found[0], 8)) if found else None

    def folded(self, members: CharSet) -> CharSet:
        if "i" not in self.flags:
            return members
        capitals = (members | members >> 32) & charset.between("A", "Z")
        if members >> 128:
            for same in _cases_beyond_ascii():
                members |= same if members & same else 0
        return members | capitals | capitals << 32


def _counts(quantifier: re.Match[str]) -> tuple[int, int | None]:
    sign, least, comma, most = quantifier.groups()
    if sign in _COUNTS:
        return _COUNTS[sign]
    if any(float(count or 0) > MAX_REPETITION for count in (least, most)):
        raise LimitError(f"a regex repeats more than the limit of {MAX_REPETITION:,} times")
    if most and float(most) < float(least):
        raise ParseError(f"the counts of `{sign}` run backwards")
    return int(float(least)), None if comma and not most else int(float(most or least))


@cache
def _cases_beyond_ascii() -> list[CharSet]:
    by_capital: dict[str, CharSet] = {}
    for letter in map(chr, range(0x80, 0x10000)):
        capital = letter.upper()
        if capital != letter and len(capital) == 1 and not capital.isascii():
            by_capital[capital] = by_capital.get(capital, 0) | charset.of(letter + capital)
    return list(by_capital.values())
