"""What differs between two versions of a flow, in sentences. Either may have faults.

People approve and print these sentences, so nothing that has changed is shortened or left out.
"""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher

from pydantic import BaseModel

from flowstudio.language import codec
from flowstudio.language.catalog import Catalog
from flowstudio.language.change_sentences import OF_MEMBERS, OF_SETTINGS, Meaning, look_up
from flowstudio.language.checker.outline import Node, as_list, as_object, comparison_of, text_at
from flowstudio.language.checker.tool_inputs import InputKeys
from flowstudio.language.checker.unfinished import CONDITION_KEYS
from flowstudio.language.checker.wording import capital, listed_in_full, quoted_in_full
from flowstudio.language.labels import KIND_TITLES, label_of
from flowstudio.language.phrases import Phrases
from flowstudio.language.proof.weakening import weakenings
from flowstudio.language.settings import default_of, key_words
from flowstudio.language.templates import whole_path
from flowstudio.language.values import Json, same

_STRUCTURE = ("name", "label", "next", "cases", "steps", "branches")  # these have sentences of their own
_CONTEXT = 20  # characters of a long text that are shown around the part that differs


class Sentence(BaseModel):
    step: str | None = None
    text: str


class Comparison(BaseModel):
    added: list[str]
    removed: list[str]
    changed: list[str]
    sentences: list[Sentence]
    weakens: list[Sentence] = []  # each way in which a call now needs less approval


def compare(
    before: Json, after: Json, catalog: Catalog | None = None, callers: Iterable[Json] = ()
) -> Comparison:
    """With a catalog, tools and flows and their inputs go by their labels.

    Only the catalog tells which tools change something, so `weakens` needs it. It also covers `callers`,
    the flows that run this one.
    """
    differ = _Differ(Phrases(before, catalog), Phrases(after, catalog))
    old, new = differ.old.steps, differ.new.steps
    own = differ.settings(before, after, "the flow", "flow", ignored=("steps", "layout", "version"))
    sentences = [Sentence(text=capital(text)) for text in own]
    added = []
    changed = []
    # The values that the flow had before, and that its form or a step which remains still sets.
    existing = {text_at(field, "name") for field in as_list(as_object(before).get("input"))}
    existing.update(
        key for name in old.keys() & new.keys() for key in _keys_set(old[name]) & _keys_set(new[name])
    )
    for node in differ.new.outline.nodes:
        if new.get(node.name) is not node:
            continue
        if node.name not in old:
            added.append(node.name)
            kind = f" ({KIND_TITLES[node.kind]})" if node.kind else ""
            texts = [f"{node.title}{kind} is new{f', {_place(node)}' if node.block.owner else ''}."]
            phrases = differ.new.within(node)
            texts += _Differ(phrases, phrases, is_new=True).new_step(node)
        elif texts := list(differ.within(old[node.name], node).step(old[node.name], node)):
            changed.append(node.name)
        overwritten = (_keys_set(node) - _keys_set(old.get(node.name))) & existing
        labels = (quoted_in_full(differ.old.state_label((key,))) for key in sorted(overwritten))
        texts += [f"{node.title} now overwrites {label}." for label in labels]
        sentences += [Sentence(step=node.name, text=capital(text)) for text in texts]
    removed = [name for name in reversed(old) if name not in new]
    sentences += [Sentence(step=name, text=f"{old[name].title} was removed.") for name in removed]
    found = weakenings(before, after, catalog or Catalog(), callers)
    weakens = [Sentence(step=step, text=text) for step, text in found]
    return Comparison(added=added, removed=removed, changed=changed, sentences=sentences, weakens=weakens)


def _keys_set(node: Node | None) -> set[str]:
    return set(filter(None, (node.assign_to, node.details_to, node.failure_assign_to))) if node else set()


def _place(node: Node) -> str:
    owner = node.block.owner
    if owner is None:
        return "in the main flow"
    branch = f"the branch {quoted_in_full(node.block.name)} of " if owner.kind == "parallel" else ""
    return f"inside {branch}{owner.title}"


def _home(node: Node) -> tuple[str, str] | None:
    owner = node.block.owner
    return (owner.name, node.block.name if owner.kind == "parallel" else "") if owner else None


class _Differ:
    def __init__(self, old: Phrases, new: Phrases, *, is_new: bool = False) -> None:
        self.old = old
        self.new = new
        self.is_new = is_new  # the step has just been added, so no setting "was" anything

    def within(self, old: Node, new: Node) -> "_Differ":
        return _Differ(self.old.within(old), self.new.within(new))

    def new_step(self, node: Node) -> Iterator[str]:
        yield from self.settings(
            {}, node.raw, node.title, node.kind, (*_STRUCTURE, "kind", "assignTo", "detailsTo")
        )
        yield from self._cases([], as_list(node.raw.get("cases")), node.title)
        if node.next:
            yield f"{node.title} goes on to {self.new.step(node.next)}."

    def step(self, old: Node, new: Node) -> Iterator[str]:
        title = new.title
        if old.label != new.label and old.raw.get("label") != new.raw.get("label"):
            yield f"{quoted_in_full(old.label)} is now called {quoted_in_full(new.label)}."
        if _home(old) != _home(new):
            yield f"{title} is now {_place(new)}, was {_place(old)}."
        if old.next != new.next:
            now = f"goes on to {self.new.step(new.next)}" if new.next else "ends there"
            yield f"{title} now {now}, was {self.old.step(old.next) if old.next else 'an end'}."
        yield from self._cases(as_list(old.raw.get("cases")), as_list(new.raw.get("cases")), title)
        yield from self._named(old.raw.get("branches"), new.raw.get("branches"), title, "branch")
        if old.kind == new.kind:
            yield from self.settings(old.raw, new.raw, title, new.kind, _STRUCTURE)
            return
        # A setting means what it does in the kind of step that has it.
        gone = {key: value for key, value in old.raw.items() if key not in new.raw}
        kept = {key: value for key, value in old.raw.items() if key in new.raw}
        yield from self.settings(kept, new.raw, title, new.kind, _STRUCTURE)
        yield from self.settings(gone, {}, title, old.kind, _STRUCTURE)

    def settings(
        self, old: Json, new: Json, owner: str, kind: str | None, ignored: tuple[str, ...] = ()
    ) -> Iterator[str]:
        """`kind` is that of the owner: a kind of step, "flow", "field" and so on."""
        old, new = as_object(old), as_object(new)
        forms = {"flow": "input", "agent": "output"}.get(kind or "", "fields")
        for key in new | old:
            default = default_of(kind, key)
            was, now = (default if side.get(key) is None else side[key] for side in (old, new))
            if key in ignored or same(was, now) or (key == "several" and not was and not now):
                continue
            subject = f"the {key_words(key)} of {owner}"
            is_group = bool(as_object(was) or as_object(now))
            if key == forms and (as_list(was) or as_list(now)):
                yield from self._named(was, now, f"the form of {owner}" if key == "input" else owner, "field")
            elif key == "onFailure" and is_group:
                yield from self.settings(was, now, owner, "unanswered" if kind == "checkpoint" else "failure")
            elif key == "items" and is_group:
                yield from self.settings(was, now, f"each item of {owner}", "field")
            elif key == "budget" and is_group:
                yield from self.settings(was, now, owner, key)
            elif key in ("input", "output") and key != forms and dict in (type(was), type(now)):
                yield from self._values(
                    was or {}, now or {}, owner if key == "input" else f"the result of {owner}"
                )
            elif members := list(self._members(was, now, owner, kind, key)):
                yield from members
            elif look_up(OF_MEMBERS, kind, key) and key != "assignees" and not was and not now:
                continue  # an empty list, and none
            else:
                old_words = self.old.setting(key, was, text_at(old, "currency"))
                new_words = self.new.setting(key, now, text_at(new, "currency"))
                if type(was) is type(now) is str and _is_long(was, now):
                    old_words, new_words = self._from_the_difference(was, now)
                if key == "assignees":  # left out, it still names people
                    was, now = old_words, new_words
                was = None if self.is_new else was
                meant = _sentence_for(look_up(OF_SETTINGS, kind, key), owner, was, now, old_words, new_words)
                yield meant or _changed(subject, was, now, old_words, new_words)

    def _members(self, old: Json, new: Json, owner: str, kind: str | None, key: str) -> Iterator[str]:
        """Of a long list, these would be lost among those that stay."""
        meaning = look_up(OF_MEMBERS, kind, key)
        if not meaning or (key == "assignees" and not (old and new)):
            return
        was, now = self.old.members(key, old), self.new.members(key, new)
        for sentence, own, other in ((meaning.given, now, was), (meaning.taken, was, now)):
            if sentence and (only := [words for member, words in own.items() if member not in other]):
                yield f"{sentence.format(it=owner, value=listed_in_full(only))}."

    def _values(self, old: Json, new: Json, subject: str, keys: InputKeys = ()) -> Iterator[str]:
        # A setting that is gone may be one of a tool that the step no longer uses.
        label = (self.old if new is None else self.new).input_label(keys)
        named = f"{quoted_in_full(label)} in {subject}" if keys else f"the content of {subject}"
        if type(old) is type(new) is dict:
            for key in new | old:
                yield from self._values(old.get(key), new.get(key), subject, (*keys, key))
        elif type(old) is type(new) is list and len(old) == len(new):
            for number, pair in enumerate(zip(old, new, strict=True)):
                yield from self._values(*pair, subject, (*keys, number))
        elif same(old, new):
            return
        elif type(old) is type(new) is str and _is_long(old, new):
            yield _changed(named, old, new, *self._from_the_difference(old, new))
        else:
            yield _changed(named, old, new, self.old.input_value(keys, old), self.new.input_value(keys, new))

    def _from_the_difference(self, old: str, new: str) -> tuple[str, str]:
        was, now = self.old.text(old), self.new.text(new)
        cut = max(0, _shared_start(was, now) - _CONTEXT)
        was, now = was[cut:], now[cut:]
        tail = max(0, _shared_start(was[::-1], now[::-1]) - 3 * _CONTEXT)

        def excerpt(text: str) -> str:
            return quoted_in_full("…" * bool(cut) + text[: len(text) - tail] + "…" * bool(tail))

        return excerpt(was), excerpt(now)

    def _named(self, old: Json, new: Json, owner: str, noun: str) -> Iterator[str]:
        """A list of fields or branches."""
        was, now = ({text_at(entry, "name") or "": entry for entry in as_list(side)} for side in (old, new))
        for name, entry in (was | now).items():
            title = quoted_in_full(label_of(text_at(entry, "label"), name) if noun == "field" else name)
            if name not in was:
                yield f"{owner} has a new {noun}, {title}."
                if noun == "field":
                    yield from _Differ(self.new, self.new, is_new=True).settings(
                        {}, entry, f"the field {title} in {owner}", noun, ("name", "label")
                    )
            elif name not in now:
                yield f"{owner} no longer has the {noun} {title}."
            else:
                yield from self.settings(was[name], entry, f"the {noun} {title} in {owner}", noun, ("steps",))
        if [name for name in was if name in now] != [name for name in now if name in was]:
            yield f"{owner} has its {'fields' if noun == 'field' else 'branches'} in another order."

    def _cases(self, old: list[Json], new: list[Json], title: str) -> Iterator[str]:
        was, now = ([_identity(case) for case in side] for side in (old, new))
        if was != now and sorted(was) == sorted(now):
            yield f"{title} tries its cases in another order."
            return
        for change, old_from, old_to, new_from, new_to in SequenceMatcher(None, was, now).get_opcodes():
            if change == "equal":
                continue
            gone, come = old[old_from:old_to], new[new_from:new_to]
            for number, pair in enumerate(zip(gone, come, strict=False), new_from + 1):
                yield from self._case(*pair, title, number)
            for case in come[len(gone) :]:
                yield f"{title} has a new case: {_case_words(case, self.new)}."
            for case in gone[len(come) :]:
                yield f"{title} no longer has the case: {_case_words(case, self.old)}."

    def _case(self, old: Json, new: Json, title: str, number: int) -> Iterator[str]:
        old, new = as_object(old), as_object(new)
        if not all(same(old.get(key), new.get(key)) for key in CONDITION_KEYS):
            was, now = comparison_of(old), comparison_of(new)
            asks, asked = self.new.condition(new), f"whether {self.old.condition(old)}"
            if was and now and was[1] == now[1] and was[0].get("path") == now[0].get("path"):
                asked = self.old.compared_with(was[0]) or "the same"
            yield f"{title} now asks whether {asks}, was {asked}."
        if not same(old.get("next"), new.get("next")):
            goes, went = self.new.step(new.get("next")), self.old.step(old.get("next"))
            yield f"if {_case_test(new, self.new)}, {title} now goes on to {goes}, was {went}."
        yield from self.settings(old, new, f"case {number} of {title}", "case", (*CONDITION_KEYS, "next"))


def _identity(case: Json) -> str:
    return codec.dumps({key: value for key, value in sorted(as_object(case).items()) if value is not None})


def _case_words(case: Json, phrases: Phrases) -> str:
    return f"if {_case_test(case, phrases)}, go to {phrases.step(as_object(case).get('next'))}"


def _case_test(case: Json, phrases: Phrases) -> str:
    tests = []
    if any(as_object(case).get(key) is not None for key in CONDITION_KEYS):
        tests.append(phrases.condition(case))
    if question := text_at(case, "when"):
        tests.append(f"the agent says yes to {phrases.value(question)}")
    return " and ".join(tests) or "nothing"


def _shared_start(old: str, new: str) -> int:
    differing = (n for n, (was, now) in enumerate(zip(old, new, strict=False)) if was != now)
    return next(differing, min(len(old), len(new)))


def _is_long(old: str, new: str) -> bool:
    return _shared_start(old, new) > 2 * _CONTEXT and not (whole_path(old) or whole_path(new))


def _sentence_for(
    meaning: Meaning | None, owner: str, old: Json, new: Json, old_words: str, new_words: str
) -> str:
    """Empty where there are no such words, or they would show no difference."""
    if not meaning or old_words == new_words:
        return ""
    is_switch = "{value}" not in meaning.given
    if is_switch and old and new:
        return ""
    if new is None or (is_switch and not new):
        return f"{meaning.taken.format(it=owner, value=old_words)}." if meaning.taken else ""
    before = "" if old is None or is_switch else f", was {old_words}"
    return f"{meaning.given.format(it=owner, value=new_words)}{before}."


def _changed(subject: str, old: Json, new: Json, old_words: str, new_words: str) -> str:
    if old is None:
        return f"{subject} is now {new_words}."
    if new is None:
        return f"{subject} is no longer set, was {old_words}."
    return (
        f"{subject} has changed."
        if old_words == new_words
        else f"{subject} is now {new_words}, was {old_words}."
    )
