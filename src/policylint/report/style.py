"""Puts text on a terminal: colour for ours, and no power to control it for a policy's."""

import os
import re
from typing import NamedTuple, TextIO

from policylint.model.action import Decision
from policylint.model.finding import Severity
from policylint.model.secrets import Secrets

_CODES = {"bold": "1", "dim": "2", "red": "1;31", "green": "1;32", "yellow": "1;33", "blue": "1;34"}
# Controls, line separators, invisible and bidirectional marks, and undecodable bytes.
_UNPRINTABLE = (
    "[\x00-\x1f\x7f-\x9f\xad\u061c\u180e\u200b-\u200f\u2028-\u202e\u2060-\u206f\ud800-\udfff"
    "\ufeff\ufff9-\ufffb\U000e0000-\U000e007f]"
)
# A CI runner takes these for commands: `::` at the start of a line, `##[` or `##vso[` anywhere.
_RUNNER_COMMAND = re.compile(r"^\s*:(?=:)|#(?=#(?:vso)?\[)")
_IN_ASCII = str.maketrans({"│": "|", "┌": ",", "─": "-", "·": ".", "•": "*", "…": "~", "→": "->"})

COLOURS = {
    Severity.ERROR: "red",
    Severity.WARNING: "yellow",
    Severity.INFO: "blue",
    Decision.ALLOW: "green",
    Decision.ASK: "yellow",
    Decision.DENY: "red",
}
HAPPENS = {
    Decision.ALLOW: "runs with no prompt",
    Decision.ASK: "prompts",
    Decision.DENY: "is denied",
}


def visible(text: str) -> str:
    """On one line, with an escape in place of each character that could act or hide."""
    if text.isprintable() and "::" not in text and "##" not in text:
        return text
    text = re.compile(_UNPRINTABLE).sub(lambda found: ascii(found[0])[1:-1], text)
    return _RUNNER_COMMAND.sub(lambda found: found[0] + "\\", text)


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


class Style(NamedTuple):
    """Pass every piece of text through a Style before it is printed.

    `narrow`: the stream's encoding lacks the signs that we draw with.
    """

    colour: bool = False
    secrets: Secrets = Secrets()
    narrow: bool = False

    @classmethod
    def of(cls, stream: TextIO, secrets: Secrets | None = None) -> "Style":
        is_terminal = stream.isatty() and os.environ.get("TERM") != "dumb"
        wanted = is_terminal or bool(os.environ.get("FORCE_COLOR"))
        narrow = not (stream.encoding or "utf").lower().startswith("utf")
        return cls(wanted and not os.environ.get("NO_COLOR"), secrets or Secrets(), narrow)

    def __call__(self, text: str, colour: str | None = None) -> str:
        text = visible(self.secrets.mask(text))
        text = text.translate(_IN_ASCII) if self.narrow else text
        return f"\x1b[{_CODES[colour]}m{text}\x1b[0m" if colour and self.colour else text
