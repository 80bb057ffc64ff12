"""Reads a flow with everything that it refers to, and says what is wrong with it.

`shape` validates each step, and `outline` keeps the links of those that fail. `dataflow_graph` lays the flow
out for `dataflow`, which finds the writes that reach each step. `inference` then gives each write a type and
checks each read. `call_graph` does all this for every flow that this one calls, callees first.
"""

from flowstudio.language.checker.agents import check_agent, check_team
from flowstudio.language.checker.bounds import Bounds
from flowstudio.language.checker.reach import Reach
from flowstudio.language.checker.report import Report, admit, check

__all__ = ["Bounds", "Reach", "Report", "admit", "check", "check_agent", "check_team"]
