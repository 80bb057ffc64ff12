"""Drives the interpreter from a script or from history: dry runs, saved tests and replays."""
