"""The JSON Schemas that ship with the package."""

import json
from importlib.resources import files


def schema_of(name):
    return json.loads((files("policylint") / "schemas" / f"{name}.schema.json").read_text())
