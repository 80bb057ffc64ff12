"""Users' text, made ready for a search or a CSV cell."""
