import hashlib
from decimal import Decimal

import pytest

from flowstudio.audit import blocks
from flowstudio.audit.actions import record
from flowstudio.audit.rows import Row
from flowstudio.audit.verification import verify
from flowstudio.audit.wording import LABELS, summary_of
from flowstudio.language import codec
from tests.support.flows import create, expense, flow, save
from tests.support.runs import ask

ASKED = {"question": "Pay {it}?"}
RUN = "a run of “Claims”"
SAID = [
    ("flow.published", {"version": 2}, "published version 2 of “Claims”"),
    ("agent.publish-requested", {}, "asked for the agent “bo” to be published"),
    ("run.started", {"version": 1, "title": "INV-7"}, f"started {RUN} on version 1: “INV-7”"),
    ("run.started", {"version": 1, "title": "Claims"}, f"started {RUN} on version 1"),
    ("run.ended", {"status": "completed", "outcome": "too_dear"}, f"recorded the end of {RUN}: too dear"),
    ("run.ended", {"status": "failed", "outcome": None}, f"recorded the end of {RUN}: failed"),
    ("run.retried", {"title": "INV-{7}"}, "retried the run “INV-{7}” of “Claims”"),
    ("run.cancelled", {"withdrawn": True}, f"withdrew {RUN}"),
    ("run.steered", {"mode": "stop"}, f"stopped an agent in {RUN}"),
    ("checkpoint.answered", ASKED | {"value": False}, f"answered “No” to “Pay {{it}}?” in {RUN}"),
    ("checkpoint.answered", ASKED | {"value": None}, f"chose not to decide “Pay {{it}}?” in {RUN}"),
    ("checkpoint.answered", {"value": {"sum": 5}}, f"filled in the form of a question in {RUN}"),
    (
        "checkpoint.answered",
        {"value": {"choice": Decimal("2.50")}, "onBehalfOf": "cy"},
        f"answered “2.50” to a question in {RUN}, standing in for cy",
    ),
    (
        "flow.published",
        {"version": 2, "requestedBy": "cy"},
        "approved version 2 of “Claims”, published by cy",
    ),
    ("person.changed", {"active": {"from": True, "to": False}, "via": "sign-on"}, "removed bo"),
    (
        "person.changed",
        {"roles": {"from": ["author"], "to": ["admin"]}, "password": "changed"},
        "gave bo the role admin; took the role author from bo; changed the password of bo",
    ),
    (
        "workspace.changed",
        {"secondPersonPublishes": {"from": True, "to": False}},
        "turned off the safeguard that a second person approves each publish",
    ),
    (
        "flow.access-changed",
        {"startLimit": {"from": "flows", "to": "anyone"}},
        "changed who may start “Claims” from only other flows to anyone",
    ),
    ("connection.changed", {"flows": None}, "changed which flows and agents may use the connection “bo”"),
    (
        "trigger.changed",
        {"changed": ["signingSecret"], "signed": False},
        "changed a trigger of “Claims”: it no longer checks signatures",
    ),
    (
        "run.retried",
        {"decisions": {"0.0.1": {"result": None}}},
        f"retried {RUN}, entering by hand the result of 1 call in doubt",
    ),
    (
        "checkpoint.expired",
        {"default": False},
        f"recorded that nobody answered a question in time in {RUN}, so its default answer “No” was used",
    ),
    ("retention.changed", {"days": 1}, "set runs' data to be kept for 1 day"),
    ("retention.changed", {"days": None}, "set runs' data to be kept for ever"),
    ("audit.verified", {"intact": False}, "verified the history, and found it altered"),
    (
        "flow.drafted",
        {"model": "m", "priceKnown": True, "costMinorUnits": Decimal("1.25")},
        "asked “m” to draft “Claims”, at a cost of 0.0125",
    ),
    ("plug-in.used", {}, "plug-in used: bo"),
]
FILLED = {"version": 3, "name": "Ledger", "model": "m"}


@pytest.mark.parametrize(("action", "details", "said"), SAID)
def test_a_record_is_put_in_words(action, details, said):
    assert summary_of(action, "bo", details, flow_name="Claims", erased=False) == said


def test_an_erased_record_claims_nothing_that_was_in_its_details():
    actions = ("checkpoint.answered", "run.started")
    assert [summary_of(action, "bo", {}, flow_name="Claims", erased=True) for action in actions] == [
        f"answered a question in {RUN} (details erased)",
        f"started {RUN} (details erased)",
    ]


def test_the_words_in_the_index_change_only_with_a_migration_that_empties_it():
    """Without one, the indexes that are already written would fail verification."""
    samples = [(action, details) for action, details, _ in SAID] + [(one, FILLED) for one in sorted(LABELS)]
    rows = [Row(1, 0, None, action, "bo", "pay", None, codec.dumps(more), False) for action, more in samples]

    assert (
        hashlib.sha256(codec.dumps([row.words() for row in rows]).encode()).hexdigest()[:12] == "44e793c70c57"
    )


@pytest.fixture
def found(cast, api):
    def found(text):
        return api(cast.auditor).django.get("/api/v1/audit/", {"q": text, "limit": 1000}).json()["results"]

    return found


@pytest.fixture(params=["as written", "summed up"])
def sum_up(request, cast, monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 4)
    monkeypatch.setattr(blocks, "SHELF_SIZE", 2)

    def sum_up():
        while request.param == "summed up" and blocks.add_blocks(cast.workspace.id):
            pass

    return sum_up


def test_every_row_is_found_by_what_it_says(cast, api, found, sum_up):
    create(api(cast.author), expense(id="pay") | {"name": "Zoë's claims"})
    listed = api(cast.auditor).get("audit/actions/").json()["results"]
    for action, details, *_ in [*SAID, *((one["action"], FILLED) for one in listed)]:
        record(cast.workspace.id, action, "bo", actor=None, flow_id="pay", details=details)
    sum_up()

    for row in found(""):
        assert row in found(f"{row['actor'] or 'Flowstudio'} {row['summary']}")
    verbs = ("saved", "published", "publish-requested", "publish-approved", "publish-declined")
    assert {row["action"] for row in found("version")} == {
        "run.started",
        "person.changed",  # which names the keys of its details
        *(f"{kind}.{verb}" for kind in ("flow", "agent", "team") for verb in verbs),
    }
    (row,) = found('owns "zoë\N{RIGHT SINGLE QUOTATION MARK}s')
    assert row["summary"] == "changed who owns or has access to “Zoë's claims”"


def test_every_record_of_a_run_names_it_and_is_found_by_that_until_it_is_erased(runs, cast, found, sum_up):
    runs.publish(flow("f", ask(question="Pay?"), name="Claims", title="{{$.title}}"))
    run = runs.start("f", {"title": "PR-1003, Müller, £2,500.50"})
    runs.answer(runs.cards()[0], "yes")
    runs.start("f", {"title": "PR-1004, Müller, £12"})
    runs.answer(runs.cards()[0], "yes")
    sum_up()

    named = "the run “PR-1003, Müller, £2,500.50” of “Claims”"
    for search in ("PR-1003", "muller 2500,5"):
        assert [row["summary"] for row in found(search)] == [
            f"recorded the end of {named}: completed",
            f"answered “yes” to “Pay?” in {named}",
            f"started {RUN} on version 1: “PR-1003, Müller, £2,500.50”",
        ]

    runs.api(cast.admin).post(f"runs/{run}/erase/", {"reason": "Asked for"})
    assert found("PR-1003") == []
    assert found(run)[0]["summary"] == f"erased the data of {RUN}: Asked for"
    assert "PR-1003" not in str(found(""))
    assert verify(cast.workspace)["runs"] == 2


def test_a_renamed_flow_s_records_show_its_new_name_and_are_found_by_it(cast, api, found, sum_up):
    create(api(cast.author), expense(id="pay") | {"name": "Old claims"})
    for _ in range(16):
        record(cast.workspace.id, "flow.exported", "pay-2", actor="ann", flow_id="pay-2")
    sum_up()
    save(api(cast.author), expense(id="pay") | {"name": "Travel costs"})

    assert [row["summary"] for row in found("travel")] == [
        "saved version 2 of “Travel costs”",
        "created “Travel costs”",
    ]
    assert verify(cast.workspace)["audit records"] > 16
