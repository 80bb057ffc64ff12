"""The background worker: it finds runs that are due, drives them and performs their calls."""
