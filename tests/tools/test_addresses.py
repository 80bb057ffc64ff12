import pytest

from tests.support.flows import flow
from tests.support.runs import tool

BANK = "https://bank.example"


def start(runs, url, value):
    return runs.start(flow("pay", tool("pay", input={"url": url})), {"n": value})


@pytest.mark.parametrize(
    ("url", "value", "sent"),
    [
        (BANK + "/invoices/{{$.n}}/pay", "INV#12", BANK + "/invoices/INV%2312/pay"),
        ("invoices/{{$.n}}", "../2026/1?x 5%", "invoices/..%2F2026%2F1%3Fx%205%25"),
        (BANK + "/pay?to={{$.n}}&sum=1", "A&sum=9+", BANK + "/pay?to=A%26sum%3D9%2B&sum=1"),
        (BANK + "/pay?note={{$.n}}", "", BANK + "/pay?note="),
        ("https://{{$.n}}/pay", "eu.bank.example:8443", "https://eu.bank.example:8443/pay"),
        ("{{$.n}}", BANK + "/a?b=c%20d", BANK + "/a?b=c%20d"),
        ("{{$.n}}/pay", BANK + "/v1", BANK + "/v1/pay"),
    ],
)
def test_a_value_in_an_address_is_escaped_for_its_place(runs, url, value, sent):
    start(runs, url, value)
    assert [claim.call.input["url"] for claim in runs.work()] == [sent]


@pytest.mark.parametrize(
    ("url", "value", "kind"),
    [
        (BANK + "/invoices/{{$.n}}/pay", "..", "step-failed"),
        (BANK + "/invoices/{{$.n}}", None, "missing-value"),
        ("https://{{$.n}}.bank.example/pay", "other.example/", "step-failed"),
    ],
)
def test_a_value_that_would_send_the_call_elsewhere_fails_the_step(runs, url, value, kind):
    run = start(runs, url, value)
    assert (runs.work(), runs.get(run)["error"]["kind"]) == ([], kind)
