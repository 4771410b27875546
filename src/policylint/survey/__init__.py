"""Runs a command over the projects that its paths name, and those nested in them."""
