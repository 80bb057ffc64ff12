"""Spreadsheets, as CSV or xlsx. No Django."""
