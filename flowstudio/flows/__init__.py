"""Flows, their immutable versions, publishing, saved tests, and export and import."""
