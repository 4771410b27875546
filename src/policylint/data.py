"""Where the bundled `rules/` folder lies."""

import os

_PACKAGE = os.path.dirname(__file__)
_IN_WHEEL = os.path.join(_PACKAGE, "rules")
_IN_CHECKOUT = os.path.normpath(os.path.join(_PACKAGE, "..", "..", "rules"))

RULES_FOLDER = _IN_WHEEL if os.path.isdir(_IN_WHEEL) else _IN_CHECKOUT
