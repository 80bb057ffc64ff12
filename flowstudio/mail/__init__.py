"""Email: a durable queue, and its delivery over SMTP."""
