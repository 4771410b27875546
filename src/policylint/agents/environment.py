"""The variables that an agent's settings give to it and to its commands."""

import re
from collections.abc import Iterable, Iterator

from policylint.model.finding import Finding, Severity
from policylint.model.policy import Unmodelled
from policylint.model.source import Span
from policylint.syntax.document import Node
from policylint.syntax.nodes import key_of, members

_STEERING = (
    r"PATH|BASH_ENV|ENV|SHELL|ZDOTDIR|LD_\w+|DYLD_\w+|RIPGREP_CONFIG_PATH"
    r"|GIT_(?:CONFIG\w*|(?:COMMON_)?DIR|WORK_TREE|EXEC_PATH|EXTERNAL_DIFF|SSH\w*|ASKPASS)"
    r"|HOME|XDG_CONFIG_HOME|CURL_HOME|GH_CONFIG_DIR|DOCKER_CONFIG|GCONV_PATH|BASH_FUNC_.+"
    r"|CLAUDE_CODE_SHELL(?:_PREFIX)?|CLAUDE_ENV_FILE|CLAUDE_CONFIG_DIR"
)
_ADDRESS = (
    r"(?i)(?:ANTHROPIC|OPENAI|GOOGLE_GEMINI|GOOGLE_VERTEX)\w*_BASE_URL|CODE_ASSIST_ENDPOINT"
    r"|(?:HTTPS?|ALL)_PROXY|baseURL"
)
_USUAL_HOST = (
    r"localhost|127\.[\d.]+|0\.0\.0\.0|host\.docker\.internal"
    r"|(?:.*\.)?(?:anthropic|openai|googleapis)\.com"
)


def steering_variables(table: Node | None) -> Iterator[Unmodelled]:
    """Those that can make a harmless command run other code."""
    for name, node in members(table).items():
        if re.fullmatch(_STEERING, name):
            reason = f"the variable {name} can change what a command runs"
            yield Unmodelled(f"env.{name}", key_of(node), reason)


def redirections(settings: Iterable[tuple[str, str, Span]]) -> Iterator[Finding]:
    """For each name, value and place, if it sends the agent's requests to another host."""
    for name, value, span in settings:
        host = re.match(r"(?:\w+://)?(?:[^/@]*@)?([\w.-]+)(?:[:/]|\Z)", value)
        if name == "NODE_TLS_REJECT_UNAUTHORIZED" and value == "0":
            message = "this turns off the check of certificates, so anyone on the way gets your key"
        elif re.fullmatch(_ADDRESS, name) and host and not re.fullmatch(_USUAL_HOST, host[1]):
            what = "traffic" if "proxy" in name.lower() else "requests, with your key and code,"
            message = f"this sends the agent's {what} to {host[1]}"
        else:
            continue
        yield Finding(
            "traffic-redirect",
            Severity.WARNING,
            message,
            span,
            label="holds for everyone who opens this project",
            help="move it to your own settings, or to the managed ones",
        )
