"""Backing up, restoring and moving: one portable form of an installation, read and loaded."""
