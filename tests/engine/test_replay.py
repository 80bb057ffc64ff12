from pathlib import Path

import pytest

from flowstudio.engine import advance, simulate, start
from flowstudio.engine.core.effects import Timer
from flowstudio.engine.core.execution import Execution
from flowstudio.engine.core.outcomes import Cancel, Elapsed, Failed, Signal, Succeeded, Voted
from flowstudio.engine.simulation.recording import outcomes_of
from flowstudio.engine.simulation.replay import Finding, replay, summarise
from flowstudio.engine.simulation.rerun import PastRun
from flowstudio.language import codec
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import admit
from flowstudio.language.moments import iso
from flowstudio.tools.registry import signatures
from tests.support.flows import caller, expense, flow

DAY = 86_400_000
STARTED = 20_000 * DAY
FACTS = {"id": "run-7", "startedAt": iso(STARTED), "startedBy": {"name": "ann"}}


def checked(definition, *called):
    return admit(definition, Catalog(tools=signatures(), flows={one["id"]: one for one in called}))


class Lived:
    """A run whose replies come in the order, and at the times, that the test gives."""

    def __init__(self, definition, values=None, *called, zone="UTC"):
        self.flow, self.zone, self.now, self.parts, self.open = (
            checked(definition, *called),
            zone,
            STARTED,
            {},
            {},
        )
        self.events = [{"seq": 1, "type": "run-started", "at": iso(STARTED), "input": values or {}}]
        self._apply(start(self.flow, values or {}, STARTED, facts=FACTS, zone=zone))

    def send(self, outcome, after=0):
        self.now += after
        self._apply(advance(self.flow, Execution(self.head, self.parts), outcome, self.now))
        return self

    def asked(self, nth=0):
        return [one.id for one in self.open.values() if not isinstance(one, Timer)][nth]

    def answer(self, value, nth=0, after=1_000, **details):
        return self.send(Succeeded(self.asked(nth), value, **details), after)

    def vote(self, by, value):
        card, self.now = self.open[self.asked()], self.now + 1_000
        answered = {"type": "card-answered", "step": card.step, "frame": card.frame, "at": iso(self.now)}
        self.events.append(
            answered | {"seq": len(self.events) + 1, "by": by, "value": value, "comment": None}
        )
        return self.send(Voted(card.id, by, value))

    def fail(self, nth=0):
        return self.send(Failed(self.asked(nth), "step-failed", "No."), 1_000)

    def ring(self):
        first = min((one for one in self.open.values() if one.due_at), key=lambda one: one.due_at)
        return self.send(Elapsed(first.id), first.due_at - self.now + 40)  # a runner is always a little late

    def through(self, definition, *called, max_events=10_000):
        past = PastRun(self.flow, self.events, FACTS, self.zone)
        return replay(past, checked(definition, *called), max_events)

    def _apply(self, moved):
        self.head = moved.head
        moved.write_to(self.parts)
        self.open = {id: one for id, one in self.open.items() if id not in moved.closed}
        self.open.update((one.id, one) for one in moved.effects)
        for event in moved.events:
            self.events.append({"seq": len(self.events) + 1, "at": iso(self.now), **event})


def changed(definition, step, **keys):
    return definition | {"steps": [one | keys if one["name"] == step else one for one in definition["steps"]]}


def call(name, **more):
    return {
        "name": name,
        "kind": "tool",
        "tool": "http.request",
        "input": {"url": "https://bank.test"},
    } | more


def each(*steps, **more):
    body = {"steps": [*steps], "start": steps[0]["name"], "concurrency": 5, "assignTo": "all"}
    done = {"name": "end", "kind": "done", "output": "{{$.all}}"}
    return flow(
        "batch", {"name": "each", "kind": "map", "over": "$.items", "next": "end"} | body | more, done
    )


ASK = {"name": "ask", "kind": "checkpoint", "question": "OK?", "assignTo": "answer"}


def test_a_run_that_skips_its_approval_is_different_though_it_ends_alike():
    found = Lived(expense(500), {"amount": 800}).answer("Approve").through(expense(1000))
    assert (found.verdict, found.skipped, found.after["outcome"]) == ("different", ["approval"], "paid")
    assert found.sentence == "It would have skipped “Manager approval”."


def test_another_ending_is_named():
    found = Lived(expense(500), {"amount": 800}).answer("Reject").through(expense(1000))
    assert found.reason == "skipped “Manager approval”, and ended as “paid”, not “refused”"


def test_runs_that_a_change_does_not_touch_are_the_same():
    assert Lived(expense(500), {"amount": 100}).through(expense(1000)).verdict == "same"
    assert Lived(expense(500), {"amount": 5000}).answer("Reject").through(expense(1000)).verdict == "same"


def test_new_labels_and_a_new_step_that_only_sets_values_change_nothing():
    new = changed(expense(), "approval", label="Sign-off") | {"start": "note"}
    new["steps"].append({"name": "note", "kind": "tool", "tool": "data.set", "next": "large"})
    assert Lived(expense(), {"amount": 800}).answer("Approve").through(new).verdict == "same"


def test_a_run_that_would_now_be_asked_is_different_and_no_answer_is_assumed():
    found = Lived(expense(500), {"amount": 300}).through(expense(100))
    assert (found.verdict, found.added, found.after) == ("different", ["approval"], None)
    assert found.sentence == "It would have asked for an answer at “Manager approval”."


@pytest.mark.parametrize(
    ("keys", "change"),
    [
        ({"question": "Refuse {{$.amount}}?"}, "asked something else"),
        ({"options": ["Yes", "No"]}, "asked something else"),
        ({"assignees": {"users": ["cfo"]}}, "asked other people"),
        ({"excludeStarter": True}, "asked other people"),
        ({"reads": ["$.amount", "$run.id"]}, "shown other facts"),
        ({"quorum": 2}, "needed more answers"),
    ],
)
def test_a_changed_card_is_different_and_does_not_get_the_old_answer(keys, change):
    run = Lived(expense(), {"amount": 800}).vote("bob", "Approve")
    found = run.through(changed(expense(), "approval", **keys))
    assert (found.verdict, found.reason, found.after) == (
        "different",
        f"{change} at “Manager approval”",
        None,
    )


def test_a_changed_finish_message_is_different():
    found = Lived(expense(), {"amount": 100}).through(changed(expense(), "paid", message="Sent."))
    assert found.sentence == "It would have ended with another message."


def test_a_result_serves_only_a_call_with_the_same_input():
    old = flow("pay", call("send"))
    run = Lived(old).answer({"status": 200})
    assert run.through(old).verdict == "same"
    found = run.through(changed(old, "send", input={"url": "https://other.test"}))
    assert (found.verdict, found.reason) == ("different", "sent other data at “Send”")


def test_a_skipped_approval_is_reported_even_if_what_follows_cannot_be_told():
    def paying(threshold):
        return changed(
            expense(threshold), "paid", kind="tool", outcome=None, tool="pay", input="{{$.decision}}"
        )

    old, new = paying(500), paying(1000)
    for one in (old, new):
        del one["steps"][3]["outcome"]
    found = Lived(old, {"amount": 800}).answer("Approve").answer("done").through(new)
    assert (found.verdict, found.skipped, found.after) == ("different", ["approval"], None)


def test_input_that_does_not_fit_the_new_form_cannot_be_told():
    new = expense() | {"input": [*expense()["input"], {"name": "project", "type": "text"}]}
    assert Lived(expense(), {"amount": 1}).through(new).verdict == "undetermined"


def test_a_called_flow_is_replayed_too():
    top = caller("top", "expense", input={"amount": 800})
    run = Lived(top, {}, expense(500)).answer("Approve")
    assert run.through(top, expense(600)).verdict == "same"
    assert run.through(top, expense(1000)).skipped == ["approval"]


def test_items_that_ended_out_of_order_keep_their_own_answers():
    old = each(ASK)
    run = Lived(old, {"items": ["a", "b", "a"]}).answer("third", 2).answer("first").answer("second")
    assert outcomes_of(run.flow, run.events) == {
        "ask": [{"value": one} for one in ("first", "second", "third")]
    }
    assert run.through(old).verdict == "same"

    found = run.through(each(ASK | {"skipIf": {"path": "$.item", "operator": "equals", "value": "a"}}))
    assert [one["output"] for one in found.after["output"]] == [{}, {"answer": "second"}, {}]


def test_a_race_that_stopped_other_items_ends_as_it_did():
    old = each(call("send"), failFast=True, onFailure={"action": "skip"})
    run = Lived(old, {"items": [1, 2, 3]}).answer("ok", 1).fail(1)
    assert run.through(old).verdict == "same"
    assert [one.get("kind") for one in outcomes_of(run.flow, run.events)["send"]] == [
        "cancelled",
        None,
        "step-failed",
    ]
    assert run.through(changed(old, "each", failFast=False)).verdict == "undetermined"


def test_waits_side_by_side_do_not_add_up_against_the_deadline():
    old = each(ASK) | {"budget": {"maxSteps": 9, "maxWallClockMs": 3 * DAY}}
    assert Lived(old, {"items": [1, 2]}).answer("a", after=2 * DAY).answer("b").through(old).verdict == "same"


def test_an_answer_would_have_missed_a_shorter_deadline():
    run = Lived(expense(), {"amount": 800}).answer("Approve", after=3 * DAY)
    assert run.through(changed(expense(), "approval", timeoutMs=4 * DAY)).verdict == "same"
    hurried = changed(expense(), "approval", timeoutMs=2 * DAY, default="Reject")
    assert run.through(hurried).reason == "ended as “refused”, not “paid”"


@pytest.mark.parametrize("default", [None, "Reject"])
def test_silence_is_known_only_for_as_long_as_it_lasted(default):
    def waiting(days):
        return changed(expense(), "approval", timeoutMs=days * DAY, default=default)

    run = Lived(waiting(2), {"amount": 800}).ring()
    assert outcomes_of(run.flow, run.events) == {"approval": [{"timeout": True}]}
    assert [run.through(waiting(days)).verdict for days in (1, 2, 3)] == ["same", "same", "undetermined"]


def test_a_run_that_failed_at_its_deadline_after_a_late_timer_is_the_same():
    pause = {"name": "pause", "kind": "wait", "forMs": DAY, "next": "ask"}
    old = flow("slow", pause, ASK, budget={"maxSteps": 9, "maxWallClockMs": 2 * DAY})
    assert Lived(old).ring().ring().through(old).verdict == "same"


def test_a_cancelled_run_is_cancelled_again_unless_it_would_have_ended_first():
    run = Lived(expense(), {"amount": 800}).send(Cancel("ann"), DAY)
    assert run.through(expense()).verdict == "same"
    assert run.through(expense(1000)).after["outcome"] == "paid"


def test_signals_come_again_under_their_own_names():
    old = flow("order", {"name": "paid", "kind": "wait", "forSignal": "paid"})
    run = Lived(old).send(Signal("paid", 5), DAY)
    assert run.through(old).verdict == "same"
    assert run.through(changed(old, "paid", forSignal="shipped")).verdict == "undetermined"


def test_a_call_that_needed_a_retry_fails_without_one():
    old = flow("pay", call("send", onFailure={"action": "retry", "backoffMs": 500}))
    run = Lived(old).fail().ring().answer("ok")
    assert run.through(old).verdict == "same"
    assert run.through(changed(old, "send", onFailure=None)).reason == "ended as failed, not completed"


def test_the_run_keeps_its_own_facts_time_zone_start_and_answerers():
    early = {"path": "$run.startedAt", "operator": "greater-than", "value": iso(STARTED)[:10], "next": "ask"}
    old = flow(
        "facts",
        {"name": "when", "kind": "branch", "cases": [early]},
        ASK | {"detailsTo": "details", "next": "end"},
        {"name": "end", "kind": "done", "output": ["{{$run.id}}", "{{$.details.by}}", "{{$.details.at}}"]},
    )
    run = Lived(old, zone="Asia/Tokyo").vote("bob", "yes")
    found = run.through(old)
    assert (found.verdict, found.after["output"]) == ("same", ["run-7", "bob", iso(STARTED + 1_000)])


def test_recorded_votes_are_counted_again_under_the_new_quorum_and_veto():
    end = {"name": "end", "kind": "done", "output": "{{$.answer}}"}
    old = flow(
        "votes", ASK | {"options": ["yes", "no"], "quorum": 2, "assignTo": "answer", "next": "end"}, end
    )
    split = Lived(old).vote("bob", "no").vote("cy", "yes").vote("di", "yes")
    assert split.through(old).verdict == "same"
    assert split.through(changed(old, "ask", veto="no")).after["output"] == "no"
    assert split.through(changed(old, "ask", quorum=3)).reason == "needed more answers at “Ask”"
    agreed = Lived(old).vote("bob", "yes").vote("cy", "yes")
    assert agreed.through(changed(old, "ask", quorum=1)).reason == "needed fewer people's answers"


def test_a_version_that_goes_round_for_ever_is_stopped():
    endless = flow(
        "a", {"name": "a", "kind": "tool", "tool": "data.set", "next": "a"}, budget={"maxSteps": 10**7}
    )
    assert Lived(flow("a")).through(endless, max_events=2_000).verdict == "undetermined"


def test_the_summary_counts_runs_by_their_reason():
    findings = [Finding("same")] * 188 + [Finding("different", "skipped “Approval”")] * 9
    assert summarise(findings + [Finding("undetermined", "“Pay” would wait longer")] * 3) == [
        "Of the last 200 runs, 188 end the same.",
        "9 would have skipped “Approval”.",
        "3 can't be told: “Pay” would wait longer.",
    ]
    assert summarise(findings[:1]) == ["The last run ends the same."]


def test_the_scenario_made_from_a_runs_events_gives_that_run_again():
    compared = 0
    for path in (Path(__file__).parents[1] / "cases").glob("*.jsonl"):
        for case in map(codec.loads, path.read_text().splitlines()):
            if (
                "outcomes" not in case
                or (first := simulate(case, signatures())).result["status"] == "invalid"
            ):
                continue
            version = admit(case["flow"], Catalog(tools=signatures(), flows=case.get("flows", {})))
            steps = {
                name: step for one in (version, *version.called.values()) for name, step in one.steps.items()
            }
            # A real run scripts no flow, no pure tool and no timer.
            if any(only_a_scenario_scripts(steps.get(name)) for name in case["outcomes"]):
                continue
            again = simulate(case | {"outcomes": outcomes_of(version, first.events)}, signatures())
            assert again.result == first.result, case["name"]
            compared += 1
    assert compared > 100


def only_a_scenario_scripts(step):
    return step and (step.kind == "subflow" or getattr(step, "tool", None) == "data.set")
