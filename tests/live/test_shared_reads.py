import asyncio
from datetime import timedelta
from uuid import UUID

import pytest
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils.timezone import now

from flowstudio.checkpoints.reviewer import Reviewer
from flowstudio.language import codec
from flowstudio.live import feeds
from flowstudio.live.missed import Missed
from flowstudio.live.pushes import inbox_group, run_group
from flowstudio.live.reading import Feed, LoggedOutError, read_as
from flowstudio.workspaces.authentication import authenticate_socket
from flowstudio.workspaces.logins import users_by_login
from flowstudio.workspaces.models import Token, User
from tests.support.flows import expense


def by_token(client):
    return authenticate_socket([(b"authorization", f"Bearer {client.token}".encode())])


def by_cookie(person):
    browser = Client()
    browser.force_login(person)
    cookie = f"sessionid={browser.cookies['sessionid'].value}".encode()
    return authenticate_socket([(b"host", b"a.test"), (b"origin", b"http://a.test"), (b"cookie", cookie)])


@pytest.mark.django_db(transaction=True)
def test_sockets_share_a_read_only_with_those_who_may_see_the_same(runs, api, cast):
    run = UUID(runs.start(expense(), {"amount": 900}, by=cast.member))
    people = [cast.author, cast.author, cast.member, cast.reviewer, cast.outsider, cast.admin]
    logins, reads = [by_token(api(person)) for person in people], []
    Token.objects.filter(user=cast.admin).delete()
    feed = Feed(feeds.RUN.viewpoint, lambda *given: reads.append(given) or feeds.RUN.read(*given))

    async def all_at_once():
        return await asyncio.gather(*(read_as(one, feed, run, 0) for one in logins), return_exceptions=True)

    author, second_tab, member, reviewer, outsider, admin = asyncio.run(all_at_once())

    assert author is second_tab
    assert len(reads) == 4
    assert codec.loads(author.messages[-1])["run"]["state"] == {"amount": 900}
    assert ["state" in codec.loads(message)["run"] for message in member.messages] == [False]
    assert (reviewer.status, outsider.status, type(admin)) == (404, 404, LoggedOutError)


def test_each_way_in_which_a_login_ends_is_seen(api, cast):
    ended = {
        "token expired": by_token(api(cast.author)),
        "token's holder removed": by_token(api(cast.member)),
        "person removed": by_cookie(cast.member),
        "logged out": by_cookie(cast.auditor),
        "session expired": by_cookie(cast.auditor),
        "new password": by_cookie(cast.reviewer),
        "logged out everywhere": by_cookie(cast.second_reviewer),
    }
    going_on = {by_cookie(cast.auditor): cast.auditor, by_token(api(cast.reviewer)): cast.reviewer}
    logins, yesterday = [*ended.values(), *going_on], now() - timedelta(days=1)
    assert list(users_by_login(logins)) == logins

    Token.objects.filter(user=cast.author).update(expires_at=yesterday)
    User.objects.filter(id=cast.member.id).update(is_active=False)
    Session.objects.filter(session_key=ended["logged out"].session_key).delete()
    Session.objects.filter(session_key=ended["session expired"].session_key).update(expire_date=yesterday)
    User.objects.filter(id=cast.reviewer.id).update(password="another")
    User.objects.filter(id=cast.second_reviewer.id).update(login_epoch=1)

    assert users_by_login(logins) == going_on


def test_lost_pushes_are_made_up_from_the_database(runs, cast):
    missed = Missed()
    run = runs.start(expense(), {"amount": 900})
    (card,) = runs.cards()
    groups = [run_group(UUID(run)), inbox_group(cast.workspace.id), inbox_group(cast.outsider.workspace_id)]

    def heard():
        return [(push["group"], str(UUID(push["id"])), push.get("status")) for push in missed.pushes(groups)]

    assert heard() == [(groups[0], run, "waiting"), (groups[1], card["id"], None)]
    assert heard() == [(groups[0], run, "waiting")]
    runs.answer(card, "Approve")
    assert heard() == [(groups[0], run, "completed"), (groups[1], card["id"], None)]


def test_a_card_that_is_answered_while_it_is_read_is_not_sent_as_open(runs, cast, monkeypatch):
    runs.start(expense(), {"amount": 900})
    (card,), read = runs.cards(), Reviewer.card

    def read_and_then_answer(reviewer, card_id):
        monkeypatch.setattr(Reviewer, "card", read)
        found = read(reviewer, card_id)
        runs.answer(card, "Approve")
        return found

    monkeypatch.setattr(Reviewer, "card", read_and_then_answer)
    (news,) = feeds.CARDS.read(cast.reviewer, UUID(card["id"])).values()

    sent = codec.loads(news.message)["checkpoint"]
    assert (sent["status"], [vote["value"] for vote in sent["answers"]]) == ("answered", ["Approve"])
