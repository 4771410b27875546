"""JSON as it is printed."""

import json

from policylint.model.source import Json


def json_text(data: Json) -> str:
    # `##[` would be a command to a CI runner that shows this output.
    return json.dumps(data, indent=2).replace("##", "#\\u0023")
