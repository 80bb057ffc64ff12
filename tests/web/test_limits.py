"""Each main limit, passed on a real server that has little memory and little time."""

import json
import re
import resource
import time
from itertools import repeat

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from tests.support.flows import create, flow
from tests.support.waiting import run_once

MB = 1024 * 1024
JSON = {"Content-Type": "application/json"}


@pytest.fixture
def start_capped(make_server):
    def start(**environment):
        server = make_server(**environment).start()
        if hasattr(resource, "prlimit"):  # Linux
            # RLIMIT_AS would also count the space that malloc reserves for each thread and never uses.
            resource.prlimit(server.process.pid, resource.RLIMIT_DATA, (1024 * MB,) * 2)
            resource.prlimit(server.process.pid, resource.RLIMIT_CPU, (120, 120))
        return server

    return start


def refusal(response):
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'")
    return f"{response.status_code} {response.json()['detail']}"


def socket(server, token, **options):
    headers = {"Authorization": f"Bearer {token}"}
    return connect(f"ws://127.0.0.1:{server.port}/ws/", additional_headers=headers, proxy=None, **options)


def farewell(connection, messages):
    try:
        for message in messages:
            connection.send(message)
            connection.recv(timeout=60)
    except ConnectionClosed as closed:
        return closed.rcvd
    pytest.fail("The socket stayed open.")


def test_whatever_is_too_large_is_refused_with_its_limit(start_capped):
    server = start_capped()
    ann = server.add_user("ann", "admin")
    create(ann.api, flow("any"), publish=True)

    def start(content):
        return refusal(ann.api.post("flows/any/runs/", content=content, headers=JSON))

    def given(value):
        return start(b'{"input": {"a": %b}}' % value)

    assert given(b'"%b"' % (b"x" * 32 * MB)) == "413 The request is larger than the limit of 32 MB."
    assert start(repeat(b" " * MB, 102)) == "413 The request is larger than the limit of 100 MB."
    assert given(b"[" * 100 + b"]" * 100) == "400 The JSON is nested more than 100 levels deep."
    assert given(b"[" * 1_000_000) == "400 The JSON is nested more than 100 levels deep."
    nests = (b"[" * 90 + b"]" * 90 + b",") * 180_000  # 1.4 GB once read
    assert given(b"[%b0]" % nests) == "400 The JSON has more than 3,000,000 values."
    for number in (b"9" * 401, b"9" * 10_000_000, b"1e999999999", b"0.%b" % (b"1" * 1_000_000)):
        assert given(number) == "400 A number has more than 400 digits."
    assert given(b'"%b"' % (b"x" * 16_000_000)) == "422 The data is larger than the limit of 16 MB."

    upload = ann.api.post("files/", files={"file": ("large.bin", bytes(100 * MB + 1))})
    assert upload.status_code == 413
    assert "100 MB" in refusal(upload)

    head = ann.api.get("me/", headers={"X-Padding": "x" * MB})
    assert refusal(head) == "431 The address and headers are larger than the limit of 64 kB."
    assert ann.api.get("me/", headers={"X-Padding": "x" * 60_000}).status_code == 200

    long = flow("long", *({"name": f"s{number}", "kind": "done"} for number in range(20_001)))
    create(ann.api, long)
    published = ann.api.post("flows/long/publish/", {"version": 1})
    assert published.status_code == 422
    assert "20,000" in published.text

    with socket(server, ann.token) as connection:
        assert farewell(connection, ["x" * (MB + 1)]).code == 1009

    for number, twice in enumerate(["{{$.a}}{{$.a}}", {"left": "{{$.a}}", "right": "{{$.a}}"}]):
        double = {"name": "double", "kind": "tool", "tool": "data.set", "input": twice, "assignTo": "a"}
        never = {"path": "$.stop", "operator": "exists"}
        again = {
            "name": "again",
            "kind": "loop",
            "until": never,
            "max": 99,
            "start": "double",
            "steps": [double],
        }
        create(ann.api, flow(f"doubles{number}", again, budget={"maxSteps": 500}), publish=True)
        started = ann.api.post(f"flows/doubles{number}/runs/", {"input": {"a": "x" * 1000}})
        error = run_once(ann.api, started.json()["id"], "failed")["error"]
        assert error["kind"] == "too-large"
        assert "16 MB" in error["message"]


def test_a_run_that_doubled_many_small_values_can_still_be_read(start_capped):
    server = start_capped()
    ann = server.add_user("ann", "author")
    twice = {"l": "{{$.a}}", "r": "{{$.a}}"}
    double = {"name": "again", "kind": "tool", "tool": "data.set", "input": twice, "assignTo": "a"}
    create(ann.api, flow("doubles", double | {"next": "again"}, budget={"maxSteps": 99}), publish=True)

    # Read into objects, its state and events would take more than the server has.
    started = ann.api.post("flows/doubles/runs/?wait=100", {"input": {"a": {}}})
    path = started.headers["Location"].removeprefix("/api/v1/")
    events = ann.api.get(f"{path}events/")
    while following := re.search(r'"next":"(http[^"]+)"}$', events.text[-500:]):
        events = ann.api.get(following[1])
    with socket(server, ann.token, max_size=None) as connection:
        connection.send(json.dumps({"subscribe": "run", "id": path.split("/")[1], "after": 0}))
        run = next(text for text in connection if not text.startswith('{"type":"event"'))

    assert ['"kind":"too-large"' in text for text in (started.text, events.text, run)] == [True] * 3


def until_refused(call):
    return next(response for response in map(call, range(2_000)) if response.status_code == 429)


def test_each_token_login_and_address_has_a_rate_of_its_own(start_capped):
    server = start_capped(FLOWSTUDIO_RATE_LIMIT="2", FLOWSTUDIO_ANONYMOUS_RATE_LIMIT="1")
    ann, bob = server.add_user("ann", "admin"), server.add_user("bob", "member")
    browser, stranger, page = server.client(), server.client(), f"{server.url}/accounts/login/"
    csrf = browser.get(page).cookies["csrftoken"]
    browser.post(page, data={"username": "ann", "password": ann.password, "csrfmiddlewaretoken": csrf})
    assert [one.get("me/").status_code for one in (ann.api, bob.api, browser)] == [200] * 3

    made_up = until_refused(lambda number: stranger.get("me/", headers={"Authorization": f"Bearer {number}"}))
    assert (
        refusal(made_up) == "429 Too many requests. The limit is 1 a second for one address, without a login."
    )
    assert [stranger.get(f"{server.url}/healthz").status_code for _ in range(10)] == [200] * 10

    too_many = "Too many requests. The limit is 2 a second for one token or login."
    for client in (browser, ann.api):
        assert client.get("me/").status_code == 200
        refused = until_refused(lambda _, client=client: client.get("me/"))
        assert refusal(refused) == f"429 {too_many}"
    time.sleep(int(refused.headers["Retry-After"]))
    assert ann.api.get("me/").status_code == 200

    with socket(server, bob.token) as connection:
        closed = farewell(connection, repeat("{}", 2_000))
    assert (closed.code, closed.reason) == (1013, too_many)

    def shake_hands(_):
        with pytest.raises(InvalidStatus) as refused:
            socket(server, "made up")
        return refused.value.response

    assert until_refused(shake_hands).headers["Retry-After"] == "1"
