"""`python -m policylint`."""

from policylint.cli.main import run

run()
