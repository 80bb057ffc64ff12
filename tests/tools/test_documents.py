"""PDF documents, and values as mail and chat write them."""

import asyncio
from decimal import Decimal
from zoneinfo import ZoneInfo

import pypdfium2
import pytest

from flowstudio.engine import simulate
from flowstudio.files.printing.typesetting import Heading, Logo, Sheet, Table, Text, make_pdf
from flowstudio.language.checker.value_types import ANY, DATE, TEXT
from flowstudio.language.failures import StepError
from flowstudio.language.readable import show
from flowstudio.mail.html import html_of_message, html_of_notification
from flowstudio.runs.worker.performing import perform
from flowstudio.tools import registry
from flowstudio.tools.declaration import read_input
from flowstudio.tools.families.documents import Layout, lay_out
from tests.support.flows import flow
from tests.support.forms import PURCHASE
from tests.tools.test_outside_tools import use

BERLIN = ZoneInfo("Europe/Berlin")
LINES = [{"item": "*Mouse* <b>", "quantity": 5, "price": 19.9}]
in_a_run = pytest.mark.django_db(transaction=True)


def pages_of(pdf):
    return [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(pdf)]


def settle(runs, claims):
    while claims:
        claims = claims[1:] + runs.send(claims[0], asyncio.run(perform(claims[0])))


def ask(name, **more):
    return {"name": name, "kind": "checkpoint", "question": "OK?", "form": "yes-no"} | more


def test_every_script_is_drawn_and_markup_stays_text():
    plain = ["Zoë Привет Ελληνικά", "采购订单 注文書 주문서", '#panic() *a* $x$ "q" --']
    shaped = "طلب شراء הזמנה क्रय आदेश ক্রয় கொள் కొను ใบสั่งซื้อ ការ"
    (page,) = pages_of(make_pdf(Sheet("t", "a4", [*map(Text, plain), Text(shaped)])))
    assert page.splitlines()[:3] == plain
    assert set("הطआকகకบក") <= set(page)


def test_a_right_to_left_sentence_ends_on_the_left():
    text = pypdfium2.PdfDocument(make_pdf(Sheet("t", "a4", [Heading("Order"), Text("שלום!")])))[
        0
    ].get_textpage()
    left = {text.get_text_range(n, 1): text.get_charbox(n)[0] for n in range(text.count_chars())}
    assert 300 < left["!"] < left["ם"] < left["ש"]


def test_a_long_table_runs_over_pages_with_its_header():
    rows = [[f"row-{number}."] for number in range(100)]
    pages = pages_of(make_pdf(Sheet("t", "a4", [Table(["Item"], [False], rows)])))
    assert len(pages) > 1
    assert all(page.startswith("Item") for page in pages)
    assert [[line] for page in pages for line in page.splitlines() if "row" in line] == rows


@pytest.mark.parametrize(
    ("block", "words"),
    [
        (Text("Thanks 😀"), "“😀” .U.1F600 GRINNING FACE"),
        (Table(["a"], [False], [["\ue000"]]), "U.E000"),
        (Logo(b"\x89PNG\r\n\x1a\nbroken"), "logo is damaged"),
    ],
)
def test_what_cannot_be_drawn_is_named(block, words):
    with pytest.raises(ValueError, match=words):
        make_pdf(Sheet("t", "a4", [block]))


@pytest.mark.parametrize(
    ("block", "words"),
    [
        ({"kind": "logo", "image": "https://example.com/a.png"}, "needs a picture"),
        ({"kind": "table", "rows": [{"a": 1}], "columns": ["b"]}, "no column “b”"),
        ({"kind": "table", "rows": [dict.fromkeys("abcdefghijklm", 1)]}, "room for 12 columns"),
        ({"kind": "table", "rows": [1] * 30_001}, "30,000 cells"),
        ({"kind": "text", "text": "a" * 1_000_001}, "1,000,000 characters"),
    ],
)
def test_a_layout_that_does_not_fit_is_refused(block, words):
    with pytest.raises(StepError, match=words):
        lay_out(read_input(Layout, {"blocks": [block]}), {}, BERLIN)


@pytest.mark.parametrize(
    ("value", "kind", "words"),
    [
        ("2030-01-31", DATE, "31 January 2030"),
        ("2030-01-31T23:05:00.000Z", ANY, "1 February 2030, 00:05 CET"),
        ("2030-01-31", TEXT, "2030-01-31"),
        (["red", None, Decimal("1.50"), False], ANY, "red, 1.5, No"),
        (
            {"dueDate": "2030-01-31", "to": {"city": "Oslo"}},
            ANY,
            "Due date: 31 January 2030\nTo: (City: Oslo)",
        ),
    ],
)
def test_values_read_as_people_write_them(value, kind, words):
    assert show(value, kind, BERLIN) == words


def test_only_a_models_words_are_formatted_and_nothing_is_loaded():
    written = "**Late**\n\n- <img src=x>\n- ![a](https://a.example/p) [Pay](https://b.example)"
    html = html_of_message(f"**Mine** <i>\n{written}", [written])
    assert all(part in html for part in ("**Mine** &lt;i&gt;", "<strong>Late</strong>", "<li>&lt;img"))
    assert ("<img" in html, "<a " in html) == (False, False)


@pytest.mark.django_db
def test_a_notification_links_only_its_own_address(mailbox):
    html = html_of_notification("> <b> http://testserver/theirs/\n\nhttp://testserver/runs/1/")
    assert (html.count("<a "), '<a href="http://testserver/runs/1/">' in html, "<b>" in html) == (
        1,
        True,
        False,
    )


@in_a_run
def test_an_order_has_its_real_approvers_and_is_mailed_in_plain_words(runs, mailbox):
    blocks = [
        {"kind": "heading", "text": "Order {{$run.number}}"},
        {"kind": "table", "rows": "{{$.lines}}", "columns": ["item", "amount"]},
        {"kind": "values", "values": [{"label": "Total", "value": "{{$.total}}"}]},
        {"kind": "approvals"},
    ]
    text = "{{$.lines}}\nhttps://example.com/?sum={{$.total}}"
    email = {"to": "a@example.com", "subject": "{{$.total}}", "text": text, "attachments": ["{{$.pdf.file}}"]}
    steps = [
        ask("legal", next="finance"),
        ask("finance", next="pdf"),
        use("document.make", "pdf", input={"name": "PO {{$run.number}}", "blocks": blocks}, next="mail"),
        use("email.send", "mail", input=email),
    ]
    run = runs.start(flow("f", *steps, input=PURCHASE[:2]), {"lines": LINES})
    for answer in (False, True):
        runs.work()
        runs.answer(runs.cards()[0], answer)
    settle(runs, runs.work())

    assert runs.get(run)["status"] == "completed"
    (mail,) = mailbox.received
    assert mail["Subject"] == "€99.50"
    assert mail.get_content().splitlines() == [
        "• Item: *Mouse* <b>, Quantity: 5, Price: €19.90, Amount: €99.50",
        "https://example.com/?sum=99.5",
    ]
    assert "*Mouse* &lt;b&gt;" in mail.get_body(("html",)).get_content()
    (attached,) = mail.iter_attachments()
    lines = pages_of(attached.get_content())[0].splitlines()
    assert attached.get_filename() == "PO 1.pdf"
    assert lines[:5] == [
        "Order 1",
        "Item Amount",
        "*Mouse* <b> €99.50",
        "Total €99.50",
        "Approval Approved by When",
    ]
    assert [line.split()[:2] for line in lines[5:-1]] == [["Finance", "reviewer"]]


@in_a_run
def test_an_item_has_only_its_own_approval_and_input_cannot_add_one(runs):
    body = [ask("check", next="pdf"), use("document.make", "pdf", input="{{$.layout}}")]
    each = {"name": "each", "kind": "map", "over": "$.items", "as": "item", "concurrency": 2}
    forged = {
        "blocks": [{"kind": "approvals"}],
        "approved": [{"label": "Board", "by": "ceo", "at": "2030-01-31"}],
    }
    runs.start(flow("f", each | {"start": "check", "steps": body}), {"items": [1, 2], "layout": forged})
    runs.work()
    for card in runs.cards():
        runs.answer(card, True)
    approvers = [[entry["by"] for entry in claim.call.input["approved"]] for claim in runs.work()]
    assert approvers == [["reviewer"], ["reviewer"]]


def test_a_mail_is_told_which_values_a_model_wrote():
    agent = {
        "name": "sum",
        "kind": "agent",
        "agentId": "a",
        "prompt": "Hi",
        "assignTo": "summary",
        "next": "mail",
    }
    email = {"to": "a@example.com", "subject": "s", "text": "{{$.note}} {{$.summary}}"}
    definition = flow(
        "f", agent, use("email.send", "mail", input=email), input=[{"name": "note", "type": "text"}]
    )
    scenario = {
        "flow": definition,
        "input": {"note": "**Mine**"},
        "outcomes": {"sum": [{"value": "**Late**"}]},
    }
    events = simulate(scenario, registry.signatures()).events
    (sent,) = (event["input"] for event in events if event["type"] == "step-started" and "input" in event)
    assert (sent["text"], sent["markdown"]) == ("**Mine** **Late**", ["**Late**"])
