"""Apps that carry out effects register here, by the effect's kind. The runner imports none of them."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias
from uuid import UUID

from flowstudio.engine.core.effects import Call, Closing, TransactionalCall
from flowstudio.engine.core.events import RunEnded
from flowstudio.engine.core.outcomes import EffectResult, Failed, Succeeded
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.values import Json, JsonObject

if TYPE_CHECKING:
    from flowstudio.runs.models import Run
    from flowstudio.runs.runner import OpenRun
    from flowstudio.workspaces.models import User


class Caller(NamedTuple):
    workspace_id: int
    run_id: UUID
    flow: CheckedFlow
    zone: str

    def flow_of(self, call: Call) -> str:
        """The id of the flow that holds the call's step."""
        return call.flow_id or self.flow.definition.id


# Performs one call, outside any transaction. It may raise StepError. At its timeout, or a stop, it is
# cancelled, and may then still reply with the failure `cancelled`, to say what it spent.
Performer: TypeAlias = Callable[[Any, Caller], Awaitable[Succeeded | Failed]]


class WaitState(NamedTuple):
    wake_at: int | None
    reference: str | None = None  # the handler's own id for it, which `describe` is given


class WaitHandler(Protocol):
    """Keeps rows of its own for an effect that waits for people. It works in the run's transaction."""

    def open(self, run: "OpenRun", effect: Any) -> WaitState:
        """Raises StepError to fail the step."""

    def wake(self, run: "OpenRun", effect: Any) -> WaitState:
        """At `wake_at`, unless the effect's own deadline has come."""

    def close(self, run: "OpenRun", effect_id: str, why: Closing) -> None: ...

    def describe(self, workspace_id: int, references: list[str]) -> list[JsonObject]:
        """Whom each waits for at this moment, for a run's `waitingFor`. It runs outside the transaction."""


performers: dict[str, Performer] = {}
# By name, for each tool whose signature is `transactional`. Each gives its result, or raises StepError.
transactional_tools: dict[str, Callable[["OpenRun", TransactionalCall], Json]] = {}
# Each is given a run at the moment when it ends, before anything else happens in its transaction.
on_ending: list[Callable[["OpenRun"], None]] = []
# Each is given the new run of a retry, before its first step, and who retries. It may raise Problem.
on_retry: list[Callable[["OpenRun", "User"], None]] = []
# Each frees what an ended run still holds, and says whether there was anything.
on_release: list[Callable[["OpenRun", "User"], bool]] = []
wait_handlers: dict[str, WaitHandler] = {}
# By the event's type. Each is given the run, the event and its time, in the transaction that stores it.
on_event: dict[str, Callable[["Run", Any, int], None]] = {}
# Each is given the call, its reply and the seconds that it took, on the event loop.
on_call_ended: list[Callable[[Call, EffectResult, float], None]] = []
# Each is given a run that has opened calls, in its transaction, and may claim them.
on_new_calls: list[Callable[["OpenRun"], None]] = []
# Each is given a run whose approvals may be behind the workspace's rules, before a call is held to those.
on_rules_changed: list[Callable[["OpenRun"], None]] = []
on_shutdown: list[Callable[[], Awaitable[None]]] = []
# Each is given the run and its `run-ended` event, last in the transaction that ends it.
on_run_ended: list[Callable[["Run", RunEnded], None]] = []
