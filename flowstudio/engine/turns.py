"""One agent at work: what it is asked next, and what its reply leads to. `frame.tries` counts its turns."""

from typing import Literal

from flowstudio.engine import calls, errands, nesting, results, steering, teams, transcript, transitions
from flowstudio.engine.draft import Draft
from flowstudio.engine.effects import FilesCall, ModelCall
from flowstudio.engine.execution import Ending, Frame, Wait
from flowstudio.engine.messages import Attachment, Block, Message, Text, ToolUse
from flowstudio.engine.outcomes import Failed, Succeeded
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.limits import MAX_CALLS_IN_REPLY
from flowstudio.language.values import JsonObject, measure

_GO_ON = "Your reply was cut short. Go on with the task, and give your whole answer."


def go_on(draft: Draft, frame: Frame) -> None:
    talk = transcript.talk_of(frame)
    if talk.task_at is None and talk.attachments:
        frame.attempt += 1
        keys = calls.call_keys(draft, frame, draft.step_of(frame))
        calls.send(draft, frame, FilesCall(**keys, agent_id=talk.agent_id, attachments=talk.attachments))
        return
    if talk.task_at is None:
        _give_task(draft, frame, [], [])
    agent = draft.top.agents[talk.agent_id]
    if frame.tries >= agent.max_turns:
        message = f"“{agent.name}” had not finished after {agent.max_turns:,} turns, which is its limit."
        raise StepError("unconverged", message)
    if not talk.paid:
        teams.spend_step(draft, frame)
    talk.paid = False
    if talk.correction:
        transcript.say(draft, frame, Message("user", [Text(talk.correction)]), source="correction")
        talk.correction = None
    steering.drain(draft, frame)
    if transcript.conversation_of(draft, frame).has_spoken:
        transcript.say(draft, frame, Message("user", [Text(_GO_ON)]), source="correction")
    _ask(draft, frame, "hand-off" if talk.switch_to else "summary" if talk.crowded else "reply")


def _give_task(draft: Draft, frame: Frame, files: list[JsonObject], left_out: list[JsonObject]) -> None:
    talk = transcript.talk_of(frame)
    if left_out:
        lines = "\n".join(f"- {one['name']} ({one['reason']}): {one['message']}" for one in left_out)
        talk.task += f"\n\n## Files that could not be attached\n\n{lines}"
    blocks: list[Block] = [Text(talk.task if talk.task.strip() else "Follow your instructions.")]
    blocks += [Attachment(one["id"], one["name"], one["mediaType"]) for one in files]
    talk.task_at = transcript.conversation_of(draft, frame).end
    transcript.say(draft, frame, Message("user", blocks), source="task", leftOut=left_out)


def _ask(draft: Draft, frame: Frame, purpose: Literal["reply", "summary", "hand-off"]) -> None:
    talk, conversation = transcript.talk_of(frame), transcript.conversation_of(draft, frame)
    replying = purpose == "reply"
    frame.attempt += 1
    # Shortening what earlier visits left must not use up this visit's only turn.
    frame.tries += replying or frame.tries > 0 or not talk.remembered or talk.shortened
    call = ModelCall(
        **calls.call_keys(draft, frame, draft.step_of(frame)),
        purpose=purpose,
        transcript=frame.id,
        agent_id=talk.agent_id,
        model=conversation.model,
        instructions=talk.instructions,
        tools=talk.tools,
        colleagues=teams.colleagues(draft, frame),
        conversation=talk.conversation,
        start=conversation.start,
        end=conversation.end if replying else conversation.settled,
        measured=conversation.measured,
        can_shorten=replying and not talk.shortened and conversation.settled - conversation.start > 1,
    )
    transcript.tell(draft, frame, "agent-asked", purpose=purpose)
    speaker = transcript.speaker_of(frame, (talk.conversation, conversation.end) if replying else None)
    calls.send(draft, frame, call, speaker=speaker)


def hear(draft: Draft, frame: Frame, wait: Wait, reply: Succeeded | Failed) -> None:
    talk, report = transcript.talk_of(frame), reply.report
    if wait.speaker and wait.speaker.reply_to is None:
        _hear_summary(draft, frame, reply)
    elif report and report.crowded:
        talk.crowded = talk.paid = True  # the summary takes the place of the call that was not made
        frame.tries -= 1
    elif isinstance(reply, Failed):
        talk.shortened = False
        raise StepError(reply.kind, reply.message)
    elif report and report.said:
        _hear_reply(draft, frame, report.said, sum(report.tokens or ()))
        return
    else:
        _give_task(draft, frame, reply.value["files"], reply.value["leftOut"])
    draft.wake(frame)


def _hear_summary(draft: Draft, frame: Frame, reply: Succeeded | Failed) -> None:
    talk = transcript.talk_of(frame)
    switch_to, talk.switch_to, talk.crowded, talk.shortened = talk.switch_to, None, False, True
    if isinstance(reply, Failed):
        lost = "The change of model was refused" if switch_to else "The conversation was left at full length"
        message = f"{lost}, because no summary could be made. {reply.message}"
        transcript.tell(draft, frame, "notice", message=message)
        return
    transcript.replace_with_summary(draft, frame, reply.value, "hand-off" if switch_to else "summary")
    if switch_to:
        steering.switch(draft, frame, switch_to)


def _hear_reply(draft: Draft, frame: Frame, said: Message, tokens: int) -> None:
    talk, uses = transcript.talk_of(frame), said.tool_uses
    draft.bulk += measure([said.text, *(use.arguments for use in uses)])
    _refuse_bad_calls(frame, said)
    transcript.say(draft, frame, said)
    conversation = transcript.conversation_of(draft, frame)
    transcript.change(draft, frame, measured=(tokens, conversation.end))
    talk.drained = talk.shortened = False
    talk.finished = not uses
    if uses:
        errands.run_batch(draft, frame, nesting.new_nest(draft, len(uses)), uses)
    elif conversation.queue:
        draft.wake(frame)
    else:
        _finish(draft, frame, said.text)


def _refuse_bad_calls(frame: Frame, said: Message) -> None:
    """Such a reply is not kept, and none of its calls is made."""
    talk = transcript.talk_of(frame)
    if transcript.repeated_id(said):
        raise StepError("provider", "The model gave two tool calls the same id, so neither was made.")
    if len(said.tool_uses) > MAX_CALLS_IN_REPLY:
        raise StepError("too-many", f"The model asked for more than {MAX_CALLS_IN_REPLY} tool calls at once.")
    unreadable = next(filter(_is_unreadable, said.tool_uses), None)
    again, talk.fumbled = talk.fumbled, unreadable is not None and not talk.fumbled
    if again and unreadable:
        cause = f"The model twice gave the tool “{unreadable.name[:100]}” arguments that cannot be read."
        raise StepError("schema", f"{cause} Try a model that is better with tools.")


def _is_unreadable(use: ToolUse) -> bool:
    try:
        use.read_arguments()
    except codec.UnreadableJsonError:
        return True
    return False


def _finish(draft: Draft, frame: Frame, text: str) -> None:
    talk = transcript.talk_of(frame)
    try:
        transitions.end_frame(draft, frame, Ending(output=results.read_result(draft.step_of(frame), text)))
    except StepError as error:
        talk.correction = f"Your reply does not fit. {error.message} Reply again, with nothing but the JSON."
        talk.finished, talk.corrected = False, not talk.corrected
        if not talk.corrected or frame.tries >= draft.top.agents[talk.agent_id].max_turns:
            talk.corrected = False
            message = f"The agent's reply does not fit what this step asks for. {error.message}"
            raise StepError("schema", message) from None
        draft.wake(frame)
