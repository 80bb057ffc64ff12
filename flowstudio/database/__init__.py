"""Transactions, threads and hot statements that every app shares. It has no models."""
