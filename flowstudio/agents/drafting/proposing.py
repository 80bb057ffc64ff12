"""Asks a model for a flow, and hands it the checker's errors until there are none or the rounds are up."""

import asyncio
import time
from dataclasses import dataclass, field

from flowstudio.agents.drafting.briefing import instructions
from flowstudio.agents.providers import asking
from flowstudio.agents.providers.requests import Progress, Request, Usage
from flowstudio.connections.kinds import OpenConnection
from flowstudio.engine.agents.messages import Message, Text, strip_code_fence
from flowstudio.flows.catalog import check_draft
from flowstudio.flows.outline import steps_of
from flowstudio.flows.redaction import redact_flow
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.faults import Fault
from flowstudio.language.values import JsonObject

MAX_MODEL_CALLS = 4
MAX_SECONDS = 300
_MAX_FAULTS_SHOWN = 30
_SHAPE_FAULTS = ("invalid", "duplicate-name", "unknown-step")
_SERVER_KEYS = ("version", "layout")


@dataclass(frozen=True)
class Proposed:
    definition: JsonObject
    faults: list[Fault]

    @property
    def errors(self) -> list[Fault]:
        return [fault for fault in self.faults if fault.severity == "error"]


@dataclass
class Drafter:
    connection: OpenConnection
    model: str
    current: JsonObject | None
    spent: list[Usage] = field(default_factory=list)  # one for each call, the failed ones too

    def propose(self, description: str) -> Proposed:
        """The best flow that the editor can show. It may still have errors. With none, raises StepError."""
        with asyncio.Runner() as runner:
            try:
                return self._rounds(runner, description)
            finally:
                runner.run(asking.close())

    def _rounds(self, runner: asyncio.Runner, description: str) -> Proposed:
        workspace_id, deadline = self.connection.workspace_id, time.monotonic() + MAX_SECONDS
        briefing, task = instructions(workspace_id), Message("user", [Text(self._task(description))])
        messages, candidates = [task], list[Proposed]()
        for _ in range(MAX_MODEL_CALLS):
            try:
                reply = runner.run(self._ask(briefing, messages, deadline - time.monotonic()))
            except StepError:
                if candidates:
                    break
                raise
            try:
                definition = self._read(reply.text)
            except codec.UnreadableJsonError as error:
                complaint = str(error)
            else:
                proposed = Proposed(definition, check_draft(workspace_id, definition).faults)
                if not proposed.errors:
                    return proposed
                if not any(fault.code in _SHAPE_FAULTS for fault in proposed.errors):
                    candidates.append(proposed)
                complaint = "\n".join(
                    f"- {fault.at}: {fault.message}" for fault in proposed.errors[:_MAX_FAULTS_SHOWN]
                )
            again = f"That flow cannot be used yet:\n{complaint}\n\nSend the whole flow again, mended."
            messages = [task, reply, Message("user", [Text(again)])]
        if not candidates:
            raise StepError(
                "schema",
                f"“{self.model}” gave no usable flow in {MAX_MODEL_CALLS} tries. "
                "Describe a smaller part, or choose a more capable model.",
            )
        return min(reversed(candidates), key=lambda candidate: len(candidate.errors))

    async def _ask(self, briefing: str, messages: list[Message], seconds: float) -> Message:
        progress = Progress()
        request = Request(model=self.model, instructions=briefing, messages=messages)
        try:
            async with asyncio.timeout(seconds):
                return (await asking.ask(self.connection, request, progress=progress)).message
        except TimeoutError:
            advice = "Describe a smaller part, or choose a faster model."
            raise StepError(
                "timeout", f"“{self.model}” took over {MAX_SECONDS // 60} minutes. {advice}"
            ) from None
        finally:
            self.spent.append(progress.usage)

    def _task(self, description: str) -> str:
        if self.current is None:
            return f"Design this flow:\n\n{description}"
        shown = {key: value for key, value in redact_flow(self.current)[0].items() if key not in _SERVER_KEYS}
        return f"The flow as it stands:\n\n{codec.dumps(shown)}\n\nThe author wants:\n\n{description}"

    def _read(self, text: str) -> JsonObject:
        definition = codec.read(strip_code_fence(text))
        if not isinstance(definition, dict):
            raise codec.UnreadableJsonError("The reply must be one JSON object.")
        for key in _SERVER_KEYS:
            definition.pop(key, None)
        _exclude_requester(definition, self.current or {})
        if self.current is None:
            return definition | {"strict": True}
        _restore_secrets(definition, self.current)
        kept = ("id", "strict", *_SERVER_KEYS)
        return definition | {key: self.current[key] for key in kept if key in self.current}


def _exclude_requester(proposed: JsonObject, current: JsonObject) -> None:
    """Where the model does not say, a question keeps its setting, and a new one starts as in the editor."""
    for step in steps_of(proposed):
        if step.get("kind") == "checkpoint" and step.get("excludeStarter") is None:
            same_name = (old for old in steps_of(current) if old.get("name") == step.get("name"))
            old = next((old for old in same_name if old.get("kind") == "checkpoint"), None)
            if old is None or old.get("excludeStarter"):
                step["excludeStarter"] = True


def _restore_secrets(proposed: JsonObject, current: JsonObject) -> None:
    """A secret that the author typed goes back only into an input that the model left as it was."""
    pairs = zip(steps_of(redact_flow(current)[0]), steps_of(current), strict=True)
    hidden = [(shown, real) for shown, real in pairs if shown.get("input") != real.get("input")]
    for step in steps_of(proposed):
        for shown, real in hidden:
            if all(step.get(key) == shown.get(key) for key in ("name", "tool", "flowId", "input")):
                step["input"] = real["input"]
