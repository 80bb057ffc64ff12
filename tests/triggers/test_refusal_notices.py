from flowstudio.triggers.schedules import fire_due_schedules

HOUR = 3_600_000


def told(client):
    return [(one["kind"], one["flowId"]) for one in client.get("notices/").json()["results"]]


def test_many_refusals_make_one_notice_and_one_mail_a_day(triggers, mailbox):
    triggers.order()
    hook, author = triggers.add("webhook"), triggers.author
    for _ in range(3):
        assert triggers.send(hook, {"name": "Ann", "amount": "secret"}).status_code == 422
    (mail,) = mailbox.deliver()
    assert (mail["To"], mail["Subject"]) == ("author@example.com", "A trigger could not start a run: Order")
    assert ("/flows/order/?panel=triggers" in mail.get_content(), "secret" in mail.get_content()) == (
        True,
        False,
    )
    (notice,) = author.get("notices/").json()["results"]
    author.post("notices/dismiss/", {"seen": [{"id": notice["id"], "count": notice["count"]}]})

    triggers.runs.now += 19 * HOUR
    triggers.send(hook, {})
    assert (told(author), mailbox.deliver()) == ([], [])
    triggers.runs.now += HOUR
    triggers.send(hook, {})
    assert (told(author), len(mailbox.deliver())) == ([("refused-trigger", "order")], 1)


def test_admins_are_told_when_a_schedules_author_is_removed(triggers, api, cast):
    triggers.free()
    triggers.add("schedule", cron="@hourly")
    api(cast.admin).patch("people/author/", {"active": False})
    triggers.runs.now += HOUR
    fire_due_schedules()
    assert [told(api(one)) for one in (cast.admin, cast.outsider)] == [[("refused-trigger", "order")], []]


def test_its_author_and_the_owner_are_told_of_a_visitor_who_finds_the_form_closed(triggers, api, cast):
    triggers.free()
    form = api(cast.admin).post("flows/order/triggers/", {"kind": "form"}).json()
    assert triggers.author.patch("flows/order/", {"archived": True}).status_code == 200
    assert triggers.stranger.get(form["url"].replace("/forms/", "/api/v1/forms/")).status_code == 409
    assert told(triggers.author) == told(api(cast.admin)) == [("refused-trigger", "order")]


def test_a_pause_and_a_repeat_are_no_news(triggers):
    triggers.order(uniqueBy=["$.name"])
    hook = triggers.add("webhook")
    assert [triggers.send(hook, {"name": "Ann"}).status_code for _ in range(2)] == [201, 409]
    triggers.author.patch(f"triggers/{hook['id']}/", {"paused": True})
    assert (triggers.send(hook, {"name": "Bo"}).status_code, told(triggers.author)) == (409, [])
