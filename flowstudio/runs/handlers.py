"""Apps that carry out effects register here, by the effect's kind. The runner imports none of them."""

from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeAlias
from uuid import UUID

from flowstudio.engine.effects import Closing
from flowstudio.engine.outcomes import Failed, Succeeded
from flowstudio.language.values import JsonObject

if TYPE_CHECKING:
    from flowstudio.runs.models import Run
    from flowstudio.runs.runner import OpenRun


class Caller(NamedTuple):
    workspace_id: int
    run_id: UUID


# Performs one call, outside any transaction. It may raise StepError. At the timeout it is cancelled.
Performer: TypeAlias = Callable[[Any, Caller], Awaitable[Succeeded | Failed]]


class Kept(NamedTuple):
    wake_at: int | None
    people: list[str]  # whom it waits for


class Keeper(Protocol):
    """Keeps rows of its own for an effect that waits for people. It works in the run's transaction."""

    def open(self, run: "OpenRun", effect: Any) -> Kept:
        """Raises StepError to fail the step."""

    def wake(self, run: "OpenRun", effect: Any) -> Kept:
        """At `wake_at`, unless the effect's own deadline has come."""

    def close(self, run: "OpenRun", effect_id: str, why: Closing) -> None: ...


performers: dict[str, Performer] = {}
keepers: dict[str, Keeper] = {}
# Each is given the run and its `run-ended` event, last in the transaction that ends it.
on_run_ended: list[Callable[["Run", JsonObject], None]] = []
