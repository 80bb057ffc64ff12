"""One request to a model, whoever provides it."""
