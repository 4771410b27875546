"""Puts a policy's text into Markdown so that it stays text. Give it one line at a time."""

import re

_ACTIVE = re.compile(r"[\\`*_\[\]|~#!$]|^[-+=]|(?<=^\d)\.")
# These act however they are escaped: they notify people, or become links.
_LINKED = re.compile(r"(\S*(?:@\w|://|\bwww\.|#\d)\S*)")


def code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    padding = " " if "`" in text or text != text.strip() else ""
    return f"{fence}{padding}{text}{padding}{fence}" if text else ""


def plain(text: str) -> str:
    pieces = _LINKED.split(text)
    return "".join(code(piece) if n % 2 else _escaped(piece) for n, piece in enumerate(pieces))


def _escaped(text: str) -> str:
    text = _ACTIVE.sub(lambda found: f"\\{found[0]}", text)
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
