"""Kept until its importers name `flowstudio.engine`."""

from flowstudio.engine.interpreter import advance, start

__all__ = ["advance", "start"]
