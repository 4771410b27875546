"""Parsers that keep positions, and translations of pattern syntaxes to Patterns."""
