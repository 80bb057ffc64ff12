"""Tells starters how their runs ended, and owners which runs of their flows failed."""
