"""`check` over the paths of a command line: many projects, one report."""
