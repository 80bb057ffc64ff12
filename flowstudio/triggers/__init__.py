"""Starts runs with nobody at a keyboard of ours: by webhook, on a schedule, or from a public form."""
