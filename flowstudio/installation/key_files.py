"""Apart from the rest, because the settings need them before Django is set up."""

KEY_FILES = ("secret.key", "audit.key", "totp.key", "connections.key")
