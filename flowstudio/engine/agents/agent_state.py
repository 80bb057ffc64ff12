"""What a run remembers of an agent at work, beside its conversation."""

from typing import Literal, Self

from msgspec import Struct, structs

from flowstudio.engine.core.events import AgentLocation
from flowstudio.language.agents import Agent, Effort, ServiceTier
from flowstudio.language.values import Json


class ModelChoice(Struct, frozen=True, kw_only=True, omit_defaults=True, rename="camel"):
    connection: str | None = None
    model: str | None = None
    effort: Effort | None = None
    service_tier: ServiceTier | None = None

    @classmethod
    def of(cls, agent: Agent) -> Self:
        return cls(
            connection=agent.connection,
            model=agent.model,
            effort=agent.effort,
            service_tier=agent.service_tier,
        )

    def changed_by(self, change: "ModelChoice | None") -> Self:
        given = structs.asdict(change) if change else {}
        return structs.replace(self, **{key: value for key, value in given.items() if value is not None})


class Queued(Struct, frozen=True, kw_only=True, omit_defaults=True):
    """A person's message that has not joined the conversation yet."""

    id: str
    mode: Literal["steer", "follow-up"]
    text: str
    by: str
    model: ModelChoice | None = None


class Speaker(Struct, frozen=True, kw_only=True, omit_defaults=True, rename="camel"):
    """Whom a model call is charged to. It outlives the frame, for a reply that comes late."""

    step: str
    home: int
    agent_id: str
    transcript: int | None = None  # None for a branch's question
    member: str | None = None
    reply_to: tuple[str, int] | None = None  # the conversation, and where it ended when it was sent

    @property
    def location(self) -> AgentLocation:
        return {"step": self.step, "frame": self.home, "transcript": self.transcript}


class AgentState(Struct, kw_only=True, omit_defaults=True, rename="camel"):
    task: str
    attachments: list[Json] = []
    agent_id: str
    conversation: str = ""
    has_memory: bool = False  # the conversation outlives this visit
    instructions: str | None = None
    member: str | None = None
    tools: tuple[str, ...] = ()
    task_at: int | None = None  # where the task stands in the conversation, once it has been given
    step_counted: bool = False  # the next model call has been counted as a step already
    finished: bool = False  # it would stop now, so a follow-up may join
    queue_delivered: bool = False  # the queue has given what it may for the next reply
    correction: str | None = None  # why its last reply did not fit
    corrected: bool = False  # it has had its one chance to correct itself
    had_bad_arguments: bool = False  # its last reply held arguments that could not be read
    needs_summary: bool = False  # the conversation is too long for the model
    shortened: bool = False  # since its last reply
    switch_to: ModelChoice | None = None  # once there is a hand-off summary
    last_notice: str | None = None  # so that each turn does not repeat it
