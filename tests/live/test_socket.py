from contextlib import contextmanager

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from flowstudio.language import codec
from tests.support.flows import create, expense, flow


class Socket:
    def __init__(self, connection):
        self.connection = connection

    def send(self, **message):
        self.connection.send(codec.dumps(message))

    def next(self):
        return codec.loads(self.connection.recv(timeout=60))

    def until_run(self, status):
        messages = [self.next()]
        while messages[-1].get("run", {}).get("status") != status:
            messages.append(self.next())
        return messages


@contextmanager
def socket(server, account=None, **headers):
    if account:
        headers["Authorization"] = f"Bearer {account.token}"
    with connect(f"ws://127.0.0.1:{server.port}/ws/", additional_headers=headers, proxy=None) as connection:
        yield Socket(connection)


def events(messages):
    return [message["event"] for message in messages if message["type"] == "event"]


@pytest.fixture
def ann(server):
    ann = server.add_user("ann", "admin")
    create(ann.api, expense(), publish=True)
    return ann


def claim(account):
    return account.api.post("flows/expense/runs/", json={"input": {"amount": 9007199254740993}}).json()["id"]


def approve(account):
    card = account.api.get("checkpoints/?status=open").json()["results"][0]
    account.api.post(f"checkpoints/{card['id']}/answer/", json={"value": "Approve"}).raise_for_status()


def test_a_subscriber_catches_up_by_seq_and_then_hears_each_commit(server, ann):
    run = claim(ann)
    with socket(server, ann) as live:
        live.send(subscribe="run", id=run, after=1)
        stored = live.until_run("waiting")
        assert stored[-1]["run"] == ann.api.get(f"runs/{run}/").json()
        approve(ann)
        later = live.until_run("completed")
    assert events(stored + later) == ann.api.get(f"runs/{run}/events/").json()["results"][1:]
    assert later[-1]["run"]["state"] == {"amount": 9007199254740993, "decision": "Approve"}


def test_joining_a_busy_run_gives_no_gap_and_no_repeat(server, ann):
    spin = {"name": "b", "kind": "branch", "cases": [{"path": "$.x", "operator": "absent", "next": "b"}]}
    create(ann.api, flow("spin", spin, budget={"maxSteps": 12_000}), publish=True)
    with socket(server, ann) as live:
        live.send(subscribe="run", id=ann.api.post("flows/spin/runs/").json()["id"], after=0)
        assert [event["seq"] for event in events(live.until_run("failed"))] == list(range(1, 12_003))


def test_the_inbox_gets_open_cards_and_then_each_that_opens_or_closes(server, ann):
    bob, first = server.add_user("bob", "reviewer"), claim(ann)
    with socket(server, bob) as live:
        live.send(subscribe="inbox")
        heard = [live.next()["checkpoint"]]
        second = claim(ann)
        heard.append(live.next()["checkpoint"])
        approve(ann)
        heard.append(live.next()["checkpoint"])
    assert [(card["runId"], card["status"]) for card in heard] == [
        (first, "open"),
        (second, "open"),
        (first, "answered"),
    ]
    assert heard[-1]["answers"][0]["by"] == "ann"


def test_the_socket_shows_no_more_than_http_does(server, ann):
    member, stranger = (
        server.add_user("max", "member"),
        server.add_user("eve", "admin", workspace="Elsewhere"),
    )
    own, other = claim(member), claim(ann)
    for account in (member, stranger):
        with socket(server, account) as live:
            live.send(subscribe="inbox")
            live.send(subscribe="run", id=other, after=0)
            assert live.next()["type"] == "error"
    with socket(server, member) as live:
        live.send(subscribe="run", id=own, after=0)
        (message,) = live.until_run("waiting")
        assert "state" not in message["run"]


def test_a_bad_message_gets_an_error_and_the_socket_stays_open(server, ann):
    run = claim(ann)
    with socket(server, ann) as live:
        for text in (
            "{",
            "[]",
            '{"subscribe": "run", "id": 5}',
            f'{{"subscribe":"run","id":"{run}","after":-1}}',
        ):
            live.connection.send(text)
            assert live.next()["type"] == "error"
        live.send(subscribe="run", id=run, after=10**30)
        assert live.next()["run"]["id"] == run


def test_a_cookie_needs_our_own_origin_and_a_revoked_token_ends_its_socket(server, ann):
    browser = server.client()
    browser.get(f"{server.url}/accounts/login/")
    form = {"username": "ann", "password": ann.password, "csrfmiddlewaretoken": browser.cookies["csrftoken"]}
    browser.post(f"{server.url}/accounts/login/", data=form)
    cookie = f"sessionid={browser.cookies['sessionid']}"
    for headers in ({}, {"Cookie": cookie}, {"Cookie": cookie, "Origin": "http://evil.example"}):
        with pytest.raises(InvalidStatus), socket(server, **headers):
            pass

    run, other = claim(ann), server.add_user("bob", "reviewer")
    with socket(server, Cookie=cookie, Origin=server.url) as by_cookie, socket(server, ann) as by_token:
        for live in (by_cookie, by_token):
            live.send(subscribe="run", id=run)
            live.until_run("waiting")
        ann.api.delete(f"tokens/{ann.api.get('tokens/').json()['results'][0]['id']}/").raise_for_status()
        approve(other)
        assert by_cookie.until_run("completed")
        with pytest.raises(ConnectionClosed):
            by_token.next()


def test_a_card_that_goes_to_someone_else_leaves_the_inbox(server, ann):
    bob = server.add_user("bob", "reviewer")
    claim(ann)
    with socket(server, bob) as live:
        live.send(subscribe="inbox")
        card = live.next()["checkpoint"]["id"]
        ann.api.post(f"checkpoints/{card}/reassign/", json={"people": ["ann"]}).raise_for_status()
        assert live.next() == {"type": "checkpoint-gone", "id": card}
