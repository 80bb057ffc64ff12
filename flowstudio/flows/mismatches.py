"""Says why a saved test failed, for someone who has never seen JSON."""

from collections import Counter
from collections.abc import Callable, Iterator

from flowstudio.engine import Simulation
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker.lookup import key_labels
from flowstudio.language.checker.outline import Outline, as_list, as_object
from flowstudio.language.checker.tool_inputs import InputKeys
from flowstudio.language.checker.wording import listed, quoted
from flowstudio.language.labels import PART_SEPARATOR, humanize
from flowstudio.language.phrases import Phrases
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, same

_MAX_SENTENCES = 5
_NOUNS = {
    "output": "The result",
    "message": "The message at the end",
    "state": "The values",
    "spend": "What it spends",
}
_CARD_CHANGES = {
    "excluded": "would exclude other people from answering",
    "escalateTo": "would go to other people when it is overdue",
    "quorum": "would need another number of people to agree",
    "hasVeto": "would differ in whether one person can veto it",
    "prefilled": "would have other values filled in on its form",
    "question": "would ask another question",
}


class Names:
    """What the editor calls the steps and values of a draft."""

    def __init__(self, definition: Json, catalog: Catalog, *others: Json) -> None:
        """A test may also name the steps of `others`: called flows, and the version before the draft."""
        self.phrases = Phrases(definition, catalog)
        self._titles = {
            node.name: node.title for flow in (*others, definition) for node in Outline(flow).nodes
        }

    def step(self, name: str) -> str:
        return self._titles.get(name) or quoted(humanize(name))


def explain(expect: JsonObject, simulation: Simulation, names: Names) -> list[str]:
    """Empty if the test passed. One that could not start has not, unless that is just what it expects."""
    result = simulation.result
    if result["status"] == "invalid" and expect.get("status") != "invalid":
        return [f"It could not start: {fault['message']}" for fault in result["faults"][:_MAX_SENTENCES]]
    differing = [key for key, wanted in expect.items() if not same(wanted, result.get(key))]
    if not differing:
        return []
    sentences: list[str] = []
    if "effects" in differing:
        sentences += _effect_changes(expect["effects"], result["effects"], names)
    if "cards" in differing and not sentences:  # else the other route or question explains it
        sentences += _card_changes(expect["cards"], result["cards"], names)
    if {"status", "outcome", "errorKind"}.intersection(differing):
        waiting_at = simulation.waiting_at and simulation.waiting_at.step
        now = f"wait at {names.step(waiting_at)}" if waiting_at else _ending(result)
        sentences.append(f"It should {_ending(expect)}, but would {now}.")
    else:
        sentences += (
            _difference(
                noun, expect[key], result.get(key), names.phrases.state_label if key == "state" else _in_words
            )
            for key, noun in _NOUNS.items()
            if key in differing
        )
    return sentences[:_MAX_SENTENCES] or simulation.mismatches


def _ending(ending: JsonObject) -> str:
    if kind := ending.get("errorKind"):
        return f"fail ({spell(kind)})"
    if outcome := ending.get("outcome"):
        return f"end as “{spell(outcome)}”"
    verbs = {"failed": "fail", "waiting": "still be waiting", "invalid": "be refused"}
    return verbs.get(
        spell(ending.get("status")), "finish with no outcome" if "outcome" in ending else "finish"
    )


def _effect_changes(wanted: Json, got: list[JsonObject], names: Names) -> Iterator[str]:
    def describe(title: str, old: JsonObject, new: JsonObject) -> str:
        node = names.phrases.steps.get(new["step"])
        if not node or "input" not in new:
            return _difference(f"What {title} asks", old, new)
        phrases = names.phrases.within(node)
        return _difference(
            f"What {title} is given",
            old.get("input"),
            new["input"],
            phrases.input_label,
            phrases.input_choice,
        )

    return _visit_changes(wanted, got, names, describe)


def _card_changes(wanted: Json, got: list[JsonObject], names: Names) -> Iterator[str]:
    return _visit_changes(wanted, got, names, _card_change)


def _card_change(title: str, wanted: JsonObject, got: JsonObject) -> str:
    differing = [key for key in got if not same(wanted.get(key), got[key])]
    if "assignees" in differing:
        was, now = (_people(card.get("assignees")) for card in (wanted, got))
        return f"{title} should ask {was}, but would ask {now}."
    if "facts" in differing:
        was, now = (", ".join(map(_shown, as_list(card.get("facts")))) or "none" for card in (wanted, got))
        if was == now:  # they differ inside a list or a group
            return _difference(f"The facts of {title}", wanted.get("facts"), got["facts"])
        return f"{title} would show other facts: {now}, where it should show {was}."
    changes = (_CARD_CHANGES[key] for key in differing if key in _CARD_CHANGES)
    return f"{title} {next(changes, 'would be another card')}."


def _people(assignees: Json) -> str:
    if assignees is None:
        return "every reviewer"
    named = as_object(assignees)
    people = [spell(user) for user in (*as_list(named.get("users")), *as_list(named.get("fromValue")))]
    people += ["the requester's manager"] if named.get("manager") else []
    people += [f"the group {spell(group)}" for group in as_list(named.get("groups"))]
    people += [f"a guest at {spell(named['guest'])}"] if named.get("guest") else []
    within = listed([spell(group) for group in as_list(named.get("within"))])
    terms = f" (limited to members of {within})" if within else ""
    return (listed(people) or "nobody") + terms + (" (in any role)" if named.get("anyRole") else "")


def _visit_changes(
    wanted: Json,
    got: list[JsonObject],
    names: Names,
    describe: Callable[[str, JsonObject, JsonObject], str],
) -> Iterator[str]:
    """Compares two lists of visits to steps. `describe` is given the step's title and a pair that differs."""
    wanted = [visit for visit in as_list(wanted) if isinstance(visit, dict)]
    before, after = (Counter(spell(visit.get("step")) for visit in visits) for visits in (wanted, got))
    for step in before | after:
        title = names.step(step)
        if not after[step]:
            yield f"It no longer goes through {title}."
        elif not before[step]:
            yield f"It now also goes through {title}."
        elif before[step] != after[step]:
            yield f"The number of visits to {title} should be {before[step]}, but is {after[step]}."
    if before == after:
        for old, new in zip(wanted, got, strict=True):
            if old.get("step") != new["step"]:
                yield "It takes its steps in another order."
                return
            if not same(old, new):
                yield describe(names.step(new["step"]), old, new)


def _in_words(keys: InputKeys) -> str:
    return PART_SEPARATOR.join(key_labels(tuple(map(str, keys))))


def _difference(
    subject: str,
    wanted: Json,
    got: Json,
    label: Callable[[InputKeys], str] = _in_words,
    choice: Callable[[InputKeys, Json], Json] = lambda _keys, value: value,
) -> str:
    """Names the first place at which the two differ."""
    place: InputKeys = ()
    pairs: list[tuple[str | int, Json, Json]]
    while True:
        if type(wanted) is dict and type(got) is dict:
            pairs = [(key, wanted.get(key), got.get(key)) for key in wanted | got]
        elif type(wanted) is list and type(got) is list and len(wanted) == len(got):
            pairs = [(n, *pair) for n, pair in enumerate(zip(wanted, got, strict=True))]
        else:
            break
        if not (unequal := [pair for pair in pairs if not same(pair[1], pair[2])]):
            return f"{subject} should have other names in it."
        key, wanted, got = unequal[0]
        place += (key,)
    where = f" ({label(place)})" if place else ""
    was, now = (_shown(choice(place, value)) for value in (wanted, got))
    return f"{subject}{where} should be {was}, but would be {now}."


def _shown(value: Json) -> str:
    match value:
        case None:
            return "empty"
        case bool():
            return "yes" if value else "no"
        case str():
            return f"“{value[:200]}{'…' if len(value) > 200 else ''}”"
        case list():
            return f"a list of {len(value):,}"
        case dict():
            return "a group of values"
    return spell(value)
