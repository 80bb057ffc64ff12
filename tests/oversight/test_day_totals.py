from flowstudio.agents.models import AgentSpend
from flowstudio.engine.core.outcomes import Succeeded
from flowstudio.oversight.day_totals import settle_days
from flowstudio.oversight.models import SettledDay
from tests.support.claims import claim_until_paying, paid_claim
from tests.support.flows import flow
from tests.support.runs import ask

DAY = 86_400_000
QUERIES = ("days=1", "days=2", "days=3", "days=366", "flow=claim", "days=3&flow=other", "flow=other")


def dashboards(runs):
    return [runs.author.get(f"dashboard/?{query}").json() for query in QUERIES]


def test_settled_days_give_the_same_dashboard_in_any_time_zone(runs, crew, cast):
    crew.agent(name="Clerk")
    runs.publish(flow("other", ask()))
    for day in range(4):
        for left_over in runs.cards():
            runs.answer(left_over, "yes")
        run = paid_claim(runs, f"day {day}")
        AgentSpend.objects.create(
            workspace=cast.workspace, run_id=run, agent="clerk", at=runs.now, cost_millionths=10**6
        )
        runs.start("other")
        runs.now += DAY * (day < 3)
    live = dashboards(runs)
    assert [one["answers"]["cards"] for one in live] == [1, 3, 5, 7, 4, 2, 3]
    assert [sum(agent["count"] for agent in one["agents"]) for one in live] == [1, 2, 3, 4, 4, 0, 0]

    settle_days()
    assert (SettledDay.objects.count(), dashboards(runs)) == (3, live)

    cast.workspace.timezone = "Pacific/Honolulu"
    cast.workspace.save()
    moved = dashboards(runs)
    settle_days()
    assert (SettledDay.objects.count(), dashboards(runs)) == (3, moved)
    assert moved[0]["days"] != live[0]["days"]
    AgentSpend.objects.all().delete()
    assert dashboards(runs)[3]["agents"][0]["count"] == 3  # so the settled days are what was read


def test_a_day_is_not_settled_while_one_of_its_runs_may_still_be_charged(runs):
    run, call = claim_until_paying(runs)
    runs.author.post(f"runs/{run}/cancel/")
    runs.now += 2 * DAY
    settle_days()
    runs.send(call, Succeeded(call.call.id, None, cost=7))
    assert SettledDay.objects.count() == 1
    settle_days()
    assert SettledDay.objects.count() == 2
    assert runs.author.get("dashboard/").json()["flows"][0]["costMinorUnits"] == 7
