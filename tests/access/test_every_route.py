import asyncio
import inspect
import re
from uuid import UUID

import pytest
from asgiref.testing import ApplicationCommunicator
from django.core.exceptions import ImproperlyConfigured
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver

from flowstudio.audit.models import AuditHead
from flowstudio.language import codec
from flowstudio.live import consumer
from flowstudio.live.hub import current_hub
from flowstudio.live.texts import text_push
from flowstudio.web.endpoints import endpoint
from tests.access.table import (
    ADDRESSEE,
    ANYONE,
    API,
    MAIN_ADMIN,
    PAGES,
    PUBLIC,
    READER,
    SOCKET,
    STARTER,
    TAKING_PART,
)
from tests.access.world import IN_THE_THREAD, NOTE, ON_THE_CARD, OURS, SECRET, SENT, STATE, World
from tests.support.cast import ApiClient

ROOT = "api/v1/"
METHODS = ("get", "post", "put", "patch", "delete")
MAY_SEE = {OURS: ANYONE, STATE: READER, SECRET: set(), IN_THE_THREAD: TAKING_PART}
MAY_SEE |= {SENT: READER | STARTER, ON_THE_CARD: READER | STARTER | ADDRESSEE, NOTE: READER | ADDRESSEE}


@pytest.fixture
def world(api, cast, service, mailbox):
    return World(api, cast, service, mailbox)


@pytest.fixture
def callers(cast, world):
    people = (cast.member, cast.author, cast.reviewer, cast.second_reviewer, cast.auditor, cast.admin)
    return {person.name: person for person in (*people, world.approver)} | {
        "outsider": cast.outsider,
        "stranger": None,
    }


def routes(patterns, prefix=""):
    for one in patterns:
        route = prefix + re.sub(r"<(?:\w+:)?(\w+)>", r"{\1}", str(one.pattern))
        if isinstance(one, URLResolver):
            yield from routes(one.url_patterns, route)
        else:
            yield "" if one.callback.__name__ == "app" else route, getattr(one.callback, "view_class", None)


def leaks(name, content):
    return [f"is shown “{text}”" for text, who in MAY_SEE.items() if text in content and name not in who]


def content_of(response):
    return response.getvalue().decode(errors="replace")


def test_every_route_and_subscription_has_an_entry():
    served = set()
    for route, view in routes(get_resolver().url_patterns):
        if route.startswith(ROOT):
            served |= {f"{one.upper()} {route.removeprefix(ROOT)}" for one in METHODS if hasattr(view, one)}
        else:
            served.add(route)
    assert served == {line[1].partition("?")[0] for line in API} | PAGES.keys()
    assert set(re.findall(r'case \{"subscribe": "([^"]+)"', inspect.getsource(consumer))) == SOCKET.keys()


def is_right(status, name, who, route):
    """A 409 or a 422 counts as getting through, so it is never right for someone who may not."""
    if name in who:
        return status not in (401, 403, 404, 500)
    if name in ("stranger", "guest"):
        return status == 401
    if name != "outsider" or who is MAIN_ADMIN:
        return status in (403, 404)
    return status == 404 if "{" in route else status != 500


def test_each_call_is_open_to_exactly_those_in_the_table(api, cast, world, callers):
    clients, wrong = {name: api(person) for name, person in callers.items()}, []
    clients["guest"] = ApiClient(world.parts["guest"])
    records = AuditHead.objects.filter(workspace=cast.workspace).values_list("seq", flat=True)
    before = records.get()
    for who, line, *given in API:
        (method, route), body = line.split(), given[0] if given else None
        for name, client in clients.items():
            with transaction.atomic():
                response = client.call(method, world.url(route), body(world) if callable(body) else body)
                faults = leaks(name, content_of(response).replace(world.webhook_secret, SECRET))
                if not is_right(response.status_code, name, who, route):
                    faults.append(f"gets {response.status_code}")
                if name not in who and records.get() != before:
                    faults.append("changes something")
                transaction.set_rollback(True)
            wrong += [f"{line}: {name} {fault}" for fault in faults]
    assert not wrong, "\n".join(wrong)


def test_pages_are_open_to_exactly_those_in_the_table(world, callers):
    for name, person in callers.items():
        browser = Client()
        if person:
            browser.force_login(person)
        for route, who in PAGES.items():
            response = browser.get(f"/{world.url(route)}")
            assert not leaks(name, content_of(response)), (name, route)
            if who is not PUBLIC:
                sent_to_log_in = response.get("Location", "").startswith("/accounts/login/")
                assert sent_to_log_in == (person is None), (name, route)


async def hear(token, subscription, run):
    """All that the socket sends for the subscription and for a piece of live text; None if it is refused."""
    headers = [(b"authorization", f"Bearer {token}".encode())] if token else []
    scope = {"type": "websocket", "path": "/ws/", "headers": headers}
    socket = ApplicationCommunicator(consumer.LiveConsumer.as_asgi(), scope)

    async def up_to_a_marker(*requests):
        for request in (*requests, "The reply to this marks the end."):
            await socket.send_input({"type": "websocket.receive", "text": codec.dumps(request)})
        messages = []
        while "Send {" not in (text := (await socket.receive_output(60))["text"]):
            messages.append(text)
        return messages

    await socket.send_input({"type": "websocket.connect"})
    heard = None
    if (await socket.receive_output(60))["type"] == "websocket.accept":
        heard = await up_to_a_marker({"subscribe": subscription, "id": run})
        current_hub().deliver(text_push(UUID(run), [{"text": STATE}]))
        heard += await up_to_a_marker() + await up_to_a_marker()  # pushes and requests take turns
    await socket.send_input({"type": "websocket.disconnect", "code": 1000})
    await socket.wait(60)
    return heard


@pytest.mark.django_db(transaction=True)
def test_each_subscription_sends_exactly_what_the_table_allows(api, world, callers):
    tokens = {name: api(person).token for name, person in callers.items()} | {"guest": world.parts["guest"]}

    async def walk():
        for subscription, audiences in SOCKET.items():
            for name, token in tokens.items():
                heard = await hear(token, subscription, world.parts["runs"])
                assert (heard is None) == (name in ("stranger", "guest"))
                types = {codec.loads(text)["type"] for text in heard or ()} - {"error"}
                assert types == {one for one, who in audiences.items() if name in who}, (subscription, name)
                assert not leaks(name, str(heard)), (subscription, name)

    asyncio.run(walk())


@pytest.mark.parametrize(
    ("method", "address"),
    [("GET", "runs/"), ("DELETE", "hooks/<str:secret>/")],
    ids=["twice", "open address"],
)
def test_an_endpoint_neither_replaces_another_nor_inherits_its_lack_of_a_login(method, address):
    def view() -> None: ...

    assert get_resolver().url_patterns
    with pytest.raises(ImproperlyConfigured):
        endpoint(method, address)(view)
