"""Runs: what the interpreter returns is stored here, and what it asks for is carried out."""
