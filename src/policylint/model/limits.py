"""Bounds on input, far above real use. Past one, a `LimitError` is raised."""

MAX_FILE_BYTES = 2_000_000
MAX_NESTING = 64
MAX_RULES = 20_000
MAX_PATTERN_LENGTH = 20_000
MAX_WILDCARDS = 100
MAX_REPETITION = 1_000
