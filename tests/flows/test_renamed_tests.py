"""A saved test follows a rename, and still notices every other change."""

import pytest

from tests.support.definitions import claims
from tests.support.flows import create, save

LINES = [{"amt": 10, "cost_centre": "Sales"}, {"amt": 200, "cost_centre": "Sales"}]
WALK = {
    "input": {"lines": LINES, "dueDate": "2030-01-31"},
    "outcomes": {"ask": [{"value": "Approve"}, {"votes": [{"by": "al", "value": "Reject"}]}]},
}
CHECKED = ("status", "outcome", "output", "message", "state", "effects", "cards")
SEND = (
    '"tool":"data.set","input":{"isOK":true}',
    '"tool":"http.request","input":{"url":"https://x.example","json":"{{$.lines}}"}',
)


def keep_test(author, definition, walk=WALK):
    create(author, definition)
    result = author.post("simulate/", {"definition": definition, **walk}).json()["result"]
    assert result["message"] == "We pay €10.00."
    author.post(
        "flows/claims/tests/", {"name": "Two", **walk, "expect": {key: result[key] for key in CHECKED}}
    )


def verdict(author, definition=None):
    return author.post("flows/claims/tests/run/", {"definition": definition}).json()["results"][0]


def stored_test(author):
    return author.get("flows/claims/tests/").json()["results"][0]


@pytest.mark.parametrize(
    "renames",
    [
        [("amt", "net")],
        [("amt", "net"), ("Amount", "Net amount")],
        [('"Approve"', '"Pay"'), ('"Reject"', '"Refuse"')],
        [('"ask"', '"approval"')],
        [("result2", "total"), ("lines", "rows")],
    ],
)
def test_a_test_passes_on_a_renamed_draft_and_is_rewritten_when_that_is_saved(api, cast, renames):
    author = api(cast.author)
    keep_test(author, claims())
    kept = stored_test(author)

    assert verdict(author, claims(*renames))["mismatches"] == []
    assert stored_test(author) == kept
    assert save(author, claims(*renames))["tests"][0]["passed"]
    assert stored_test(author) != kept
    assert (verdict(author)["passed"], verdict(author)["renamed"]) == (True, None)
    assert len(api(cast.auditor).get("audit/?action=flow.test-updated").json()["results"]) == 1

    save(author, claims())
    assert stored_test(author) == kept


def test_a_rename_hides_no_other_change(api, cast):
    author = api(cast.author)
    keep_test(author, claims())
    renamed = ('"Approve"', '"Pay"')

    [wrong] = save(author, claims(renamed, ('"equals","value":"Pay"}', '"not-equals","value":"Pay"}')))[
        "tests"
    ]

    assert (
        "The message at the end should be “We pay €10.00.”, but would be “We pay €200.00.”."
        in wrong["mismatches"]
    )


def test_a_renamed_field_that_another_system_would_get_is_a_difference(api, cast):
    author = api(cast.author)
    keep_test(author, claims(SEND), WALK | {"outcomes": WALK["outcomes"] | {"final_check2": [{"value": {}}]}})

    [mismatch] = verdict(author, claims(SEND, ("amt", "net")))["mismatches"]

    assert mismatch.startswith("What “Final check 2” is given (Data to send › Item 1 › Amt) should be 10")


def test_a_failed_test_names_settings_and_values_by_their_labels(api, cast):
    author = api(cast.author)
    keep_test(author, claims())

    changed = claims(('"output.answer","operator":"equals"', '"output.answer","operator":"not-equals"'))
    setting, total, *_, state = verdict(author, changed)["mismatches"]

    assert setting.endswith("(Conditions 1 › Comparison) should be “is”, but would be “is not”.")
    assert total == "What “Total” is given (List › Item 1 › Item › Amount) should be 10, but would be 200."
    assert state.startswith("The values (Approved lines › Item 1 › Item › Amount)")
