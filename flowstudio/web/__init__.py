"""What every HTTP API shares: bodies, problems, paging and limits. It has no models."""
