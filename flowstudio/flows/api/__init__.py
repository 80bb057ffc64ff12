"""The endpoints for flows, their versions and tests, and drafts."""
