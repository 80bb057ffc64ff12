"""AI agents and teams."""
