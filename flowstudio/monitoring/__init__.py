"""Readiness, metrics and logs."""
