"""Formats results: text, JSON and the formats of CI systems."""
