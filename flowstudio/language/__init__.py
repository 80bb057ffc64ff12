"""The flow language: its definitions, its values and its checker. No Django and no I/O."""
