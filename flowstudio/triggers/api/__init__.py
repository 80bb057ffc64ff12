"""The endpoints for managing triggers, and for those who call them."""
