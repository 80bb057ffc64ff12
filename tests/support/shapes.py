"""Sound paying flows of many shapes, with slips and harmless edits, labelled by how they were made."""

from tests.support.calling_shapes import CALLING
from tests.support.definitions import done, tool, where
from tests.support.proofs import (
    AMOUNT,
    ITEM,
    LINES,
    card,
    each,
    flow,
    over,
    pay,
    rule,
    together,
)
from tests.support.shape_parts import (
    ACCOUNT,
    AGAIN,
    BATCH,
    BOTH,
    CLAIM,
    END,
    FORM,
    LARGE,
    LOOK_UP,
    LOWERED,
    MANAGER,
    PAY,
    RAISED,
    REVISE,
    SKIP,
    TOTAL,
    URGENT,
    YES,
    Shape,
    asks,
    bands,
    decide,
    doubled,
    route,
    said,
    tiers,
)

SHAPES = {
    "three tiers": Shape(
        [
            flow(
                {"name": "tier", "kind": "branch", **tiers(), "otherwise": "pay"},
                asks("board", "cfo", "Board"),
                asks("cfo", "ask", "CFO"),
                asks("ask", "pay"),
                PAY,
                input=FORM,
            )
        ],
        ["board", "cfo", "ask"],
        {
            "the middle tier rises": {"tier": tiers(middle=6000)},
            "the top tier rises a little": {"tier": tiers(high=50_001)},
            "the cases are reordered": {"tier": {"cases": tiers()["cases"][::-1]}},
            "the board jumps a tier": {"board exits": route(said("board"), "ask")},
            "an earlier answer is tested": {"ask exits": route({"any": [said("cfo"), said("ask")]}, "pay")},
        },
        {
            "a tier is lowered": {"tier": tiers(middle=2000)},
            "the board goes last": {
                "tier": {"cases": tiers()["cases"][1:]},
                "ask exits": route(said("ask"), "huge"),
                "huge": decide("huge", over(50_000), "board", "pay"),
                "board exits": route(said("board"), "pay"),
            },
        },
        [rule(), rule("CFO", 5000), rule("Board", 50_000)],
    ),
    "bands": Shape(
        [
            flow(
                {"name": "tier", "kind": "branch", **bands(), "otherwise": "cfo"},
                asks("cfo", "pay", "CFO"),
                asks("ask", "pay"),
                PAY,
                input=FORM,
            )
        ],
        ["cfo", "ask"],
        {
            "the lower band widens": {"tier": bands(high=50_000)},
            "the free band widens": {"tier": bands(low=600)},
            "the rest goes to Finance": {"tier": {"otherwise": "ask"}},
        },
        {"the free band narrows": {"tier": bands(low=100)}},
        [rule(approvers={"groups": ["Finance", "CFO"]}), rule("CFO", 5000)],
    ),
    "manager, then Finance": Shape(
        [flow(asks("boss", "large", assignees=MANAGER), LARGE, asks("ask", "pay"), PAY, input=FORM)],
        ["boss", "ask"],
        {
            "raised": RAISED,
            "the manager's answer is tested twice": {"ask exits": route(said("boss"), "pay")},
            "Finance overrules the manager": {"boss exits": {"otherwise": "ask"}},
            "doubled between the cards": {
                "boss exits": route(said("boss"), "double"),
                "double": doubled("large"),
            },
        },
        {"lowered": LOWERED},
        [rule("Manager", None, approvers={"manager": True}), rule()],
    ),
    "two people on two cards": Shape(
        [
            flow(
                LARGE,
                asks("ask", "second"),
                asks("second", "pay", excludeAnswerersOf=["ask"]),
                PAY,
                input=FORM,
            )
        ],
        ["ask", "second"],
        {
            "one person may answer both": {"second": {"excludeAnswerersOf": None}},
            "the second card is passed by": {"ask exits": route(said("ask"), "pay")},
            "the first answer is tested twice": {"second exits": route(said("ask"), "pay")},
        },
        {
            "one card with a quorum": {"ask": {"quorum": 2}, "ask exits": route(said("ask"), "pay")},
            "lowered": LOWERED,
        },
        [rule(count=2)],
    ),
    "a quorum": Shape(
        [flow(LARGE, asks("ask", "pay", quorum=2, veto="Reject"), PAY, input=FORM)],
        ["ask"],
        {
            "one is enough": {"ask": {"quorum": None, "veto": None}},
            "one can approve alone": {"ask": {"veto": "Approve"}},
        },
        {"three must agree": {"ask": {"quorum": 3}}},
        [rule(count=2)],
    ),
    "ask again": Shape(
        [
            flow(
                LARGE,
                card(options=["Approve", "Reject", "Change"]),
                {"name": "ask exits", "kind": "branch", **AGAIN, "otherwise": "no"},
                REVISE,
                PAY,
                input=FORM,
            )
        ],
        ["ask"],
        {
            "raised": RAISED,
            "a change is paid at once": {"change": {"next": "pay"}},
            "a failed payment is revised and sent": {
                "pay": {"onFailure": {"action": "skip", "next": "double"}},
                "double": doubled("pay"),
            },
            "the payment leads back to itself": {
                "pay": {"next": "more"},
                "more": decide("more", URGENT, "pay", "paid"),
            },
        },
        {
            "a change is always asked about": {"change": {"next": "ask"}},
            "lowered": LOWERED,
            "a failed payment starts over": {"pay": {"onFailure": {"action": "skip", "next": "revise"}}},
        },
        outcomes={"ask": [{"value": "Change"}, *YES], "revise": [{"value": {"amount": 900}}]},
        paid=[{"amount": 900, "iban": "DE02"}],
    ),
    "repeat until approved": Shape(
        [
            flow(
                {
                    "name": "rounds",
                    "kind": "loop",
                    "until": said("ask"),
                    "max": 3,
                    "start": "ask",
                    "steps": [card()],
                },
                PAY,
                input=FORM,
            )
        ],
        ["ask"],
        {
            "giving up pays": {"rounds": {"onFailure": {"action": "skip"}}},
            "any answer ends it": {"rounds": {"until": where("$.ask answer", "exists")}},
        },
        {
            "more rounds": {"rounds": {"max": 5}},
            "giving up refuses": {"rounds": {"onFailure": {"action": "skip", "next": "no"}}},
        },
        outcomes={"ask": [{"value": "Reject"}, *YES]},
    ),
    "a shown list": Shape(
        [
            flow(
                TOTAL,
                asks("ask", "each", reads=["$.lines", "$.total"]),
                each(pay(**ITEM)),
                END,
                input=[*FORM, LINES, LINES | {"name": "others"}],
            )
        ],
        ["ask"],
        {
            "only the total is shown": {"ask": {"reads": ["$.total"]}},
            "another list is paid": {"each": {"over": "$.others"}},
            "each line goes to one account": {"pay": pay(amount=ITEM["amount"])},
            "the list is paid twice": {
                "each": {"next": "again"},
                "again": each(pay("pay again", **ITEM), name="again", next="paid"),
            },
        },
        {
            "lines go at once": {"each": {"concurrency": 4}},
            "failed lines are retried": {"each": {"onFailure": {"action": "retry"}}},
            "the total is not shown": {"ask": {"reads": ["$.lines"]}},
        },
        given=CLAIM | {"lines": BATCH, "others": []},
        paid=BATCH,
    ),
    "side by side": Shape(
        [
            flow(
                together(card(), card("legal", "Legal")),
                decide("exits", {"all": BOTH}, "pay", "no"),
                PAY,
                input=FORM,
            )
        ],
        ["ask", "legal"],
        {
            "either is enough": {"exits": route({"any": BOTH}, "pay")},
            "one is forgotten": {"exits": route(BOTH[0], "pay")},
            "a failure pays": {"together": {"onFailure": {"action": "skip", "next": "pay"}}},
        },
        {
            "the tests are swapped": {"exits": route({"all": BOTH[::-1]}, "pay")},
            "it stops at a failure": {"together": {"failFast": True}},
        },
        [rule(), rule("Legal")],
    ),
    "a look-up": Shape(
        [
            flow(
                tool("find", LOOK_UP, "http.request", assignTo="supplier"),
                LARGE,
                asks("ask", "pay", reads=["$.amount", "$.supplier.body.iban"]),
                pay(iban=ACCOUNT),
                END,
                input=FORM,
            )
        ],
        ["ask"],
        {
            "raised": RAISED,
            "the typed account is paid": {"pay": pay()},
            "it is looked up again": {
                "ask exits": route(said("ask"), "refresh"),
                "refresh": tool("refresh", LOOK_UP, "http.request", assignTo="supplier", next="pay"),
            },
        },
        {
            "the whole supplier is shown": {"ask": {"reads": ["$.amount", "$.supplier.body"]}},
            "the look-up is retried": {"find": {"onFailure": {"action": "retry"}}},
            "something else is looked up": {
                "ask exits": route(said("ask"), "rate"),
                "rate": tool("rate", LOOK_UP, "http.request", assignTo="rate", next="pay"),
            },
        },
        outcomes={"find": [{"value": {"status": 200, "body": {"iban": "DE77"}}}]},
        paid=[{"amount": 60_000, "iban": "DE77"}],
    ),
    "skipped when small": Shape(
        [flow(card(skipIf=SKIP), decide("ask exits", said("ask", "Reject"), "no", "pay"), PAY, input=FORM)],
        ["ask"],
        {
            "raised": {"ask": {"skipIf": SKIP | {"value": 5000}}},
            "the estimate is tested": {"ask": {"skipIf": SKIP | {"path": "$.estimate"}}},
            "a failure goes on": {"ask": {"timeoutMs": 1000, "onFailure": {"action": "skip"}}},
            "a third answer": {"ask": {"options": ["Approve", "Reject", "Later"]}},
        },
        {
            "lowered": {"ask": {"skipIf": SKIP | {"value": 50}}},
            "never skipped": {"ask": {"skipIf": None}},
            "skipped less often": {"ask": {"skipIf": {"all": [SKIP, URGENT]}}},
        },
    ),
    "the reviewer may correct it": Shape(
        [
            flow(
                card(fields=[AMOUNT | {"default": "{{$.amount}}"}]),
                decide("exits", where("$.ask answer.choice", "equals", "Approve"), "pay", "no"),
                PAY,
                input=FORM,
            )
        ],
        [],
        {
            "the typed amount is paid": {"pay": pay(amount="{{$.ask answer.amount}}")},
            "a refusal pays": {"exits": {"otherwise": "pay"}},
        },
        {"the options are swapped": {"ask": {"options": ["Reject", "Approve"], "approves": ["Approve"]}}},
        outcomes={"ask": [{"value": {"choice": "Approve", "amount": 60_000}}]},
    ),
    "some lines of a shown list": Shape(
        [
            flow(
                TOTAL,
                asks("ask", "each", reads=["$.lines"]),
                each(decide("some", over(0, "$.item.amount"), "pay", "none"), pay(**ITEM), done("none")),
                END,
                input=[*FORM, LINES],
            )
        ],
        [],
        {
            "small totals are not asked about": {
                "ask": {"skipIf": where("$.total", "less-than", 5000)},
                "ask exits": decide("ask exits", said("ask", "Reject"), "no", "each"),
            }
        },
        {"empty lines are paid too": {"some": {"otherwise": "pay"}}},
        given=CLAIM | {"lines": BATCH},
        outcomes={"ask": YES},
        paid=BATCH,
    ),
    "a calculated amount": Shape(
        [flow(doubled("large"), LARGE, asks("ask", "pay"), PAY, input=FORM)],
        ["ask"],
        {"raised": RAISED, "the estimate is tested": {"large": route(over(500, "$.estimate"), "ask")}},
        {"lowered": LOWERED},
        paid=[{"amount": 120_000, "iban": "DE02"}],
    ),
    **CALLING,
}
