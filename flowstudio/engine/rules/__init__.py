"""Approval rules at run time: the approvals that a run holds, and the check before each call."""
