"""What an author does with an agent, beside saving it: trying it, and talking to it while it works."""

from contextlib import suppress
from hashlib import sha256
from typing import Literal
from uuid import UUID

from django.db import transaction

from flowstudio.agents.ceilings import has_list_price
from flowstudio.agents.needs import connection_problem
from flowstudio.engine.agents import steering
from flowstudio.engine.agents.agent_state import ModelChoice
from flowstudio.engine.agents.transcript import conversation_of
from flowstudio.engine.core.budgets import ceilings_around
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import AgentFrame, receipt_key
from flowstudio.engine.core.outcomes import Steer
from flowstudio.flows import pinning
from flowstudio.flows.actions import as_saved, create_flow, require_publishable
from flowstudio.flows.approvals.rule import refuse_unpublished_run
from flowstudio.flows.catalog import published_reach, stored
from flowstudio.flows.lookup import version_id_of
from flowstudio.flows.models import Flow
from flowstudio.flows.outline import Ref
from flowstudio.language.limits import MAX_BUDGET_STEPS
from flowstudio.language.values import JsonObject, TooLargeError, same
from flowstudio.runs.driving import fire_due_timers
from flowstudio.runs.models import Run
from flowstudio.runs.runner import OpenRun, lock_run
from flowstudio.runs.starting import start_run
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


def send_message(
    run_id: UUID,
    step: str,
    mode: Literal["steer", "follow-up", "stop"],
    text: str,
    *,
    actor: User,
    model: ModelChoice | None = None,
    transcript: int | None = None,
    idempotency_key: str | None = None,
) -> None:
    key = idempotency_key and sha256(f"{actor.id}/{idempotency_key}".encode()).hexdigest()[:32]
    with lock_run(run_id) as run:
        if key and run.parts.get(receipt_key(key)):
            return
        fire_due_timers(run)
        frame = _addressed(run, step, transcript)
        connection, agent_id = model.connection if model else None, frame.state.agent_id
        if connection and (obstacle := connection_problem(run.row.workspace_id, connection, agent_id)):
            raise Problem(422, obstacle)
        if model:
            _refuse_unpriced(run, frame, model)
        run.audit("run.steered", actor=actor, step=step, mode=mode, text=text)
        try:
            run.send(Steer(frame.id, mode, text, actor.name, model, key))
        except TooLargeError as error:
            raise Problem(429, str(error)) from None


def _refuse_unpriced(run: OpenRun, frame: AgentFrame, change: ModelChoice) -> None:
    """A change of model must not take an agent out from under a cost ceiling."""
    context = ExecutionContext(run.flow, run.execution, run.now)
    agent, conversation = run.flow.agents[frame.state.agent_id], conversation_of(context, frame)
    choice = conversation.model
    for earlier in conversation.queue:
        choice = choice.changed_by(earlier.model)
    choice = choice.changed_by(change)
    connection, model = choice.connection or agent.connection, choice.model or agent.model
    if (connection, model) == (agent.connection, agent.model) or not ceilings_around(context, frame):
        return
    if not has_list_price(run.row.workspace_id, connection, model):
        detail = f"The price of the model “{model}” is not known, so the cost limit could not hold it back."
        raise Problem(422, detail)


def _addressed(run: OpenRun, step: str, transcript: int | None) -> AgentFrame:
    """In a team, that is the manager or the member whose turn it is, unless another is named."""
    found = [
        frame
        for frame, delegated in steering.agents_at_work(run.flow, run.execution, step)
        if frame.id == transcript or (transcript is None and not delegated)
    ]
    if not found:
        raise Problem(409, f"No agent is at work in the step “{step}” now, so it cannot be sent a message.")
    if len(found) > 1:
        detail = f"{len(found):,} agents are at work in the step “{step}”. Say which, with “transcript”."
        raise Problem(409, detail, transcripts=[frame.id for frame in found])
    return found[0]


def try_out(
    saved: Flow,
    number: int | None,
    prompt: str,
    attachments: list[str],
    *,
    actor: User,
    idempotency_key: str | None = None,
) -> Run:
    """A real run, with budgets, cards and history, of a one-step flow that no list shows."""
    version_id = saved.newest_id if number is None else version_id_of(saved, number)
    refuse_unpublished_run(actor)  # even for a published agent: nobody has approved the flow around it
    version, _, uses = stored(version_id)
    require_publishable(saved, version)
    reached = {ref: used.version.id for ref, used in published_reach(saved.workspace_id, uses).items()}
    flow = _trial_flow(saved, actor)
    pinned = pinning.pin_to(version_id_of(flow, 1), reached | {Ref(saved.kind, saved.key): version_id})
    return start_run(
        flow,
        {"prompt": prompt, "attachments": attachments},
        actor=actor,
        pinned=pinned,
        idempotency_key=idempotency_key,
        is_trial=True,
    )


def _trial_flow(saved: Flow, actor: User) -> Flow:
    definition = _trial_of(saved.kind, saved.key)
    existing = Flow.objects.filter(workspace_id=saved.workspace_id, key=definition["id"])
    if not existing.exists():
        with suppress(Problem), transaction.atomic():  # a concurrent request may have created it
            create_flow(actor, definition, "Made to try it out", actor=None)
            existing.update(archived=True)  # so that nothing else starts it
    flow = existing.get()
    if not same(as_saved("flow", stored(version_id_of(flow, 1)).definition), as_saved("flow", definition)):
        raise Problem(409, f"Trying it needs the flow id “{flow.key}”, which another flow has taken.")
    return flow


def _trial_of(kind: str, key: str) -> JsonObject:
    """Stored trial flows are known by being equal to this, so a change here needs a new id."""
    step = {
        "name": "try",
        "kind": kind,
        "label": f"Ask the {kind}",
        f"{kind}Id": key,
        "prompt": "{{$.prompt}}",
    }
    step |= {"assignTo": "reply", "next": "end"}
    short = key if len(key) <= 90 else key[:70] + sha256(key.encode()).hexdigest()[:20]
    return {
        "id": f"try-{kind}-{short}",
        "name": f"Try the {kind} “{key}”",
        "input": [
            {"name": "prompt", "type": "text", "label": "Task"},
            {"name": "attachments", "type": "list", "label": "Files", "items": {"type": "file"}},
        ],
        "steps": [
            {**step, "attachments": ["$.attachments"]},
            {"name": "end", "kind": "done", "label": "Finish", "output": "{{$.reply}}"},
        ],
        "start": "try",
        "budget": {"maxSteps": MAX_BUDGET_STEPS},  # the agent's turns or the team's budget end it sooner
        "version": 1,
    }
