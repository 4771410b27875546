"""Parses `rules/` once, as the package is built: see `policylint.hazards.preparsed`."""

import sys
from contextlib import suppress
from pathlib import Path

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class Preparse(BuildHookInterface):
    def initialize(self, version, build_data):
        sys.path.insert(0, str(Path(self.root, "src")))
        from policylint.hazards import preparsed, shelf

        with suppress(OSError):  # from a read-only checkout, the package only starts more slowly
            preparsed.write_preparsed(shelf.pieces())
