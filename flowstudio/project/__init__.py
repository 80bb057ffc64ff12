"""Settings, URLs, the ASGI application and the command line."""
