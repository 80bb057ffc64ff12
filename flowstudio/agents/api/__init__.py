"""The endpoints for agents, teams and their conversations."""
