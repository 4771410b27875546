"""The recorded decisions, real policies and oracles that lie beside the checkout, if they do."""

import json
import os
from pathlib import Path

import pytest

SHARED = Path(os.environ.get("POLICYLINT_SHARED", Path(__file__).parents[3] / "shared"))

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="needs the ../shared folder")


def cases(name):
    """The lines of a `.jsonl` file; none without the folder, so mark the test `needs_shared`."""
    path = SHARED / name
    lines = path.read_text(encoding="utf-8").split("\n") if path.exists() else []
    return [json.loads(line) for line in lines if line.strip()]
