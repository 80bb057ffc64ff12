"""The interpreter. No Django, no I/O and no clock. Only the names listed here are public."""

from flowstudio.engine.core.effects import (
    AgentCall,
    Card,
    Effect,
    SignalWait,
    TeamCall,
    Timer,
    ToolCall,
    WhenCall,
)
from flowstudio.engine.core.execution import Advance, Execution, state_of
from flowstudio.engine.core.interpreter import advance, start
from flowstudio.engine.core.outcomes import Cancel, Elapsed, Failed, Outcome, Signal, Succeeded, Voted
from flowstudio.engine.core.storage import load_head, load_part
from flowstudio.engine.simulation.dry_run import TooLongError
from flowstudio.engine.simulation.scenario import Simulation, simulate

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
    "Voted",
    "WhenCall",
    "advance",
    "load_head",
    "load_part",
    "simulate",
    "start",
    "state_of",
]
