"""The variables that an agent's settings give to its commands."""

import re
from collections.abc import Iterator

from policylint.model.policy import Unmodelled
from policylint.syntax.document import Node
from policylint.syntax.nodes import key_of, members

_STEERING = (
    r"PATH|BASH_ENV|ENV|SHELL|ZDOTDIR|LD_\w+|DYLD_\w+|RIPGREP_CONFIG_PATH"
    r"|GIT_(?:CONFIG\w*|DIR|EXEC_PATH|EXTERNAL_DIFF|SSH\w*|ASKPASS)"
    r"|CLAUDE_CODE_SHELL(?:_PREFIX)?|CLAUDE_ENV_FILE|CLAUDE_CONFIG_DIR"
)


def steering_variables(table: Node | None) -> Iterator[Unmodelled]:
    """Those that can make a harmless command run other code."""
    for name, node in members(table).items():
        if re.fullmatch(_STEERING, name):
            reason = f"the variable {name} can change what a command runs"
            yield Unmodelled(f"env.{name}", key_of(node), reason)
