"""Decides the actions in agents' transcripts with a policy. It runs nothing."""
