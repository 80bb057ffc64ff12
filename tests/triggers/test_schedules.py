from datetime import datetime
from itertools import pairwise
from threading import Barrier, Thread
from urllib.parse import urlencode

import pytest
from django.db import connection

from flowstudio.language.moments import to_ms
from flowstudio.triggers.schedules import fire_due_schedules, replan_after_clock_correction
from tests.support.flows import flow, save

MINUTE, BERLIN = 60_000, "Europe/Berlin"


def ms(text):
    return to_ms(datetime.fromisoformat(text))


def upcoming(triggers, cron, after, count, zone=BERLIN):
    schedule = triggers.add("schedule", cron=cron, timezone=zone)
    times = triggers.author.get(f"triggers/{schedule['id']}/upcoming/?after={after}&count={count}").json()[
        "times"
    ]
    return [time[:16] for time in times]


def pass_time(triggers, minutes):
    triggers.runs.now += minutes * MINUTE
    fire_due_schedules()


@pytest.mark.parametrize(
    ("start", "expected"),
    [
        ("2027-03-27T00:00Z", ["2027-03-27T01:30", "2027-03-28T01:00", "2027-03-29T00:30"]),
        ("2027-10-30T00:00Z", ["2027-10-30T00:30", "2027-10-31T00:30", "2027-11-01T01:30"]),
    ],
)
def test_a_daily_time_fires_once_a_day_across_a_clock_change(triggers, start, expected):
    triggers.free()
    triggers.runs.now = ms(start)
    assert upcoming(triggers, "30 2 * * *", start, 3) == expected
    for _ in range(3 * 48):
        pass_time(triggers, 30)
    assert [run["startedAt"][:16] for run in triggers.started()] == expected


def test_a_time_of_day_is_not_due_again_in_the_repeated_hour(triggers):
    triggers.free()
    assert upcoming(triggers, "30 2 * * *", "2027-10-31T02:10:00+01:00", 1) == ["2027-11-01T01:30"]


def test_an_interval_keeps_its_pace_through_a_clock_change(triggers):
    triggers.free()
    for zone, after in [
        (BERLIN, "2027-03-27T22:00Z"),
        (BERLIN, "2027-10-30T22:00Z"),
        ("America/Santiago", "2027-09-05T01:00Z"),
        ("America/Santiago", "2027-04-04T00:00Z"),
    ]:
        for cron, minutes in [
            ("*/15 * * * *", 15),
            ("0,30 * * * *", 30),
            ("@hourly", 60),
            ("5 0-23 * * *", 60),
        ]:
            times = [ms(f"{time}Z") for time in upcoming(triggers, cron, after, 30, zone)]
            assert {later - earlier for earlier, later in pairwise(times)} == {minutes * MINUTE}, (
                cron,
                after,
            )


def test_ticks_missed_while_down_give_one_run_and_those_of_a_pause_none(triggers):
    triggers.order()
    schedule = triggers.add(
        "schedule", cron="*/5 * * * *", input={"name": "Ann", "amount": "1.200"}, locale="de"
    )
    pass_time(triggers, 600)
    pass_time(triggers, 1)
    [run] = triggers.started()
    assert triggers.runs.get(run["id"])["state"] == {"name": "Ann", "amount": 1200}
    assert run["startedBy"] == "Schedule (set up by author)"
    for paused in (True, False):
        triggers.author.patch(f"triggers/{schedule['id']}/", {"paused": paused})
        pass_time(triggers, 60 if paused else 1)
    assert len(triggers.started()) == 1
    pass_time(triggers, 5)
    assert len(triggers.started()) == 2


def test_a_schedule_resumes_when_the_clock_is_corrected_and_no_time_runs_twice(triggers):
    triggers.free()
    triggers.runs.now = ms("2027-03-01T08:00Z")
    triggers.add("schedule", cron="0 9 * * *", timezone="UTC")
    pass_time(triggers, 30 * 24 * 60)
    assert len(triggers.started()) == 1  # for 1 March

    triggers.runs.now = ms("2027-03-01T08:05Z")
    counts = []
    for minutes in (60, 24 * 60, 24 * 60):
        replan_after_clock_correction()
        pass_time(triggers, minutes)
        counts.append(len(triggers.started()))
    assert counts == [1, 2, 3]


@pytest.mark.django_db(transaction=True)
def test_several_workers_give_one_run_a_tick_on_the_version_published_then(triggers):
    triggers.free()
    triggers.add("schedule", cron="* * * * *", timezone="UTC")
    together = Barrier(4)

    def work():
        together.wait()
        fire_due_schedules()
        connection.close()

    for tick in range(4):
        if tick in (1, 3):
            save(triggers.author, flow("order", description=str(tick)), publish=tick == 1)
        triggers.runs.now += MINUTE
        workers = [Thread(target=work) for _ in range(together.parties)]
        for worker in workers:
            worker.start()
        for worker in workers:
            worker.join()
    assert [run["flowVersion"] for run in triggers.started()] == [1, 2, 2, 2]


def test_a_bad_schedule_is_refused_with_its_cause(triggers):
    triggers.order()
    for settings, cause in [
        ({"cron": None}, "needs “cron”"),
        ({"cron": "every day"}, "five parts"),
        ({"cron": "* * * * * *"}, "five parts"),
        ({"cron": "61 * * * *"}, "impossible minute"),
        ({"cron": "*/0 * * * *"}, "impossible minute"),
        ({"cron": "0 0 30 2 *"}, "impossible day of the month"),
        ({"cron": "0 0 * * \0"}, "impossible day of the week"),
        ({"cron": "0 0 */30 2 1#3"}, "never comes"),
        ({"timezone": "Mars/Olympus"}, "must be a time zone"),
        ({"input": {}}, "“Name” is required"),
        ({"keyField": "id"}, "A schedule has no “keyField”"),
    ]:
        refused = triggers.ask_for("schedule", **{"cron": "0 9 * * *", "input": {"name": "Ann"}} | settings)
        assert (refused.status_code, cause in refused.json()["detail"]) == (422, True), refused.content


def test_a_schedule_can_be_previewed_before_it_is_saved(triggers):
    def preview(after):
        query = {"cron": "0 9 L * *", "timezone": BERLIN, "after": after, "count": 1}
        return triggers.author.get(f"schedule-preview/?{urlencode(query)}")

    assert preview("2028-02-01").json() == {
        "words": "At 09:00 on the last day of every month",
        "times": ["2028-02-29T08:00:00.000Z"],
    }
    assert [preview(after).status_code for after in ("soon", "9999-12-31")] == [422, 422]


def test_a_refused_tick_is_shown_and_the_schedule_goes_on(triggers, api, cast):
    triggers.free()
    schedule = triggers.add("schedule", cron="* * * * *")
    save(triggers.author, flow("order", input=[{"name": "week", "type": "number"}]), publish=True)
    pass_time(triggers, 1)
    pass_time(triggers, 1)
    refusal = triggers.get(schedule)["lastRefusal"]
    assert ("“Week” is required" in refusal["reason"], refusal["count"]) == (True, 2)
    assert len(api(cast.auditor).get("audit/?action=trigger.refused").json()["results"]) == 1
    triggers.author.patch(f"triggers/{schedule['id']}/", {"input": {"week": 1}})
    pass_time(triggers, 1)
    assert len(triggers.started()) == 1


def test_erasing_one_run_leaves_the_schedule_its_file(triggers, api, cast):
    triggers.order()
    file = triggers.author.upload("list.csv", b"a").json()["id"]
    triggers.add("schedule", cron="* * * * *", input={"name": "Ann", "receipt": file})
    pass_time(triggers, 1)
    erased = api(cast.admin).post(f"runs/{triggers.started()[0]['id']}/erase/", {"reason": "Asked for"})
    assert erased.status_code < 300, erased.content
    pass_time(triggers, 1)
    assert len(triggers.started()) == 2


def test_a_publish_that_a_schedules_input_no_longer_fits_says_so_at_once(triggers):
    triggers.order()
    schedule = triggers.add("schedule", cron="0 9 1 * *", input={"name": "Rent"})
    assert schedule["obstacle"] is None
    save(triggers.author, flow("order", input=[{"name": "iban", "type": "text"}]))

    [warning] = triggers.author.get("flows/order/publish/?version=2").json()["breaks"]
    assert "would not start runs" in warning
    [sentence] = triggers.author.post("flows/order/publish/", {"version": 2}).json()["breaks"]

    obstacle = "Its input does not fit the published version. “Iban” is required."
    assert (sentence.startswith("The schedule “At 09:00"), sentence.endswith(obstacle)) == (True, True)
    assert triggers.get(schedule)["obstacle"] == obstacle
    assert triggers.author.post("flows/order/publish/", {"version": 1}).json()["breaks"] == []


def test_a_preview_names_the_fields_that_a_webhooks_sender_would_have_to_add(triggers):
    triggers.order()
    triggers.add("webhook")
    fields = [{"name": "iban", "type": "text"}, {"name": "memo", "type": "text", "required": False}]
    save(triggers.author, flow("order", input=fields))
    assert triggers.author.get("flows/order/publish/?version=2").json()["breaks"] == [
        "A webhook would not start runs. Its sender must first be changed to send “iban” too."
    ]
