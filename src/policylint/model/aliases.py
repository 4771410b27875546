"""File names that Windows would take for another file's, wherever the agent runs."""

from policylint.model.charset import DIGITS, LOWER_CASE
from policylint.model.pattern import ANYTHING, chars, concat, either, one_of, optional, view

_DEVICE = either("con", "prn", "aux", "nul", concat(either("com", "lpt"), one_of("123456789")))
_ENDINGS = either(
    concat("~", chars(DIGITS), ANYTHING), concat(".", optional("/", ANYTHING)), concat(".", _DEVICE)
)
# Paths with a short name such as `PROGRA~1`, a final dot, or a device such as `a.nul`.
WINDOWS_ALIASES = view(LOWER_CASE, concat(ANYTHING, _ENDINGS))
