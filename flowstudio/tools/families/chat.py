"""`chat.send`: a message to a Slack or Teams channel, through the channel's webhook."""

import html
from collections.abc import Callable

from pydantic import Field

from flowstudio.connections.kinds import Form, Kind, OpenConnection, WebAddress, register
from flowstudio.language import codec
from flowstudio.language.failures import StepError
from flowstudio.language.values import JsonObject
from flowstudio.tools.declaration import ToolCall, ToolData, connection_field, outside_tool, readable_field

# Slack cuts a text at 40,000 characters, and Teams refuses a message of about 28 kB.
MAX_MESSAGE_BYTES = 25_000
_TEST_MS = 20_000


class ChannelSettings(Form):
    pass


class ChannelSecrets(Form):
    webhook_url: WebAddress = Field(
        title="Webhook address", description="Whoever has it can post to the channel."
    )


class ChatMessage(ToolData):
    connection: str = connection_field("slack", "teams", description="The channel.")
    text: str = readable_field(min_length=1, title="Message", description="Plain text.", multiline=True)


class Posted(ToolData):
    sent: bool = Field(title="Sent", description="The service accepted the message.")


def _payload(kind: str, text: str) -> JsonObject:
    """Neither form reads markup, so a value cannot call a whole channel or disguise a link."""
    if kind == "slack":
        return {"text": html.escape(text, quote=False), "mrkdwn": False}
    lines = [
        {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": line}]}
        for line in text.splitlines()
        if line
    ]
    card = {"type": "AdaptiveCard", "version": "1.2", "body": lines}
    return {
        "type": "message",
        "attachments": [{"contentType": "application/vnd.microsoft.card.adaptive", "content": card}],
    }


async def _post(
    channel: OpenConnection, text: str, timeout_ms: int, on_send: Callable[[], None] | None = None
) -> None:
    from flowstudio.tools.network import exchange  # httpx is slow to import

    payload = _payload(channel.kind, text)
    if len(codec.dumps(payload).encode()) > MAX_MESSAGE_BYTES:
        raise StepError("step-failed", f"A chat message may be at most {MAX_MESSAGE_BYTES // 1000} kB.")
    request = exchange.build_request("POST", channel.secrets.webhook_url, {}, {}, payload, None)
    await exchange.send(
        request, repeatable=False, timeout_ms=timeout_ms, scrub=channel.scrub, on_send=on_send
    )


async def _send(given: ChatMessage, call: ToolCall) -> Posted:
    channel = await call.open(given.connection, "slack", "teams")
    await _post(channel, given.text, call.timeout_ms, call.departure.begin)
    return Posted(sent=True)


async def _check_connection(channel: OpenConnection) -> str:
    await _post(channel, "Flowstudio can post to this channel.", _TEST_MS)
    return "A test message was sent to the channel."


TOOLS = [
    outside_tool(
        name="chat.send",
        title="Send a chat message",
        description="Posts to a channel in Slack or Microsoft Teams.",
        takes=ChatMessage,
        gives=Posted,
        work=_send,
        reports_departure=True,
    )
]

for _name, _title, _how in (
    ("slack", "Slack channel", "Add an incoming webhook to a Slack app, and paste its address."),
    ("teams", "Microsoft Teams channel", "In Workflows, choose to post when a webhook request is received."),
):
    register(
        Kind(
            name=_name,
            title=_title,
            description=_how,
            settings=ChannelSettings,
            secrets=ChannelSecrets,
            test=_check_connection,
        )
    )
