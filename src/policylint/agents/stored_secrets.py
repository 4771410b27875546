"""Findings for credentials in the settings that a project shares: variables, headers, addresses."""

import re
from collections.abc import Iterable, Iterator

from policylint.model.finding import Finding, Severity
from policylint.model.secrets import find_secrets
from policylint.syntax.document import Node

_NO_SECRET = r"(?i)public|publishable|anon|_(?:file|path|env|var|name|id|url_?name)\Z|max_.*tokens"
_INSTRUCTION = r"(?i)\A[<\[]|here\b|replace|insert|enter|todo|\A(?:op|env|vault)://?|\s"
_OF_VARIABLES = ("env_http_headers",)  # tables whose values are names of variables
_VARIABLE = r"[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)*_(?:KEY|TOKEN|SECRET|PASSWORD|PAT)"


def stored_secrets(tables: Iterable[Node | None], reference: str) -> Iterator[Finding]:
    """`reference` is how the file names a variable, with NAME for its name."""
    for table in filter(None, tables):
        path = table.span.source.path
        if path[0] not in "/~" and ".local." not in path:
            yield from _below(table, "", reference)


def _below(node: Node, key: str, reference: str) -> Iterator[Finding]:
    if isinstance(node.value, dict):
        for name, member in node.value.items() if key not in _OF_VARIABLES else ():
            yield from _below(member, name, reference)
    elif isinstance(node.value, list):
        for before, item in zip((None, *node.value), node.value, strict=False):
            is_option = before and str(before.value).startswith("--")
            yield from _below(item, before.value if before and is_option else "", reference)
    elif isinstance(node.value, str) and not re.search(_NO_SECRET, key):
        if "\N{SINGLE LEFT-POINTING ANGLE QUOTATION MARK}" in node.value:  # a CI job fills it in
            return
        found = find_secrets(node.value)
        if not (
            found or re.search(_INSTRUCTION, node.value) or re.fullmatch(_VARIABLE, node.value)
        ):
            found = find_secrets(f"{key}={node.value}")
        name = re.sub(r"\W", "_", key.strip("-")).upper()
        name = "TOKEN" if name in ("", "URL", "AUTHORIZATION", "COMMAND") else name
        for secret in found[:1]:
            yield Finding(
                "secret-in-rule",
                Severity.ERROR,
                f"this setting stores {secret.description}",
                node.span,
                label="anyone who can read this file has it",
                help=f"replace the credential, and {reference.replace('NAME', name)}",
            )
