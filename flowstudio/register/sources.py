"""Where a version's requests have their values: in the start form's fields, and in those that were picked."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from hashlib import sha256
from itertools import islice
from typing import Literal
from uuid import UUID

from pydantic import BaseModel, ConfigDict

from flowstudio.flows.catalog import check_draft, stored
from flowstudio.language import codec
from flowstudio.language.checker.reach import ReachType
from flowstudio.language.checker.report import with_currencies
from flowstudio.language.fields import NamedField
from flowstudio.language.labels import PART_SEPARATOR, humanize, label_of
from flowstudio.language.paths import walk
from flowstudio.language.values import Json, JsonObject, is_number
from flowstudio.register.limits import MAX_FORM_COLUMNS, MAX_OFFERS
from flowstudio.tools.registry import signatures

ColumnType = Literal["text", "number", "boolean", "date", "choice", "file", "person", "list"]

_MAX_SAMPLE_DEPTH = 5


class Source(BaseModel):
    model_config = ConfigDict(frozen=True)

    keys: tuple[str, ...]  # into the request's input or, if it is picked, into its state
    label: str
    type: ColumnType
    currency: str | None = None
    options: tuple[str, ...] = ()
    picked: bool = False

    @cached_property
    def slot(self) -> str:
        """Versions share a slot where their values can be compared and added up. A label may change."""
        family = "text" if self.type in ("choice", "person") else self.type
        identity = codec.dumps([self.picked, self.keys, family, self.currency])
        return f"s{sha256(identity.encode()).hexdigest()[:10]}"


def sources_of(workspace_id: int, version_id: UUID, picks: list[Source]) -> list[Source]:
    definition = stored(version_id).definition
    form = list(map(NamedField.model_validate, definition.get("input") or ()))
    fields = islice(_of_fields(with_currencies(form, signatures(workspace_id)), (), ()), MAX_FORM_COLUMNS)
    if not picks:
        return list(fields)
    # A pick takes the type that it has in this version, whose currency may be another, or unknown.
    declared = {offer.keys: offer for offer in offers_of(workspace_id, definition, {})}
    known = (pick for pick in picks if pick.keys in declared or not pick.currency)
    return [*fields, *(declared.get(pick.keys, pick) for pick in known)]


def _of_fields(
    fields: Iterable[NamedField], keys: tuple[str, ...], labels: tuple[str, ...]
) -> Iterator[Source]:
    for field in fields:
        place, label = (*keys, field.name), (*labels, label_of(field.label, field.name))
        if field.type == "object":
            yield from _of_fields(field.fields or (), place, label)
            continue
        yield Source(
            keys=place,
            label=PART_SEPARATOR.join(label),
            type="list" if field.several else field.type,
            currency=field.currency,
            options=tuple(field.options or ()),
        )


def offers_of(workspace_id: int, definition: JsonObject, sample: JsonObject) -> list[Source]:
    """What can be picked. `sample`, a run's state, shows the parts of values that nothing declares."""
    reach = check_draft(workspace_id, definition).reach
    mask = 0
    for step in definition["steps"]:  # those in bodies also see values that are gone when the body ends
        if masks := reach.steps.get(step["name"]):
            mask |= int(masks.sure, 16) | int(masks.maybe, 16)
    values = [value for place, value in enumerate(reach.values) if mask >> place & 1 and value.path != "$run"]
    fields = {field["name"] for field in definition.get("input") or ()}
    offers: dict[tuple[str, ...], Source] = {}
    roots = [(value.name, value.label + " (latest)" * (value.name in fields), value.type) for value in values]
    if definition.get("input") is None:  # it takes whatever is sent
        known = {value.name for value in reach.values}
        roots += [(name, humanize(name), ReachType(type="any")) for name in sample if name not in known]
    for name, label, kind in sorted(roots, key=lambda root: root[0] in fields):
        for offer in _parts((name,), label, kind, sample):
            if len(offers) == MAX_OFFERS:
                return list(offers.values())
            offers.setdefault(offer.keys, offer)
    return list(offers.values())


def _parts(keys: tuple[str, ...], label: str, kind: ReachType, sample: JsonObject) -> Iterator[Source]:
    if kind.type not in ("object", "any"):
        options = tuple(kind.options or ())
        yield Source(
            keys=keys, label=label, type=kind.type, currency=kind.currency, options=options, picked=True
        )
        return
    declared = {field.name: field for field in kind.fields or ()}
    for name, field in declared.items():
        yield from _parts(
            (*keys, name), f"{label}{PART_SEPARATOR}{label_of(field.label, name)}", field.type, sample
        )
    example = walk(sample, keys)
    if type(example) is dict and len(keys) < _MAX_SAMPLE_DEPTH:
        for name in (name for name in example if name not in declared):
            inner = ReachType(type=_type_of(example[name]))
            yield from _parts((*keys, name), f"{label}{PART_SEPARATOR}{humanize(name)}", inner, sample)
    elif kind.type == "any" and sample:
        yield Source(keys=keys, label=label, type=_type_of(example), picked=True)


def _type_of(value: Json) -> Literal["object", "number", "boolean", "list", "text"]:
    if is_number(value):
        return "number"
    if type(value) is bool:
        return "boolean"
    return "object" if type(value) is dict else "list" if type(value) is list else "text"
