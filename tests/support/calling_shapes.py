"""Those of the `shapes` that call other flows."""

from tests.support.definitions import where
from tests.support.proofs import (
    ITEM,
    LINES,
    PAYMENT,
    each,
    flow,
    pay,
    runs,
)
from tests.support.shape_parts import (
    APPROVAL,
    BATCH,
    CLAIM,
    END,
    FORM,
    LARGE,
    LOWERED,
    PAY,
    PAYER,
    RAISED,
    SENT,
    VERDICT,
    YES,
    Shape,
    asks,
    decide,
    doubled,
    route,
)

CALLING = {
    "a called payment": Shape(
        [flow(LARGE, asks("ask", "pay"), runs("payer", name="pay"), END, input=FORM), PAYER],
        ["ask"],
        {
            "raised": RAISED,
            "the estimate is handed over": {"pay": {"input": SENT | {"amount": "{{$.estimate}}"}}},
            "it is called twice": {
                "pay": {"next": "again"},
                "again": runs("payer", name="again", next="paid"),
            },
            "the called flow pays twice": {"send": {"next": "again"}, "again": pay("again", next="paid")},
            "the called flow pays another account": {"send": pay("send", iban="DE99")},
        },
        {
            "lowered": LOWERED,
            "a hand-off": {"pay": {"next": None}},
            "the call is retried": {"pay": {"onFailure": {"action": "retry"}}},
            "the payment is made in place": {"pay": pay(flowId=None)},
            "a reference is sent": {"send": pay("send", sent={"headers": {"Reference": "{{$run.id}}"}})},
        },
    ),
    "a called approval": Shape(
        [
            flow(
                runs("approval", name="approve", assignTo="verdict"),
                decide("exits", VERDICT, "pay", "no"),
                PAY,
                input=FORM,
            ),
            APPROVAL,
        ],
        ["ask"],
        {
            "raised": RAISED,
            "the estimate is approved": {"approve": {"input": SENT | {"amount": "{{$.estimate}}"}}},
            "the verdict is ignored": {"exits": {"otherwise": "pay"}},
            "a failure pays": {"approve": {"onFailure": {"action": "skip", "next": "pay"}}},
            "doubled afterwards": {"exits": route(VERDICT, "double"), "double": doubled("pay")},
        },
        {
            "lowered": LOWERED,
            "all but a refusal pays": {"exits": route(where("$.verdict", "not-equals", "refused"), "pay")},
            "a failure refuses": {"approve": {"onFailure": {"action": "skip", "next": "no"}}},
        },
    ),
    "approval and payment both called": Shape(
        [
            flow(
                runs("approval", name="approve", assignTo="verdict"),
                decide("exits", VERDICT, "pay", "no"),
                runs("payer", name="pay"),
                END,
                input=FORM,
            ),
            APPROVAL,
            PAYER,
        ],
        [],
        {
            "raised": RAISED,
            "the account is hidden": {"ask": {"reads": ["$.amount"]}},
            "a refusal ends as approved": {"ask exits": {"otherwise": "yes"}},
            "the payer doubles it": {
                "send": {"input": pay(amount="{{$.twice}}")["input"]},
                "begin": {"next": "double"},
                "double": doubled("send") | {"assignTo": "twice"},
            },
        },
        {"lowered": LOWERED, "the payment is retried": {"send": {"onFailure": {"action": "retry"}}}},
        outcomes={"ask": YES},
    ),
    "each line is handed to a flow": Shape(
        [
            flow(each(runs("line", ITEM, name="run")), END[0], input=[*FORM, LINES]),
            flow(LARGE, asks("ask", "pay"), PAY, id="line", input=PAYMENT),
        ],
        [],
        {"raised": RAISED, "a refusal pays": {"ask exits": {"otherwise": "pay"}}},
        {
            "lines go at once": {"each": {"concurrency": 4}},
            "a line is retried": {"run": {"onFailure": {"action": "retry"}}},
        },
        given=CLAIM | {"lines": BATCH},
        outcomes={"ask": YES * 2},
        paid=BATCH,
    ),
}
