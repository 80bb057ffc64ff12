"""Kept until its importers name `flowstudio.engine`."""

from flowstudio.engine.dry_run import PRETEND_FACTS, DryRun, TooLongError, asked_of
from flowstudio.engine.scenario import Simulation, simulate

__all__ = ["PRETEND_FACTS", "DryRun", "Simulation", "TooLongError", "asked_of", "simulate"]
