"""What Claude Code drops or cannot match, as findings."""
