from hypothesis import given, note

from flowstudio.engine import advance
from flowstudio.engine.core.effects import Card, ModelCall, ToolCall, WhenCall
from flowstudio.engine.core.execution import Execution
from flowstudio.engine.core.outcomes import EffectResult, Failed
from flowstudio.engine.core.retry import retry
from flowstudio.engine.core.storage import load_effect, load_head, load_part
from flowstudio.engine.simulation.dry_run import PRETEND_FACTS
from flowstudio.language import codec
from flowstudio.language.checker import admit, check
from tests.properties.driver import Driver
from tests.properties.generator import Generator, catalog_of, dice, examples, sizes


def family(random, size, **options):
    definition, flows = Generator(random, size, **options).family()
    note(codec.dumps({"flow": definition, "flows": flows}))
    return definition, catalog_of(flows)


def written(moved):
    return codec.dumps(
        [moved.head, dict(sorted(moved.parts.items())), moved.events, moved.effects, moved.closed]
    )


@examples(150)
@given(dice, sizes)
def test_every_run_waits_for_something_until_it_ends_within_its_step_budget(random, size):
    flow = admit(*family(random, size))
    for _ in range(3):
        run = Driver(flow, random)
        for _ in run.outcomes():
            assert run.head.meter.steps <= flow.definition.budget.max_steps
            assert not (run.head.ending and run.open)
        assert run.head.status in ("completed", "failed", "cancelled")
        assert run.head.meter.steps <= flow.definition.budget.max_steps
        assert run.head.calls == 0
        if run.head.status == "completed":
            assert [key for key in run.parts if key.startswith(("frame", "scope", "items"))] == ["scope:0"]


@examples(100)
@given(dice, sizes)
def test_storing_and_reloading_after_any_step_changes_nothing(random, size):
    flow = admit(*family(random, size))
    run = Driver(flow, random)
    for outcome in run.outcomes():
        head, parts = codec.dumps(run.head), {key: codec.dumps(part) for key, part in run.parts.items()}
        reloaded = Execution(load_head(head), {key: load_part(text) for key, text in parts.items()})
        kept = advance(flow, run.execution, outcome, run.now)
        assert written(advance(flow, reloaded, outcome, run.now)) == written(kept)
        assert [load_effect(codec.dumps(effect)) for effect in kept.effects] == kept.effects
        assert (
            reloaded
            == run.execution
            == (load_head(head), {key: load_part(one) for key, one in parts.items()})
        )


@examples(100)
@given(dice, sizes)
def test_a_repeated_or_stale_outcome_changes_nothing(random, size):
    flow = admit(*family(random, size))
    run = Driver(flow, random)

    def send_old_replies():
        # A limit's id serves again on a retry, and one that has run out may be enforced by any of them.
        overdue = any(effect.due_at is not None and effect.due_at <= run.now for effect in run.open.values())
        sent = [one for one in run.log if isinstance(one, EffectResult) and one.effect not in run.owed]
        for reply in sent[-1:] + random.sample(sent, min(3, len(sent))):
            if not (overdue and reply.effect.endswith(("limit", "deadline"))):
                moved = advance(flow, run.execution, reply, run.now)
                assert moved == (run.head, {}, [], [], {})

    for _ in run.outcomes():
        send_old_replies()
    send_old_replies()


@examples(100)
@given(dice, sizes)
def test_no_run_takes_more_than_the_worst_case(random, size):
    definition, catalog = family(random, size, tight=False)
    bounds, flow = check(definition, catalog).bounds, admit(definition, catalog)
    for _ in range(4):
        run = Driver(flow, random).play()
        taken = {
            "steps": run.head.meter.steps,
            "model_calls": sum(isinstance(one, ModelCall | WhenCall) for one in run.log),
            "human_answers": sum(isinstance(one, Card) for one in run.log),
            "waiting_ms": run.waited,
        }
        for measure, bound in bounds:
            assert bound is None or taken[measure] <= bound, measure


@examples(200)
@given(dice, sizes)
def test_nobody_is_paid_twice_whatever_is_retried(random, size):
    """Without cycles each payment has a tag of its own, and only a clear refusal frees it."""
    flow = admit(*family(random, size, repeats=False))
    for _ in range(3):
        run = Driver(flow, random)
        run.trouble = 0.35
        for _ in range(3):
            if run.play().head.status == "failed":
                run.apply(retry(flow, run.execution, {}, run.now, facts=PRETEND_FACTS))
        tags, maybe_paid = {}, set()
        for entry in run.play().log:
            if isinstance(entry, ToolCall) and entry.tool == "pay":
                tags[entry.id] = entry.input["tag"]
                assert entry.input["tag"] not in maybe_paid
                maybe_paid.add(entry.input["tag"])
            elif isinstance(entry, Failed) and entry.kind == "step-failed" and entry.effect in tags:
                maybe_paid.remove(tags[entry.effect])
