"""One delivery to a webhook."""

from django.http import HttpRequest

from flowstudio.language.paths import reader, value_at
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, is_number
from flowstudio.runs.models import Run
from flowstudio.triggers import addresses
from flowstudio.triggers.bodies import Form, read_body, receive
from flowstudio.triggers.firing import fire, recording_refusals, startable_version
from flowstudio.triggers.form_values import as_input
from flowstudio.triggers.models import Trigger
from flowstudio.triggers.signatures import require_signature
from flowstudio.web.limits import MAX_JSON_BYTES
from flowstudio.web.problems import Problem

# Where senders put an id that stays the same when they deliver again. The first that is there counts.
_KEY_HEADERS = (
    "Idempotency-Key",  # also GitLab's
    "Webhook-Id",  # Standard Webhooks
    "Svix-Id",
    "X-GitHub-Delivery",
    "X-Gitea-Delivery",
    "X-Shopify-Webhook-Id",
    "X-Atlassian-Webhook-Identifier",
    "I-Twilio-Idempotency-Token",
    "Linear-Delivery",
    "Twitch-Eventsub-Message-Id",
)
# These senders have the id in the body, and are known by a header.
_KEY_FIELDS = {
    "Stripe-Signature": "id",
    "PayPal-Transmission-Id": "id",
    "X-Slack-Signature": "event_id",
    "X-Square-HmacSha256-Signature": "event_id",
    "Typeform-Signature": "event_id",
    "Paddle-Signature": "event_id",
}


def deliver(trigger: Trigger, request: HttpRequest) -> Run:
    with recording_refusals(trigger):
        body = receive(request, MAX_JSON_BYTES)
        if trigger.sealed_signing_secret:
            secret = addresses.unseal(trigger.sealed_signing_secret)
            if secret is None:
                raise Problem(
                    503, "This webhook's signing secret cannot be read. It has to be entered again."
                )
            require_signature(secret, request.headers, body)
        pinned = startable_version(trigger)
        sent = read_body(request, body, MAX_JSON_BYTES)
        data, files = (
            as_input(sent, pinned.checked.definition.input) if isinstance(sent, Form) else (sent, {})
        )
        return fire(trigger, pinned, data, key=_key(trigger, request, data), uploads=files)


def _key(trigger: Trigger, request: HttpRequest, data: Json) -> str | None:
    """A chosen key has to be there: without it a repeat would go through unseen."""
    if trigger.key_header:
        key, where = request.headers.get(trigger.key_header), f"the header {trigger.key_header}"
    elif trigger.key_field:
        key, where = _key_in(data, trigger.key_field), f"the value “{trigger.key_field}”"
    else:
        keys = [request.headers.get(name) for name in _KEY_HEADERS]
        keys += [_key_in(data, field) for header, field in _KEY_FIELDS.items() if header in request.headers]
        return next(filter(None, keys), None)
    if not key:
        raise Problem(422, f"This webhook tells repeats by {where}, which is missing.")
    return key


def _key_in(data: Json, field: str) -> str | None:
    found = value_at(field, reader(data, {})) if type(data) is dict else None
    return spell(found) if type(found) is str or is_number(found) else None
