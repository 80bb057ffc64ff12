"""Calls to other machines, under the private-address rule."""
