"""What went wrong with a request, in a sentence that an author can act on."""

import re

from pydantic_ai import exceptions as ai_errors

from flowstudio.agents.providers.wire import WireError

_OVERFLOW = re.compile(
    r"context[ _](size|length|window)|prompt is too long|too many (input )?tokens|maximum context", re.I
)
_NO_SCHEMAS = re.compile(
    r"response_format|json_schema|output_config|output_format|text\.format|grammar", re.I
)


def is_overflow(error: Exception) -> bool:
    if isinstance(error, ai_errors.ModelContextWindowExceededError):
        return True
    # llama.cpp has reported it with the statuses 200, 400 and 500.
    return _status(error) == 413 or (_status(error) != 429 and bool(_OVERFLOW.search(server_message(error))))


def refuses_schemas(error: Exception) -> bool:
    if isinstance(error, ai_errors.ModelSchemaTooComplexError):
        return True
    return _status(error) in (400, 422) and bool(_NO_SCHEMAS.search(server_message(error)))


def refuses_key(error: Exception) -> bool:
    return isinstance(error, ai_errors.ModelAuthenticationError) or _status(error) == 401


def is_busy(error: Exception) -> bool:
    """Whether it was turned away unread, so that asking again costs nothing and may help."""
    if not isinstance(error, ai_errors.ModelHTTPError) or isinstance(
        error, ai_errors.ModelQuotaExceededError
    ):
        return False
    return error.status_code in (429, 529) or (error.status_code == 503 and error.retry_after is not None)


def server_message(error: Exception) -> str:
    """The server's own words, if it had any."""
    body = getattr(error, "body", None)
    while isinstance(body, dict):
        body = body.get("error") or body.get("message") or body.get("detail")
    if isinstance(body, list):
        return str(body)
    return body if isinstance(body, str) and not body.lstrip().startswith("<") else ""


def overflow(model: str) -> str:
    return f"The conversation is too long for “{model}”. Give it less to read, or choose a larger model."


def explain(error: Exception, connection: str, model: str) -> str:
    server = f"The model server of the connection “{connection}”"
    status = _status(error)
    cause: BaseException | None = error
    while cause and not isinstance(cause, WireError):
        cause = cause.__cause__
    if cause:
        return f"{server} {cause}. Check that it is running, and ask an admin to test the connection."
    if isinstance(error, ai_errors.ModelQuotaExceededError) or status == 402:
        return (
            f"The account behind the connection “{connection}” is out of credit. Ask an admin to top it up."
        )
    if isinstance(error, ai_errors.ModelNotFoundError) or status == 404:
        return (
            f"{server} does not know the model “{model}”. Check the model's name in the agent; "
            "if that is right, ask an admin to check the connection's address."
        )
    if refuses_key(error):
        return f"{server} did not accept its API key. Ask an admin to enter a valid key under Connections."
    if isinstance(error, ai_errors.ModelRateLimitError | ai_errors.ModelOverloadedError) or is_busy(error):
        wait = getattr(error, "retry_after", None)
        advice = f"in {wait:.0f} seconds" if wait and wait >= 2 else "later"
        why = "is over its rate limit" if status == 429 else "is overloaded"
        return f"{server} {why}. Try again {advice}, or let this step retry after a wait."
    if status and status < 500:
        return f"{server} refused the request (status {status}). Check the agent's model and settings."
    if isinstance(error, ai_errors.ModelInvalidResponseError) or not isinstance(
        error, ai_errors.ModelAPIError
    ):
        return f"{server} sent a reply that could not be read. Ask an admin to test the connection."
    return f"{server} failed{f' (status {status})' if status else ''}. Try again later."


def _status(error: Exception) -> int | None:
    return error.status_code if isinstance(error, ai_errors.ModelHTTPError) else None
