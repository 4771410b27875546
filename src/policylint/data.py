"""Where the bundled data lies: inside the package in a wheel, beside it in a checkout."""

import os

_PACKAGE = os.path.dirname(__file__)


def _folder(in_wheel: str, in_checkout: str) -> str:
    installed = os.path.join(_PACKAGE, in_wheel)
    if os.path.isdir(installed):
        return installed
    return os.path.normpath(os.path.join(_PACKAGE, "..", "..", in_checkout))


RULES_FOLDER = _folder("rules", "rules")
PAGES_FOLDER = _folder("pages", "docs/checks")
