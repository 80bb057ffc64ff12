"""Cards: whom a checkpoint asks, and what they answered."""
