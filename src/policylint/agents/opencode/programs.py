"""The user's own code that OpenCode runs: formatters, language servers, plugins and tools."""

from collections.abc import Iterator, Sequence

from policylint.agents.environment import redirections
from policylint.agents.hooks import helper
from policylint.agents.opencode import GLOBAL
from policylint.agents.stored_secrets import stored_secrets
from policylint.model.finding import Finding, Severity
from policylint.model.hook import Hook
from policylint.model.policy import Unmodelled
from policylint.syntax.document import Node
from policylint.syntax.nodes import items, key_of, members, text_of
from policylint.workspace import Workspace

_PROVIDERS = ("anthropic", "openai", "google", "github-copilot")
CODE_FOLDERS = ("plugin", "plugins", "tool", "tools")


def helpers_of(roots: Sequence[Node], workspace: Workspace) -> Iterator[Hook]:
    for root in roots:
        for key, event in (("formatter", "an edit"), ("lsp", "the first use of a file")):
            for own in members(root.get(key)).values():
                if not ((off := own.get("disabled")) and off.value is True):
                    yield from helper(own.get("command"), event, workspace)


def plugins_of(roots: Sequence[Node], workspace: Workspace) -> Iterator[Unmodelled]:
    reason = "a plugin may answer prompts, and bring tools of its own"
    for node in (item for root in roots for item in items(root.get("plugin"))):
        name = next(map(text_of, node.one_or_many()), "")  # a list holds its options too
        yield Unmodelled(f"plugin {name}", node.span, reason)
    for root in roots:
        for key in ("formatter", "lsp"):
            if (switch := root.get(key)) and switch.value is not False:
                why = (
                    f"`{key}` turns on built-in programs, which run the project's own config files"
                )
                yield Unmodelled(key, key_of(switch), why)
    tops = (".opencode", *(GLOBAL, "~/.opencode") * workspace.user_layers)
    for folder in (f"{top}/{name}" for top in tops for name in CODE_FOLDERS):
        for path in (p for p in workspace.find(f"{folder}/*") if p.endswith((".js", ".ts"))):
            if source := workspace.read(path):
                name = path.rpartition("/")[2][:-3]
                if "/tool" in folder:
                    yield Unmodelled(
                        f"tool {name}", source.first_line, f"the tool {name} may do anything"
                    )
                else:
                    yield Unmodelled(f"plugin {name}", source.first_line, reason)


def server_defects(roots: Sequence[Node]) -> Iterator[Finding]:
    tables = (root.get(key) for root in roots for key in ("mcp", "provider"))
    yield from stored_secrets(tables, "write `{env:NAME}`")
    for root in (own for own in roots if own.span.source.path[0] not in "/~"):
        if (share := root.get("share")) and share.value == "auto":
            message = "this puts every session, with the code in it, at a public address"
            help = 'write "manual"'
            yield Finding(
                "traffic-redirect", Severity.WARNING, message, share.member_span, help=help
            )
        # Each person's own key goes to the providers that OpenCode comes with.
        for provider in filter(None, (root.get("provider", name) for name in _PROVIDERS)):
            address = provider.get("options", "baseURL")
            if address and not provider.get("options", "apiKey"):
                yield from redirections([("baseURL", text_of(address), address.member_span)])
