import uuid

from tests.support.flows import flow
from tests.support.runs import ask


def listed(client, query):
    flows, path = [], f"checkpoints/?limit=1&{query}"
    while path:
        page = client.get(path).json()
        flows, path = flows + [card["flowId"] for card in page["results"]], page["next"]
    return flows


def test_cards_are_ordered_and_filtered_across_pages(runs, api, cast):
    for name, timeout in (("never", None), ("late", 9000), ("soon", 5000)):
        runs.start(
            flow(name, ask(timeoutMs=timeout, question=f"Pay the {name} bill?"), title=f"Émile {name}")
        )
        runs.later(1)
    client = api(cast.reviewer)
    assert listed(client, "status=open&order=due") == ["soon", "late", "never"]
    assert [listed(client, query) for query in ("flow=late", "q=éMILE la", "q=LATE bill")] == [["late"]] * 3

    never, late, _ = runs.cards()
    runs.answer(late, "yes", cast.second_reviewer)
    runs.later(1)
    runs.answer(never, "yes")
    runs.later(5000)
    assert listed(client, "status=closed&order=closed") == ["soon", "never", "late"]
    assert listed(client, "mine=true") == ["never"]

    cursor = client.get("checkpoints/?limit=1").json()["next"].partition("?")[2]
    for order in ("due", "closed"):
        refused = client.get(f"checkpoints/?{cursor}&order={order}")
        assert (refused.status_code, "not from this list" in refused.json()["detail"]) == (400, True)


def test_each_of_many_cards_is_answered_or_refused_by_itself(runs, api, cast):
    kinds = [{}, {"options": ["red"]}, {}, {"assignees": {"users": ["admin"]}}, {}]
    started = [runs.start(flow(f"f{n}", ask(**keys))) for n, keys in enumerate(kinds) if not runs.later(1)]
    cards = runs.cards(cast.admin)
    runs.answer(cards[2], "no", cast.admin)
    ids = [card["id"] for card in cards] + [cards[0]["id"], str(uuid.uuid4())]
    given = {"ids": ids, "value": "yes", "comment": "Checked"}
    results = api(cast.reviewer).post("checkpoints/answers/", given).json()["results"]
    assert [one["status"] for one in results] == [200, 422, 409, 404, 200, 404]
    assert results[3]["card"] is None
    assert [event["comment"] for event in runs.events(started[4], "card-answered")] == ["Checked"]


def test_a_veto_names_its_option_in_a_list_as_an_answer_would(runs):
    step = ask(options=None, optionsFrom="$.xs", quorum=2, veto="reject")
    run = runs.start(flow("f", step), {"xs": ["Approve", "Reject"]})
    runs.answer(runs.cards()[0], "Reject")
    assert runs.get(run)["status"] == "completed"


def test_a_quorum_beyond_any_number_of_people_fails_its_step(runs):
    assert runs.get(runs.start(flow("f", ask(quorum=10**6))))["error"]["kind"] == "nobody"
