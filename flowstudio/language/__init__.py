"""The flow language: its definitions, its values and its checker. No Django and no I/O.

Only the names listed here are public.
"""

from importlib import import_module
from typing import TYPE_CHECKING

__all__ = [
    "Agent",
    "Bounds",
    "Catalog",
    "CheckedFlow",
    "Comparison",
    "Fault",
    "FaultsError",
    "Flow",
    "FormContext",
    "Report",
    "StepError",
    "Team",
    "TooLargeError",
    "ToolSignature",
    "UnreadableJsonError",
    "check",
    "compare",
    "convert",
    "dumps",
    "read",
]

if TYPE_CHECKING:
    from flowstudio.language.agents import Agent, Team
    from flowstudio.language.catalog import Catalog, ToolSignature
    from flowstudio.language.checked import CheckedFlow
    from flowstudio.language.checker import Bounds, Report, check
    from flowstudio.language.codec import UnreadableJsonError, dumps, read
    from flowstudio.language.coercion import convert
    from flowstudio.language.diff import Comparison, compare
    from flowstudio.language.failures import StepError
    from flowstudio.language.faults import Fault, FaultsError
    from flowstudio.language.flow import Flow
    from flowstudio.language.form_context import FormContext
    from flowstudio.language.values import TooLargeError
else:
    # The light ones first. A command that needs only the codec must not wait for the checker's models.
    _HOMES = (
        "values",
        "failures",
        "codec",
        "faults",
        "flow",
        "coercion",
        "catalog",
        "checked",
        "checker",
        "diff",
    )

    def __getattr__(name):
        for home in _HOMES if name in __all__ else ():
            if found := getattr(import_module(f"{__name__}.{home}"), name, None):
                return found
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
