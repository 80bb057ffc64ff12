"""The interpreter. No Django, no I/O and no clock. Only the names listed here are public."""

from flowstudio.engine.dry_run import TooLongError
from flowstudio.engine.effects import AgentCall, Card, Effect, SignalWait, TeamCall, Timer, ToolCall, WhenCall
from flowstudio.engine.execution import Advance, Execution, load_head, load_part, state_of
from flowstudio.engine.interpreter import advance, start
from flowstudio.engine.outcomes import Cancel, Elapsed, Failed, Outcome, Signal, Succeeded
from flowstudio.engine.scenario import Simulation, simulate

__all__ = [
    "Advance",
    "AgentCall",
    "Cancel",
    "Card",
    "Effect",
    "Elapsed",
    "Execution",
    "Failed",
    "Outcome",
    "Signal",
    "SignalWait",
    "Simulation",
    "Succeeded",
    "TeamCall",
    "Timer",
    "TooLongError",
    "ToolCall",
    "WhenCall",
    "advance",
    "load_head",
    "load_part",
    "simulate",
    "start",
    "state_of",
]
