"""A flow proposed by a model, from an author's words."""
