"""The outside services that a workspace may use, and their secrets."""
