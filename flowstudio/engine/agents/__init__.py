"""Agents and teams, which run as frames inside their step."""
