"""GitHub's workflow commands, which put a message at a line of a pull request."""

from policylint.model.finding import Severity
from policylint.report.ci.digest import Digest, Item
from policylint.report.style import Style

_COMMANDS = {Severity.ERROR: "error", Severity.WARNING: "warning", Severity.INFO: "notice"}


def render_github(digest: Digest) -> str:
    style = Style(secrets=digest.secrets)
    lines = [
        _annotation(_COMMANDS[item.severity], item, digest, style)
        for section in digest.sections
        for item in section.items
        if item.severity
    ]
    return "\n".join([*lines, style(f"policylint {digest.command}: {digest.summary}")])


def _annotation(command: str, item: Item, digest: Digest, style: Style) -> str:
    properties: dict[str, object] = {}
    if place := item.place:
        properties = {
            "file": digest.path(place.path),
            "line": place.line,
            "endLine": place.end_line,
        }
        if place.line == place.end_line:  # GitHub takes columns on one line only
            properties |= {"col": place.column, "endColumn": place.end_column}
    properties["title"] = f"policylint {item.kind}"
    listed = ",".join(f"{key}={_property(style(str(value)))}" for key, value in properties.items())
    return f"::{command} {listed}::" + "%0A".join(_data(style(line)) for line in item.lines)


def _data(text: str) -> str:
    return text.replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
