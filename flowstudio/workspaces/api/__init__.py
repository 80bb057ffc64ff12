"""The endpoints for people, groups and tokens."""
