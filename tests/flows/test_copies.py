import pytest

from flowstudio.flows.redaction import LEFT_OUT, redact
from flowstudio.language import codec
from tests.support.flows import caller, create, expense, flow, save

BIG = 9007199254740993


@pytest.fixture
def elsewhere(api, cast):
    return api(cast.outsider)


@pytest.fixture
def exported(author):
    create(author, expense(BIG), publish=True)
    save(author, expense(1))
    author.post(
        "flows/expense/tests/", {"name": "Zoë's", "input": {"amount": BIG}, "expect": {"outcome": "paid"}}
    )
    create(author, caller("middle", "expense", input={"amount": 5}), publish=True)
    create(author, caller("top", "middle"))
    return author.get("flows/top/export/").content


def definition_of(client, id):
    return client.get(f"flows/{id}/").json()["definition"]


def test_a_flow_moves_with_all_that_it_calls_and_nothing_is_published(exported, elsewhere):
    answer = elsewhere.post("imports/", exported).json()
    assert (answer["id"], [one["id"] for one in answer["imported"]]) == ("top", ["top", "middle", "expense"])
    assert answer["missing"] == [
        "Publish “Middle” first: “Top” runs it.",
        "Publish “Expense” first: “Middle” runs it.",
    ]
    assert [(one["name"], one["passed"]) for one in answer["imported"][2]["tests"]] == [("Zoë's", True)]
    assert definition_of(elsewhere, "expense") == expense(BIG) | {"version": 1, "strict": True}
    assert {one["publishedVersion"] for one in elsewhere.get("flows/").json()["results"]} == {None}
    for id in ("expense", "middle", "top"):
        assert elsewhere.post(f"flows/{id}/publish/", {"version": 1}).status_code == 200


def test_called_flows_that_are_already_here_are_used(exported, author):
    answer = author.post("imports/", exported).json()
    assert (answer["id"], answer["missing"]) == ("top-2", [])
    assert answer["reused"] == [{"kind": "flow", "id": "expense"}, {"kind": "flow", "id": "middle"}]
    assert definition_of(author, "top-2") == caller("top-2", "middle") | {
        "strict": True,
        "name": "Top (imported)",
        "version": 1,
    }


def test_a_different_flow_of_the_same_id_is_neither_overwritten_nor_called(exported, elsewhere):
    create(elsewhere, expense(7), publish=True)
    create(elsewhere, caller("middle", "expense", input={"amount": 5}), publish=True)
    answer = elsewhere.post("imports/", exported).json()
    assert [one["id"] for one in answer["imported"]] == ["top", "middle-2", "expense-2"]
    assert definition_of(elsewhere, "top")["steps"][0]["flowId"] == "middle-2"
    assert definition_of(elsewhere, "middle-2")["steps"][0]["flowId"] == "expense-2"
    assert definition_of(elsewhere, "expense") == expense(7) | {"version": 1, "strict": True}


def test_what_a_fresh_workspace_lacks_is_listed(author):
    create(author, flow("known"), publish=True)
    assignees = {"users": ["nils", "reviewer"], "groups": ["legal", "finance"]}
    steps = [
        {"name": "a", "kind": "subflow", "flowId": "known", "next": "b"},
        {"name": "b", "kind": "subflow", "flowId": "absent", "next": "c"},
        {"name": "c", "kind": "agent", "agentId": "clerk", "prompt": "Hi", "next": "d"},
        {"name": "d", "kind": "tool", "tool": "http.request", "input": {"connection": "bank"}, "next": "e"},
        {"name": "e", "kind": "checkpoint", "question": "OK?", "assignees": assignees},
    ]
    missing = author.post("imports/", flow("new", *steps)).json()["missing"]
    for name, sentence in zip(["absent", "clerk", "bank", "nils", "legal"], missing, strict=True):
        assert name in sentence


def test_typed_secrets_are_left_out_and_asked_for_again(author, elsewhere):
    given = {
        "url": "https://ann:hush1@bank.example/pay?api_key=hush2&page=2",
        "headers": {"Authorization": "Bearer hush3", "X-API-Key": "hush4", "Accept": "text/csv"},
        "json": {"clientSecret": "hush5", "key": "plain"},
    }
    form = [{"name": "apiToken", "type": "text", "default": "hush6"}]
    create(
        author,
        flow("pay", {"name": "send", "kind": "tool", "tool": "http.request", "input": given}, input=form),
    )
    reply = {"value": {"headers": {"set-cookie": "hush7"}, "body": {"access_token": "hush8"}}}
    author.post("flows/pay/tests/", {"name": "Paid", "outcomes": {"send": [reply]}})

    export = author.get("flows/pay/export/")
    assert b"hush" not in export.content
    assert len(export.json()["leftOut"]) == 8
    assert "“Authorization” in the step “Send” of “Pay”" in export.json()["leftOut"]
    assert definition_of(author, "pay")["steps"][0]["input"] == given
    assert len(elsewhere.post("imports/", export.content).json()["missing"]) == 2
    assert definition_of(elsewhere, "pay")["steps"][0]["input"] == {
        "url": f"https://{LEFT_OUT}@bank.example/pay?api_key={LEFT_OUT}&page=2",
        "headers": {"Authorization": LEFT_OUT, "X-API-Key": LEFT_OUT, "Accept": "text/csv"},
        "json": {"clientSecret": LEFT_OUT, "key": "plain"},
    }


@pytest.mark.parametrize(
    ("kept", "secret"),
    [
        ("", "sk_live_" + "a1" * 12),
        ("Use ", "ghp_" + "a1" * 18),
        ("", "eyJa1.eyJb2." + "c3" * 20),
        ("Bearer ", "a1" * 16),
        ("https://hooks.slack.com/", "services/T000/B000/" + "a1" * 12),
        ("https://acme.webhook.office.com/", "webhookb2/a1-b2@c3-d4/IncomingWebhook/e5"),
    ],
)
def test_a_secret_of_a_known_shape_is_left_out_under_any_name(kept, secret):
    plain = {"iban": "DE89370400440532013000", "note": "Bearer bonds, task_live_report_for_the_quarter"}
    assert redact(plain | {"to": kept + secret}) == (plain | {"to": kept + LEFT_OUT}, ["to"])


def test_a_secret_that_is_picked_from_the_state_is_no_secret_of_the_flows():
    given = {
        "url": "https://bank.example/?token={{$.token}}&mail=ann@example.com",
        "headers": {"Authorization": "Bearer {{$.login.body.token}}", "Idempotency-Key": "pay-7"},
        "json": {"author": "Ann", "password": "{{$.password}}", "token": ""},
    }
    assert redact(given) == (given, [])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_a_file_reads_the_same_however_it_was_saved(exported, elsewhere, encoding):
    saved = exported.decode().replace("\n", "\r\n").encode(encoding)
    assert elsewhere.post("imports/", saved, content_type="application/octet-stream").status_code == 201
    assert elsewhere.get("flows/top/export/").content == exported


def test_a_file_that_cannot_be_imported_names_the_cause_and_adds_nothing(exported, elsewhere):
    bundle = codec.loads(exported)
    bad_test = {"definition": flow("last"), "tests": [{"name": "Bad", "outcomes": {"a": 1}}]}
    for body, cause in [
        (b"", "not valid JSON"),
        (exported[:200], "not valid JSON"),
        (exported.decode().encode("cp1252"), "UTF-8"),
        ({"id": "other", "nodes": []}, "neither"),
        (bundle | {"flowstudioExport": 2}, "newer"),
        (bundle | {"flowstudioExport": "1"}, "“flowstudioExport” must be 1"),
        (bundle | {"flows": bundle["flows"] * 2}, "same id"),
        (bundle | {"flows": [*bundle["flows"], bad_test]}, "outcomes"),
    ]:
        refused = elsewhere.post("imports/", body)
        assert refused.status_code in (400, 422)
        assert cause in refused.json()["detail"]
    assert elsewhere.get("flows/").json()["results"] == []


def test_a_duplicate_is_an_unpublished_copy_with_the_tests(api, cast, exported):
    admin = api(cast.admin)
    first = admin.post("flows/expense/duplicate/").json()
    assert (first["id"], [one["name"] for one in first["tests"]]) == ("expense-copy", ["Zoë's"])
    copy = admin.get("flows/expense-copy/").json()
    assert (copy["name"], copy["owner"], copy["publishedVersion"]) == ("Expense (copy)", "admin", None)
    assert copy["definition"]["steps"] == expense(1)["steps"]
    assert admin.post("flows/expense/duplicate/", {"name": "Travel"}).json()["id"] == "expense-copy-2"
    assert definition_of(admin, "expense-copy-2")["name"] == "Travel"


@pytest.mark.parametrize(
    ("access", "said"),
    [
        ({"startLimit": "flows"}, "Only other flows may start “Pay”."),
        ({"startLimit": "groups", "startGroups": ["finance"]}, "which this workspace does not have"),
    ],
)
def test_a_limited_flow_arrives_closed(author, elsewhere, access, said):
    create(author, flow("pay"), publish=True)
    author.patch("flows/pay/access/", access)

    [sentence] = elsewhere.post("imports/", author.get("flows/pay/export/").content).json()["startLimits"]

    assert said in sentence
    assert elsewhere.post("flows/pay/publish/", {"version": 1}).status_code == 200
    assert elsewhere.post("flows/pay/runs/", {}).status_code == 403


def test_a_limit_to_groups_travels_to_the_groups_of_the_same_name(api, cast, author):
    create(author, flow("pay"))
    author.patch("flows/pay/access/", {"startLimit": "groups", "startGroups": ["finance"]})
    author.post("imports/", author.get("flows/pay/export/").content)
    author.post("flows/pay-2/publish/", {"version": 1})
    starts = [
        api(person).post("flows/pay-2/runs/", {}).status_code for person in (cast.reviewer, cast.member)
    ]
    assert starts == [201, 403]


def test_called_flows_arrive_closed_from_a_file_that_does_not_say_who_may_start_them(elsewhere):
    flows = [{"definition": caller("top", "pay")}, {"definition": flow("pay")}]
    answer = elsewhere.post("imports/", {"flowstudioExport": 1, "flows": flows}).json()
    assert [elsewhere.get(f"flows/{id}/").json()["startLimit"] for id in ("top", "pay")] == [
        "anyone",
        "flows",
    ]
    assert ["does not say" in sentence for sentence in answer["startLimits"]] == [True, True]


def test_any_version_can_be_exported(exported, author):
    files = [author.get(f"flows/expense/export/{query}").json() for query in ("", "?version=1")]
    assert [file["flows"][0]["definition"]["version"] for file in files] == [2, 1]
