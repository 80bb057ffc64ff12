"""What a card's facts were before the requester corrected the request.

It is worked out when the card is shown, so that erasing an earlier run leaves no copy of its values.
"""

from collections import Counter, defaultdict
from uuid import UUID

from flowstudio.checkpoints.models import Checkpoint
from flowstudio.engine.core.execution import state_of
from flowstudio.flows import pinning
from flowstudio.language import codec
from flowstudio.language.paths import parse_path, walk
from flowstudio.language.values import MISSING, JsonObject, same
from flowstudio.runs.linked import submissions_of
from flowstudio.runs.models import Run
from flowstudio.runs.parts import StoredParts

_Step = tuple[str | None, str | None]  # a called flow's id, and the step's name
_Shown = dict[int, JsonObject]  # for each frame that had a card at a step: its values, by path


class EarlierFacts:
    """Reads each request once, however many of its cards are shown."""

    def __init__(self) -> None:
        self._runs: dict[UUID, _Comparison] = {}

    def marked(self, checkpoint: Checkpoint) -> list[JsonObject] | None:
        """Its facts, with `previous` on those that changed. None for a request that was never corrected."""
        run = checkpoint.run
        if run.request_id == run.id:
            return None
        if run.id not in self._runs:
            self._runs[run.id] = _Comparison(Run.objects.get(id=run.id))
        return self._runs[run.id].marked(checkpoint)


class _Comparison:
    def __init__(self, run: Run) -> None:
        submissions = submissions_of(run)
        place = next(place for place, runs in enumerate(submissions) if run in runs)
        self._earlier = submissions[:place]
        self._before: dict[_Step, _Shown] = {}
        for runs in self._earlier:  # a step's newest cards count: they are what its reviewers last saw
            self._before |= _shown_in(runs)
        self._now = _shown_in(submissions[place]) if self._earlier else {}
        self._state = _settled_values(self._earlier[-1][-1]) if self._earlier else {}
        self._pairs: dict[_Step, _Shown] = {}

    def marked(self, checkpoint: Checkpoint) -> list[JsonObject] | None:
        if not self._earlier:
            return None
        card = checkpoint.card
        step = (card.flow_id, card.step)
        if step not in self._pairs:
            self._pairs[step] = _pair(self._before.get(step, {}), self._now.get(step, {}))
        shown = self._pairs[step].get(card.frame, {})
        facts = []
        for fact in card.reads:
            path, old = parse_path(fact["path"]), shown.get(fact["path"], MISSING)
            if path is None or path.in_run or fact.get("isDetails"):
                old = MISSING  # these differ in every run
            elif old is MISSING and card.flow_id is None and path.keys and path.keys[0] in self._state:
                # The earlier run never showed it here, but it had the value.
                old = None if (found := walk(self._state, path.keys)) is MISSING else found
            is_changed = old is not MISSING and not same(old, fact["value"])
            facts.append(fact | {"previous": {"value": old}} if is_changed else fact)
        return facts


def _settled_values(run: Run) -> JsonObject:
    """Without a value that is set in several places: a card may never have been meant to show that stage."""
    flow = pinning.load(run.version_id, run.pins)
    sources = Counter(step.assign_to for step in flow.steps.values())
    sources.update(field.name for field in flow.definition.input or ())
    return {key: value for key, value in state_of(StoredParts(run)).items() if sources[key] <= 1}


def _shown_in(runs: list[Run]) -> dict[_Step, _Shown]:
    shown = defaultdict[_Step, _Shown](dict)
    cards = Checkpoint.objects.filter(run__in=[run.id for run in runs if not run.erased_at])
    for checkpoint in cards.only("text").order_by("created_at", "number"):
        card = checkpoint.card
        shown[card.flow_id, card.step][card.frame] = {fact["path"]: fact["value"] for fact in card.reads}
    return shown


def _pair(before: _Shown, now: _Shown) -> _Shown:
    """The earlier values for each frame of `now`. Equal items pair up first, and the rest in order."""
    by_content = defaultdict[str, list[int]](list)
    for frame in sorted(before, reverse=True):
        by_content[codec.dumps(before[frame])].append(frame)
    pairs = {frame: equal.pop() for frame in sorted(now) if (equal := by_content[codec.dumps(now[frame])])}
    pairs |= zip(sorted(now.keys() - pairs.keys()), sorted(before.keys() - set(pairs.values())), strict=False)
    return {frame: before[earlier] for frame, earlier in pairs.items()}
