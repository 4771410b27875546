"""How much of a shell line's syntax Claude Code can see through."""

import re
from functools import lru_cache

from policylint.agents.claude.read_only import ELABORATE
from policylint.agents.claude.wrappers import is_looked_through, with_assignment
from policylint.model.command import SIMPLE_COMMANDS, encode
from policylint.syntax.shell import Construct, Line, SimpleCommand, parse_shell

_LONGEST_LINE = 10_000
_UNCHECKABLE = {
    Construct.SUBSHELL,
    Construct.GROUP,
    Construct.FUNCTION,
    Construct.DOLLAR_QUOTE,
    Construct.PROCESS_SUBSTITUTION,
}
_UNCHECKABLE_NODES = {"case_statement", "c_style_for_statement"}
_PLAIN = {Construct.PIPELINE, Construct.BACKGROUND, Construct.REDIRECTION, Construct.ASSIGNMENT}
_PLAIN_REDIRECTIONS = (">", ">>", "<", ">&", "<&")
_MESSAGE = r"""(?s)( -[\w-]+[ =]")\$\(cat <<-?(['"])(\w+)\2\n.*?\n[ \t]*\3\n?[ \t]*\)"""
# An escaped blank, or a here-document before a redirection or inside quotes.
_AWKWARD = r'\\ |<<-?[ \t]*[^\s<]+[ \t]+>|"\$\(cat <<'
_IN_QUOTES = r"""'[^']*'|"[^"]*"|[\x80-\x9f]"""
_SUBSTITUTED_WORD = r'(?s)\A"(?:\$\S.*|`.*`)"\Z|\A(?:[^"]|"[^"]*")*?(?:\$\((?!\()|`)'


@lru_cache(maxsize=4096)
def is_simple(text: str) -> bool:
    """The engine lets the end of the line close a single quote, unless a `$` follows the quote."""
    is_closed_for_it = encode(text).count("'") % 2 and "$" not in text.rpartition("'")[2]
    return SIMPLE_COMMANDS.matches(encode(text + "'" if is_closed_for_it else text))


def has_bare_unicode(text: str) -> bool:
    """No built-in allow holds with a character beyond ASCII that is not in quotes."""
    return not (text.isascii() or re.sub(_IN_QUOTES, "", encode(text)).isascii())


def parse_line(text: str) -> Line:
    return parse_shell(_without_messages(text))


def _without_messages(text: str) -> str:
    """A quoted here-document is plain text when it is an option's value, as a commit message is."""
    return re.sub(_MESSAGE, r"\1message", text) if "<<" in text else text


def is_plain(text: str, line: Line) -> bool:
    """Whether the built-in allows apply: only pipes, `&&`, `||`, `;` and common redirections."""
    if line.constructs - _PLAIN or "|&" in line.operators or text.endswith(";"):
        return False
    if any(redirect.operator not in _PLAIN_REDIRECTIONS for redirect in line.redirects):
        return False
    if has_bare_unicode(text):
        return False
    assignments = (word.text for command in line.commands for word in command.assignments)
    return all(map(is_looked_through, assignments)) and not ELABORATE.matches(encode(text))


def is_uncheckable(text: str, line: Line, *, in_sandbox: bool) -> bool:
    if line.broken or len(text) > _LONGEST_LINE:
        return True
    if line.constructs & _UNCHECKABLE or line.node_types & _UNCHECKABLE_NODES:
        return True
    if "for_statement" in line.node_types and not in_sandbox:
        return True
    if Construct.HEREDOC in line.constructs:
        markers = [r.target for r in line.redirects if r.operator in ("<<", "<<-")]
        is_followed = re.search(r"<<-?[ \t]*[^\s<]+[ \t]+[>|&]", text)
        if is_followed or any(marker.text == marker.value for marker in markers):
            return True
    spelt = (w.text for c in line.commands for w in (*c.words, *(r.target for r in c.redirects)))
    return Construct.SUBSTITUTION in line.constructs and any(map(_is_substituted, spelt))


def needs_rule_in_sandbox(text: str, line: Line) -> bool:
    """`autoAllowBashIfSandboxed` does not cover such a line."""
    if Construct.FUNCTION in line.constructs or "case_statement" in line.node_types:
        return True
    if "for_statement" in line.node_types and Construct.VARIABLE in line.constructs:
        return True
    if any(re.search("/proc/.*/environ", own.target.value) for own in line.redirects):
        return True
    if re.search(_AWKWARD, _without_messages(text)):
        return True
    return Construct.SUBSTITUTION not in line.constructs and any(
        with_assignment().matches(encode(f"env {command_text(own)}"))
        for own in line.commands
        if own.words and own.argv[0] != "dd"
    )


def _is_substituted(word: str) -> bool:
    """A substitution can be checked only as a part of quoted text."""
    is_candidate = "$(" in word or "`" in word
    return is_candidate and re.search(_SUBSTITUTED_WORD, encode(word)) is not None


def command_text(command: SimpleCommand) -> str:
    """Without its redirections."""
    if not command.redirects and "\\\n" not in command.text:
        return command.text
    return " ".join(word.text for word in (*command.assignments, *command.words))


def without_substitutions(command: str) -> str:
    """They are judged as commands of their own, so in the enclosing one they are plain text."""
    return re.sub(r"\$(?=\()|`", "_", command)


def rejoined(line: Line) -> str:
    """The line as the engine rebuilds it: no redirections, and one space around each operator."""
    operators = iter(line.operators)
    texts = [command_text(command) for command in line.commands]
    return "".join(f" {next(operators, ';')} {t}" if n else t for n, t in enumerate(texts))
