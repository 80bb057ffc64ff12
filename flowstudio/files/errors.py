class UnreadableFileError(ValueError):
    """Its message names the cause, and what the person who sent the file can do."""
