"""Flaws in `Read(…)` and `Edit(…)` rules."""

import posixpath
import re
from collections.abc import Sequence
from itertools import product

from policylint.agents.claude.defects.flaw import Flaw
from policylint.agents.claude.path_rules import PATH_TOOLS
from policylint.agents.claude.rule_text import Written, format_rule
from policylint.model.action import Action
from policylint.model.finding import Severity
from policylint.model.glob import Glob
from policylint.model.rule import Scope
from policylint.workspace import Workspace

_SYSTEM = re.compile(
    r"/(?:etc|usr|home|Users|root|tmp|opt|proc|sys|boot|sbin|mnt|Volumes|Library|System|Applications"
    r"|var/(?:log|lib|run|www|tmp|folders)|private/(?:tmp|etc|var)|[a-z]/Users)(?:/|\Z)"
)
# A project may have these too, so they count only beside a path that is surely the system's.
_PERHAPS_SYSTEM = re.compile(r"/(?:bin|lib|lib64|dev|var|srv)(?:/|\Z)")
_IN_HOME = re.compile(r"(?:\./|/|\*\*/)?(\.(?:ssh|aws|gnupg|kube|azure|config/gcloud)(?:/.*)?)")
_IN_USER_FOLDER = re.compile(
    r"settings|skills|commands|agents|hooks|plugins|projects|plans|rules|CLAUDE|\.credentials|history"
)
_VARIABLE = re.compile(r"(?:\$\{?|%)(HOME|USERPROFILE|CLAUDE_PROJECT_DIR|PWD|workspaceFolder)[}%]?")
_BRACES = re.compile(r"\{([^{}]*,[^{}]*)\}")
_MOST_EXPANSIONS = 32


class PathFlaws:
    def __init__(self, written: Sequence[Written], workspace: Workspace) -> None:
        self.workspace = workspace
        by_path = [rule for rule in written if rule.tool in ("Read", "Edit", "Write")]
        self.names_system = any(_SYSTEM.match(rule.specifier or "") for rule in by_path)

    def corrected(self, rule: Written) -> tuple[str, ...]:
        flaw = self.flaw(rule)
        return (
            flaw.meant if flaw and flaw.meant else (format_rule(rule.tool, rule.specifier or ""),)
        )

    def flaw(self, rule: Written) -> Flaw | None:
        text = rule.specifier or ""
        if text.startswith("!"):
            return _negation(rule, text[1:])
        if found := self._literal_syntax(text):
            return Flaw(rule, found[0], _rules(rule, found[1]), matches_something=_is_a_name(text))
        return self._anchor(rule, text)

    def _literal_syntax(self, text: str) -> tuple[str, list[str]] | None:
        """The cause, and the paths that were meant."""
        if variable := _VARIABLE.match(text):
            anchor = "~" if variable[1] in ("HOME", "USERPROFILE") else ""
            rest = text[variable.end() :].replace("\\", "/")
            return "variables are not expanded in a path", [anchor + (rest or "/**")]
        if drive := re.match(r"(?s)/{0,2}([A-Za-z]):[\\/](.*)", text):
            path = f"//{drive[1].lower()}/{drive[2]}".replace("\\", "/")
            return "a Windows path is matched in the form //c/folder", [path]
        if re.fullmatch(r"(?:\^|\.\*)[\w/.*-]*\\\.\w+(?:\$|\.\*)?|\^?[\w/.*\\-]+\w\$", text):
            path = text.strip("^$").replace(".*", "*").replace("\\", "")
            return "a path is no regular expression", [path]
        if re.search(r"[\w.~*]\\[\w.]|\\\*\*", text):
            return "a backslash is an escape, and not a separator", [text.replace("\\", "/")]
        if _BRACES.search(text):
            return "braces are taken literally", _expanded(text)
        if text.endswith(":*"):
            stem = text[:-2].rstrip("/")
            return ":* belongs to Bash rules, and is taken literally here", [
                f"{stem}/**" if stem.strip("*") else "**"
            ]
        if found := _more_than_a_path(text):
            return found
        if re.fullmatch(r"\.|~|[.~/]?/", text):
            return "it names the folder, and nothing in it", [
                "//**" if text == "//" else f"{text.rstrip('/')}/**"
            ]
        if re.search(r"(?:\A|/)\.\.(?:/|\Z)|[^/]/\./", text):
            return ". and .. are not resolved in a path", [self._resolved(text)]
        return None

    def _resolved(self, text: str) -> str:
        places = self.workspace.places
        path = text[1:] if text.startswith("/") else text
        spelt = places.spell(places.absolute(path))
        return spelt if spelt.startswith("~/") else "/" + spelt

    def _anchor(self, rule: Written, text: str) -> Flaw | None:
        is_users = rule.origin.scope is Scope.USER
        first = text.strip("/").partition("/")[0]
        is_system = (
            _SYSTEM.match(text)
            or (self.names_system and _PERHAPS_SYSTEM.match(text))
            or text.startswith(self.workspace.places.root + "/")
        )
        if is_system and (is_users or not self.workspace.exists(first)):
            start = "~/.claude" if is_users else "the project"
            cause = f"one leading slash starts at {start}; an absolute path takes two"
            return Flaw(rule, cause, _rules(rule, ["/" + text]), matches_something=True)
        if rule.is_guard and (in_home := _IN_HOME.fullmatch(text)):
            if self.workspace.exists(in_home[1].partition("/")[0]):
                return None
            meant = _rules(rule, [f"~/{in_home[1]}"] + [text] * text.startswith("**/"))
            cause = "the path starts in the project, and this folder lies in the home"
            return Flaw(
                rule,
                cause,
                meant,
                matches_something=True,
                at_most=Severity.WARNING,
                conditional=True,
            )
        if is_users and re.match(r"/[^/*]", text) and not _IN_USER_FOLDER.match(first):
            if self.workspace.exists(posixpath.join("~/.claude", first)):
                return None
            cause = "in the user's settings, a leading slash starts at ~/.claude"
            return Flaw(rule, cause, _rules(rule, ["." + text]), matches_something=True)
        return None


def _more_than_a_path(text: str) -> tuple[str, list[str]] | None:
    if label := re.match(r"file://(?=[.~/])|(?:file_path|path|file):(?!//) *", text):
        return f"{label[0].strip()} is taken for part of the path", [text[label.end() :]]
    if re.search(r", +[\w.*/~]*[*.]|\*,", text) and re.search(r"[.*]", text.split(",")[0]):
        return "a rule holds one path, so its commas are taken literally", re.split(", *", text)
    if re.fullmatch(r"[\w.*/~-]+(?: ?\| ?[\w.*/~-]+)+", text):
        return "a rule holds one path, so its | is taken literally", re.split(r" ?\| ?", text)
    if quoted := re.fullmatch(r"""(["'])([^"']+)\1""", text):
        return "the quotes around it are taken literally", [quoted[2]]
    if text != text.lstrip():
        return "the blank at its start is taken literally", [text.strip()]
    return None


def _is_a_name(text: str) -> bool:
    """Whether a file might really be called so: an escaped letter stands for itself."""
    return re.fullmatch(r"[\w.*/\\-]*\\[\w.*/-]+", text) is not None


def _rules(rule: Written, paths: Sequence[str]) -> tuple[str, ...]:
    return tuple(format_rule(rule.tool, path) for path in paths)


def _negation(rule: Written, path: str) -> Flaw | None:
    examples = Glob(PATH_TOOLS[rule.tool], path.lstrip("/")).examples()
    if not rule.is_guard or not examples or re.search(r"[?[\\]", path):
        return None
    return Flaw(
        rule,
        "! makes an exception only to an earlier rule of its list that starts with neither / nor ~,"
        " and not inside a folder that such a rule matches",
        help="write the rule as folder/* or name*, and the exception after it, without ./",
        example=Action(examples[0].kind, posixpath.normpath(examples[0].value)),
        matches_something=True,
        at_most=Severity.WARNING,
        conditional=True,
    )


def _expanded(text: str) -> list[str]:
    parts = _BRACES.split(text)
    choices = [part.split(",") if number % 2 else [part] for number, part in enumerate(parts)]
    found = zip(range(_MOST_EXPANSIONS + 1), product(*choices), strict=False)
    paths = [
        "".join(piece.strip() if n % 2 else piece for n, piece in enumerate(c)) for _, c in found
    ]
    return paths if len(paths) <= _MOST_EXPANSIONS else []
