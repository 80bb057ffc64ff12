"""What a past run would have done in another version. It touches nothing outside.

- *same*: the same status, outcome, output, message and kind of error, by the same route and requests.
- *different*: another ending, another route or another request. So skipping an approval counts even where
  the claim is paid either way. Branches are no part of a route, nor are steps that only one version has and
  that neither wait nor reach outside.
- *undetermined*: it does the same for as long as the history can tell, and then needs more.
"""

from collections import Counter, defaultdict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Literal
from zoneinfo import ZoneInfo

from msgspec import to_builtins

from flowstudio.engine.core.effects import Call, Card
from flowstudio.engine.core.execution import TOP
from flowstudio.engine.simulation.recording import Place, Visit, moment_of, visits_of
from flowstudio.engine.simulation.rerun import Known, NewRequest, PastRun, Rerun, StepId, Stuck, Unknown
from flowstudio.language import coercion
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.wording import listed_in_full
from flowstudio.language.faults import FaultsError
from flowstudio.language.form_context import FormContext
from flowstudio.language.steps import Step
from flowstudio.language.values import JsonObject, same

Verdict = Literal["same", "different", "undetermined"]
_StepAt = tuple[Place, str | None]

# These keys of a request change neither what is asked nor of whom.
_INCIDENTAL = ("id", "frame", "flowId", "key", "dueAt", "timeoutMs", "remindAt", "escalateAt", "memory")
_COUNTED_ANEW = ("quorum", "veto", "sendBack")  # what people did is done again, under the new rules
# How a changed card is described, by the keys that differ. The first match counts.
_CARD_CHANGES = (
    (("assignees", "excluded", "escalateTo"), "asked other people at"),
    (("reads",), "shown other facts at"),
)
_MAX_SUMMARY_LINES = 8
TOO_LONG = "there was too much to replay at once"


@dataclass(frozen=True)
class Finding:
    verdict: Verdict
    reason: str = ""  # for "different", what the run "would have" done; for "undetermined", why
    skipped: list[str] = field(default_factory=list)
    added: list[str] = field(default_factory=list)
    after: JsonObject | None = None  # the run-ended event
    event_count: int = 0

    @property
    def sentence(self) -> str:
        if self.verdict == "same":
            return "It ends the same."
        return f"It {_predicate(self.verdict, self.reason)}."


def replay(past: PastRun, version: CheckedFlow, max_events: int) -> Finding:
    # Events do not hold all of a request, so the run is first repeated on its own version.
    replies = _RecordedReplies(visits_of(past.flow, past.events))
    given = past.events[0]["input"]
    ended = next(event for event in past.events[::-1] if event["type"] == "run-ended")
    before = Rerun(past.flow, given, past, replies.record)
    before.play(max_events)
    # The message is left out here, because a later release may write its dates and amounts differently.
    if before.end is None or not same(_ending(before.end), _ending(ended)):
        why = TOO_LONG if before.event_count >= max_events else "the history could not be repeated exactly"
        return Finding("undetermined", why, event_count=before.event_count)
    now = moment_of(past.events[0])
    context = FormContext(tools=version.tools, zone=ZoneInfo(past.zone), holidays=past.holidays, now=now)
    try:
        values = coercion.convert(version.definition.input, given, context=context)
    except FaultsError:
        return Finding(
            "undetermined", "what was entered does not fit the new form", event_count=before.event_count
        )
    after = Rerun(version, values, past, replies.look_up)
    stuck = after.play(max_events)
    finding = _compare_unfinished(before, after, stuck) if stuck else _compare(before, after)
    return replace(finding, after=after.end, event_count=before.event_count + after.event_count)


class _RecordedReplies:
    """Pairs each recorded reply with its request, then serves it to the same request in another version."""

    def __init__(self, visits: list[Visit]) -> None:
        self._visits = defaultdict[_StepAt, deque[Visit]](deque)
        self._known = defaultdict[_StepAt, deque[tuple[JsonObject, Known]]](deque)
        for visit in visits:
            self._visits[visit.place, visit.step.name].append(visit)

    def record(self, request: Call | Card, place: Place, allowed: int | None) -> Known | Unknown:
        if not (left := self._visits[place, request.step]):
            return Unknown("was not reached")
        visit = left.popleft()
        took = (visit.ended_at or visit.started_at) - visit.started_at
        # Recorded times include the runner's own delays, but the result tells which side of the limit it was.
        if visit.result is not None and allowed is not None:
            took = max(took, allowed) if "timeout" in visit.result else min(took, allowed - 1)
        self._known[place, request.step].append((_comparable(request), Known(visit, took)))
        return Known(visit, took)

    def look_up(self, request: Call | Card, place: Place, _allowed: int | None) -> Known | NewRequest:
        is_card = isinstance(request, Card)
        if not (left := self._known[place, request.step]):
            return NewRequest("asked for an answer at" if is_card else "gone through", is_added=True)
        (asked, known), asks = left.popleft(), _comparable(request)
        if isinstance(request, Card) and known.visit.sent_back is not None and not request.send_back:
            return NewRequest("offered no sending back at")
        if not (differing := {key for key in asked | asks if not same(asked.get(key), asks.get(key))}):
            return known
        if not is_card:
            return NewRequest("sent other data at")
        changes = (words for keys, words in _CARD_CHANGES if differing.intersection(keys))
        return NewRequest(next(changes, "asked something else at"))


def _comparable(request: Call | Card) -> JsonObject:
    asked: JsonObject = to_builtins(request, builtin_types=(Decimal,))
    if isinstance(request, Card):
        asked["reads"] = [fact["value"] for fact in request.reads]
    return {
        key: value for key, value in asked.items() if key not in (*_INCIDENTAL, *_COUNTED_ANEW, "refusals")
    }


def _ending(event: JsonObject) -> JsonObject:
    error = event.get("error")
    return {key: event.get(key) for key in ("status", "outcome", "output")} | {
        "error": error and error["kind"]
    }


def _compare(before: Rerun, after: Rerun) -> Finding:
    if before.end is None or after.end is None:
        return Finding("undetermined", TOO_LONG)
    skipped = _route_steps(before.visited - after.visited, before, after)
    added = _route_steps(after.visited - before.visited, after, before)
    changes = [
        f"{how} {_titles(work)}"
        for how, work in (("skipped", _without_finish(skipped)), ("gone through", _without_finish(added)))
        if work
    ]
    if ending := _ending_change(_ending(before.end), _ending(after.end)):
        changes.append(ending)
    if not changes and (skipped or added):
        changes.append(f"finished at {_titles(added)}" if added else f"skipped {_titles(skipped)}")
    if not changes and after.vote_count < before.vote_count:
        changes.append("needed fewer people's answers")
    if not changes and before.end.get("message") != after.end.get("message"):
        changes.append("ended with another message")
    return Finding("different" if changes else "same", ", and ".join(changes), _names(skipped), _names(added))


def _compare_unfinished(before: Rerun, after: Rerun, stuck: Stuck) -> Finding:
    """The end is not known. A step that it went past, or a request that the run never made, still differs."""
    at = StepId(stuck.effect.flow_id or after.flow.definition.id, stuck.effect.step or "")
    step, route = _find(after.flow, at), list(before.visited)
    title = f"“{step.screen_title if step else at.name}”"
    skipped, added = [], []
    if at in route and stuck.effect.frame == TOP:
        earlier = route[: route.index(at)]
        passed = (other for other in earlier if other in before.outside and not after.visited[other])
        skipped = _route_steps(passed, before, after)
    changes = [f"skipped {_titles(skipped)}"] if skipped else []
    if isinstance(stuck.cause, NewRequest):
        changes.append(f"{stuck.cause.change} {title}")
        added = [at.name] if stuck.cause.is_added else []
    elif not changes:
        return Finding("undetermined", f"{title} {stuck.cause.why}")
    return Finding("different", ", and ".join(changes), _names(skipped), added)


def _route_steps(ids: Iterable[StepId], run: Rerun, other: Rerun) -> list[Step]:
    counted = (
        _find(run.flow, step_id) for step_id in ids if step_id in run.outside or _find(other.flow, step_id)
    )
    return [step for step in counted if step and step.kind != "branch"]


def _find(top: CheckedFlow, step: StepId) -> Step | None:
    flow = top if step.flow == top.definition.id else top.called.get(step.flow)
    return flow.steps.get(step.name) if flow else None


def _without_finish(steps: list[Step]) -> list[Step]:
    return [step for step in steps if step.kind != "done"]


def _names(steps: list[Step]) -> list[str]:
    return [step.name for step in _without_finish(steps)]


def _titles(steps: list[Step]) -> str:
    more = [f"{len(steps) - 3} more"] if len(steps) > 3 else []
    return listed_in_full([f"“{step.screen_title}”" for step in steps[:3]] + more)


def _ending_change(before: JsonObject, after: JsonObject) -> str | None:
    if same(before, after):
        return None
    if before["status"] == after["status"] == "failed":
        return "failed for another reason"
    if (before["status"], before["outcome"]) == (after["status"], after["outcome"]):
        return "given a different result"
    old, new = (
        f"“{ending['outcome']}”" if ending["outcome"] else ending["status"] for ending in (before, after)
    )
    return f"ended as {new}, not {old}"


def _predicate(verdict: str, reason: str) -> str:
    return f"would have {reason}" if verdict == "different" else f"can't be told: {reason}"


def summarise(findings: list[Finding]) -> list[str]:
    if not findings:
        return ["No run of this flow has ended yet, so there is nothing to compare."]
    if len(findings) == 1:
        return [f"The last run {findings[0].sentence.removeprefix('It ')}"]
    alike = sum(finding.verdict == "same" for finding in findings)
    lines = [f"Of the last {len(findings):,} runs, {alike:,} {'ends' if alike == 1 else 'end'} the same."]
    for verdict, otherwise in (
        ("different", "would have differed in other ways"),
        ("undetermined", "more can't be told"),
    ):
        reasons = Counter(finding.reason for finding in findings if finding.verdict == verdict)
        listed = reasons.most_common(_MAX_SUMMARY_LINES)
        lines += [f"{number:,} {_predicate(verdict, reason)}." for reason, number in listed]
        if rest := reasons.total() - sum(number for _, number in listed):
            lines.append(f"{rest:,} {otherwise}.")
    return lines
