"""Shortens a long command or rule to fit a line."""

from policylint.report.style import Style


def shortened(text: object, width: int, style: Style, colour: str | None = None) -> str:
    """It is masked first: a credential that was cut would no longer be recognised."""
    masked = style.secrets.mask(str(text))
    return style(masked if len(masked) <= width else f"{masked[: width - 1]}…", colour)
