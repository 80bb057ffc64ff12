"""The websocket, and replies that wait for a run."""
