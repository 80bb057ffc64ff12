"""A scripted answer as each provider sends it."""

import json

PAUSE = object()  # where an answer may be held


def _event(data, named=False):
    name = f"event: {data['type']}\n" if named else ""
    return f"{name}data: {json.dumps(data)}\n\n".encode()


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def _chat_usage(answer):
    taken, given = answer.usage
    return {
        "prompt_tokens": taken,
        "completion_tokens": given,
        "total_tokens": taken + given,
        "prompt_tokens_details": {"cached_tokens": answer.cached},
    }


def _chat_finish(answer):
    return "length" if answer.ending == "length" else "tool_calls" if answer.uses else "stop"


def completion(answer, model):
    message = {"role": "assistant", "content": "".join(answer.pieces) or None}
    if answer.uses:
        message["tool_calls"] = [
            {"id": id, "type": "function", "function": {"name": name, "arguments": arguments}}
            for id, name, arguments in answer.uses
        ]
    choice = {"index": 0, "message": message, "finish_reason": _chat_finish(answer)}
    usage = {"usage": _chat_usage(answer)} if answer.usage else {}
    return {"id": "chatcmpl-1", "object": "chat.completion", "model": model, "choices": [choice], **usage}


def chat_completions(answer, model):
    head = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": model}

    def chunk(finish=None, **delta):
        return _event({**head, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]})

    yield chunk(role="assistant", content="")
    if answer.thinking:
        yield chunk(reasoning_content=answer.thinking)
    for piece in answer.pieces:
        yield chunk(refusal=piece) if answer.ending == "refusal" else chunk(content=piece)
        yield PAUSE
    yield PAUSE
    for index, (id, name, arguments) in enumerate(answer.uses):
        function = {"name": name, "arguments": ""}
        yield chunk(tool_calls=[{"index": index, "id": id, "type": "function", "function": function}])
        for half in _halves(arguments):
            yield chunk(tool_calls=[{"index": index, "function": {"arguments": half}}])
    if answer.ending == "overloaded":
        yield _event({"error": {"type": "server_error", "message": "The server is overloaded."}})
    elif answer.ending != "broken":
        yield chunk(_chat_finish(answer))
        if answer.usage:
            yield _event({**head, "choices": [], "usage": _chat_usage(answer)})
        yield b"data: [DONE]\n\n"


def anthropic_messages(answer, model):
    def event(type, **data):
        return _event({"type": type, **data}, named=True)

    taken, given = answer.usage
    # Anthropic leaves cached tokens out of `input_tokens`.
    usage = {"input_tokens": taken - answer.cached, "cache_read_input_tokens": answer.cached}
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": []}
    yield event("message_start", message={**message, "usage": {**usage, "output_tokens": 1}})
    yield event("ping")
    blocks = []
    if answer.thinking:
        deltas = [
            {"type": "thinking_delta", "thinking": answer.thinking},
            {"type": "signature_delta", "signature": "signed"},
        ]
        blocks.append(({"type": "thinking", "thinking": "", "signature": ""}, deltas))
    if answer.pieces:
        deltas = [{"type": "text_delta", "text": piece} for piece in answer.pieces]
        blocks.append(({"type": "text", "text": ""}, deltas))
    for id, name, arguments in answer.uses:
        deltas = [{"type": "input_json_delta", "partial_json": half} for half in _halves(arguments)]
        blocks.append(({"type": "tool_use", "id": id, "name": name, "input": {}}, deltas))
    for index, (block, deltas) in enumerate(blocks):
        yield event("content_block_start", index=index, content_block=block)
        for delta in deltas:
            yield event("content_block_delta", index=index, delta=delta)
            if block["type"] != "thinking":
                yield PAUSE
        yield event("content_block_stop", index=index)
    if answer.ending == "overloaded":
        yield event("error", error={"type": "overloaded_error", "message": "Overloaded"})
    elif answer.ending != "broken":
        usual = "tool_use" if answer.uses else "end_turn"
        reason = {"length": "max_tokens", "refusal": "refusal"}.get(answer.ending, usual)
        yield event("message_delta", delta={"stop_reason": reason}, usage={"output_tokens": given})
        yield event("message_stop")


def openai_responses(answer, model):
    numbers = iter(range(10**9))

    def event(type, **data):
        return _event({"type": type, "sequence_number": next(numbers), **data}, named=True)

    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": model, "output": []}
    yield event("response.created", response={**response, "status": "in_progress"})
    output = response["output"]
    if answer.pieces:
        item = {"type": "message", "id": "msg_1", "role": "assistant", "content": []}
        place = {"item_id": "msg_1", "output_index": 0, "content_index": 0}
        kind, key = ("refusal", "refusal") if answer.ending == "refusal" else ("output_text", "text")
        part = {"type": kind, key: "".join(answer.pieces), "annotations": []}
        yield event("response.output_item.added", output_index=0, item={**item, "status": "in_progress"})
        yield event("response.content_part.added", **place, part={**part, key: ""})
        for piece in answer.pieces:
            yield event(f"response.{kind}.delta", **place, delta=piece, logprobs=[])
            yield PAUSE
        yield event(f"response.{kind}.done", **place, **{key: part[key]}, logprobs=[])
        yield event("response.content_part.done", **place, part=part)
        output.append({**item, "status": "completed", "content": [part]})
        yield event("response.output_item.done", output_index=0, item=output[-1])
    yield PAUSE
    for id, name, arguments in answer.uses:
        index = len(output)
        item = {"type": "function_call", "id": f"fc_{index}", "call_id": id, "name": name, "arguments": ""}
        place = {"item_id": item["id"], "output_index": index}
        yield event("response.output_item.added", output_index=index, item=item)
        for half in _halves(arguments):
            yield event("response.function_call_arguments.delta", **place, delta=half)
        yield event("response.function_call_arguments.done", **place, name=name, arguments=arguments)
        output.append({**item, "arguments": arguments, "status": "completed"})
        yield event("response.output_item.done", output_index=index, item=output[-1])
    taken, given = answer.usage
    response["usage"] = {
        "input_tokens": taken,
        "output_tokens": given,
        "total_tokens": taken + given,
        "input_tokens_details": {"cached_tokens": answer.cached},
        "output_tokens_details": {"reasoning_tokens": 0},
    }
    if answer.ending == "overloaded":
        error = {"code": "server_error", "message": "The server is overloaded."}
        yield event("response.failed", response={**response, "status": "failed", "error": error})
    elif answer.ending == "length":
        cut = {"status": "incomplete", "incomplete_details": {"reason": "max_output_tokens"}}
        yield event("response.incomplete", response={**response, **cut})
    elif answer.ending != "broken":
        yield event("response.completed", response={**response, "status": "completed"})


STREAMS = {
    "/v1/chat/completions": chat_completions,
    "/v1/messages": anthropic_messages,
    "/v1/responses": openai_responses,
}
