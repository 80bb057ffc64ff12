"""Workspaces, people, roles, groups and tokens, and the one permission check."""
