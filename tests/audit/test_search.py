import csv
import io
import random

import pytest
from django.db import connection

from flowstudio.audit import blocks, search
from flowstudio.audit.actions import record
from flowstudio.audit.models import AuditBlock, AuditHead, AuditRecord, AuditShelf
from flowstudio.audit.search import RecordFilter, find, terms_of
from flowstudio.audit.verification import AlteredError, verify
from flowstudio.language import codec
from flowstudio.text.csv_escaping import as_text
from tests.support.flows import flow
from tests.support.history import triggers_lifted


@pytest.fixture
def write(cast):
    def write(action="test.done", target="it", actor="ann", **more):
        return record(cast.workspace.id, action, target, actor=actor, **more)

    return write


@pytest.fixture
def small_blocks(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_SIZE", 4)
    monkeypatch.setattr(blocks, "SHELF_SIZE", 5)
    monkeypatch.setattr(search, "_BLOCKS_PER_QUERY", 3)


def sum_up(workspace):
    while blocks.add_blocks(workspace.id):
        pass


def exported(client, query=""):
    response = client.get(f"audit/export/?{query}")
    assert response.status_code == 200
    return b"".join(response.streaming_content).decode()


@pytest.mark.parametrize("summed_up", [False, True])
def test_a_search_finds_every_word_in_any_case_and_place(cast, api, write, small_blocks, summed_up):
    said = {"title": "Straße 100% Zoë", "lines": [{"amount": 9007199254740993}], "note": 'a "b"\0c_d'}
    wanted = write(details=said | {"hash": "feed"}, flow_id="invoices", run_id="run-7")
    for _ in range(8):
        write(details={"title": "Street 1000 cxd"})
    if summed_up:
        sum_up(cast.workspace)

    def found(text):
        page = api(cast.auditor).django.get("/api/v1/audit/", {"q": text}).json()
        return [one["seq"] for one in page["results"]]

    for text in ("STRASSE", "ZOË ann", "100%", "9007199254740993", '"b" zoë', "c_d", "invoice", "RUN-7"):
        assert found(text) == [wanted.seq], text
    assert found("zoë street") == found("title") == found("feed") == []


@pytest.mark.parametrize("summed_up", [False, True])
def test_a_search_finds_an_equal_amount_and_no_other(cast, api, write, small_blocks, summed_up):
    amounts = ["€12,480.50", "€12,480.55", "€9,900.00", "9900", "19900", "12.48", "12480"]
    seqs = [write(details={"title": f"Müller, {amount}"}).seq for amount in amounts]
    for _ in range(20):
        write()
    if summed_up:
        sum_up(cast.workspace)

    def found(text):
        page = api(cast.auditor).django.get("/api/v1/audit/", {"q": text}).json()
        return [amounts[seqs.index(one["seq"])] for one in page["results"]][::-1]

    assert found("Müller 12480.50") == found("muller 12.480,50") == ["€12,480.50"]
    assert found("Müller 12480") == ["€12,480.50", "€12,480.55", "12480"]
    assert found("9900.00") == ["€9,900.00", "9900"]
    assert found("12,480") == ["€12,480.50", "€12,480.55", "12.48", "12480"]


def test_summaries_never_change_what_is_found(cast, write, small_blocks, monkeypatch):
    dice, rows = random.Random(6), []

    def choose(*more):
        pools = {"actor": "ann bo cy", "action": "a.x a.y", "flow_id": "pay hire", "run_id": "r1 r2 r3"}
        return {key: dice.choice([*pool.split(), *more]) for key, pool in pools.items()}

    def colours(number):
        return dice.choice(["red", "green", "blue"]) + " teal" * (number // 20 % 2)  # not on every shelf

    for number in range(90):
        monkeypatch.setattr("time.time_ns", lambda: dice.randrange(100) * 1_000_000)  # a clock that jumps
        rows.append(write(**choose(), details={"text": colours(number)}))
    sum_up(cast.workspace)
    rows += [write(**choose(), details={"text": "red"}) for _ in range(7)]
    assert (AuditBlock.objects.count(), AuditShelf.objects.count()) == (24, 4)

    for _ in range(90):
        keys, since = choose(*[None] * 6), dice.choice([None, 60])
        text = dice.choice(["", "red", "teal", "eal gre"])
        wanted, up_to = (
            RecordFilter(**keys, since=since, until=90, terms=terms_of(text, {})),
            dice.randrange(50, 110),
        )
        expected = [
            row.seq
            for row in rows
            if all(value in (None, getattr(row, key)) for key, value in keys.items())
            and (since or 0) <= row.at <= 90
            and all(word in row.details for word in text.split())
            and row.seq <= up_to
        ]
        for newest_first in (False, True):
            found = [
                row.seq for row in find(cast.workspace.id, wanted, up_to=up_to, newest_first=newest_first)
            ]
            assert found == sorted(expected, reverse=newest_first)


@pytest.mark.parametrize("summed_up", [False, True])
def test_a_star_finds_a_whole_family_of_actions(cast, api, write, small_blocks, summed_up):
    actions = ("flow.saved", "run.started", "agent.saved", "flow.published")
    seqs = {(action, flow): write(action, flow_id=flow).seq for action in actions for flow in "abcde"}
    if summed_up:
        sum_up(cast.workspace)

    def found(query):
        return [one["seq"] for one in api(cast.auditor).get(f"audit/?{query}").json()["results"]]

    assert found("action=flow.*&flow=b") == [seqs["flow.published", "b"], seqs["flow.saved", "b"]]
    assert found("action=agent.*") == [seqs["agent.saved", flow] for flow in "edcba"]
    assert found("action=fl*") == found("action=*") == found("action=flow.%25") == []


def test_pages_of_a_search_have_no_gap_or_repeat(cast, api, write):
    seqs = [write(target="odd" if number % 2 else "even").seq for number in range(10)]
    found, path = [], "audit/?q=odd&limit=2"
    while path:
        page = api(cast.auditor).get(path).json()
        found, path = found + [one["seq"] for one in page["results"]], page["next"]
    assert found == seqs[::-2]


@pytest.mark.parametrize(
    "change", ["SET marks = ''", "SET words = ''", "SET latest = 0", "SET number = 9", "SET places = ''"]
)
def test_a_summary_changed_to_hide_records_fails_verification(cast, small_blocks, change):
    sum_up(cast.workspace)
    verify()
    connection.cursor().execute(f"UPDATE audit_auditblock {change}")
    with pytest.raises(AlteredError, match="search index for audit records 1 to 4"):
        verify()


@pytest.mark.parametrize("change", ["UPDATE {} SET marks = ''", "UPDATE {} SET words = ''", "DELETE FROM {}"])
def test_a_shelf_changed_to_hide_records_fails_verification(cast, write, small_blocks, change):
    for _ in range(15):
        write()
    sum_up(cast.workspace)
    verify()
    connection.cursor().execute(change.format("audit_auditshelf"))
    with pytest.raises(AlteredError, match="search index for audit records 1 to 20"):
        verify()


def test_an_export_holds_what_the_list_does_and_is_itself_recorded(cast, api, write):
    auditor = api(cast.auditor)
    write(details={"id": 9007199254740993, "text": "a\nb\0"}, flow_id="pay")

    lines = [codec.loads(line) for line in exported(auditor, "format=jsonl").splitlines()]

    listed = auditor.get("audit/").json()["results"][::-1]
    unlike = {"at": None, "summary": None}
    assert [line | unlike for line in lines] == [one | unlike for one in listed]
    assert (lines[-1]["actor"], lines[-1]["action"]) == ("auditor", "audit.exported")
    assert exported(auditor, "format=jsonl&flow=pay&q=9007199254740993").count("\n") == 1
    newest = auditor.get("audit/").json()["results"][0]
    assert newest["details"] == {"flow": "pay", "format": "jsonl", "searched": True}
    assert "pay" not in exported(api(cast.outsider))
    assert auditor.get("audit/export/?format=xml").status_code == 422


def test_a_csv_row_says_what_the_list_says(cast, api, runs):
    runs.publish(flow("pay", {"name": "end", "kind": "done"}, name="=Pay, “now”"))

    text = exported(api(cast.auditor), "action=flow.published")

    (row,) = csv.DictReader(io.StringIO(text[1:], newline=""))
    assert (row["actor"], row["summary"]) == ("author", "published version 1 of “=Pay, “now””")


def test_csv_cells_survive_a_spreadsheet(cast, api, write):
    write(actor="007", target='=HYPERLINK("x"),\r\nZoë', flow_id="12345678901234567890", details={"n": "007"})

    text = exported(api(cast.auditor), "action=test.done")

    assert text.startswith("\ufeff")
    (row,) = csv.DictReader(io.StringIO(text[1:], newline=""))
    assert [row[key] for key in ("actor", "target", "flowId", "details")] == [
        "'007",
        '\'=HYPERLINK("x"),\r\nZoë',
        "'12345678901234567890",
        '{"n":"007"}',
    ]


def test_only_cells_that_a_spreadsheet_would_change_get_an_apostrophe():
    changed = [
        "+1",
        "-x",
        "@sum",
        " =1",
        "\tx",
        "＝1",
        "1e5",
        "3/4",
        "1.50",
        "(5)",
        "MARCH1",
        "1-Mar",
        "9 pm",
    ]
    changed += ["TRUE", "'kept", "5%", "$5", "2026-03-04"]
    assert [as_text(cell) for cell in changed] == [f"'{cell}" for cell in changed]
    plain = ["", "ann", "may", "a=b", "Invoice 007", "019b-4e2f", "run.started"]
    assert [as_text(cell) for cell in plain] == plain


def test_the_button_verifies_only_ones_own_workspace(cast, api):
    auditor, outsider = api(cast.auditor), api(cast.outsider)
    with triggers_lifted():
        AuditRecord.objects.filter(workspace=cast.outsider.workspace).update(actor="x")
    AuditHead.objects.filter(workspace=cast.outsider.workspace).delete()

    ours, theirs = (client.post("audit/verify/").json() for client in (auditor, outsider))

    assert (ours["intact"], ours["checked"]["audit records"]) == (True, 7)
    assert auditor.get("audit/").json()["results"][0]["action"] == "audit.verified"
    assert not theirs["intact"]
    assert "Audit record 1 of the workspace Elsewhere" in theirs["problem"]
