"""Reads the JSON files that lie beside an agent's settings: hooks, MCP servers, manifests."""

from policylint.model.errors import ParseError
from policylint.model.finding import Finding, Severity
from policylint.syntax.document import Node
from policylint.syntax.json import parse_json
from policylint.workspace import Workspace


def read_json(
    workspace: Workspace, path: str, defects: list[Finding] | None = None, *, lenient: bool = False
) -> Node | None:
    """None for a file that is missing, blank or broken. A broken one is added to `defects`."""
    source = workspace.read(path)
    if source is None or not source.text.strip():
        return None
    try:
        return parse_json(source, comments=lenient, trailing_commas=lenient)
    except ParseError as error:
        if defects is not None:
            message = f"nothing in this file is loaded: {error.message}"
            span = error.span or source.first_line
            defects.append(
                Finding(
                    "invalid-file",
                    Severity.ERROR,
                    message,
                    span,
                    label="not valid",
                    help=error.help,
                )
            )
        return None
