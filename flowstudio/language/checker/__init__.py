"""Reads a flow with everything that it refers to, and says what is wrong with it.

`shape` validates each step and `outline` keeps the links of those that fail. `wiring` lays the flow out for
`dataflow`, which finds the writes that reach each step. `inference` then types them and checks every read.
"""

from flowstudio.language.checker.bounds import Bounds
from flowstudio.language.checker.crew import check_agent, check_team
from flowstudio.language.checker.reach import Reach
from flowstudio.language.checker.report import Report, admit, check

__all__ = ["Bounds", "Reach", "Report", "admit", "check", "check_agent", "check_team"]
