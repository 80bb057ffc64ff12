"""What several processes need: the queue, pushes through Redis, and PostgreSQL that may restart."""
