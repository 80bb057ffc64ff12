"""Reads a stored execution, whichever release wrote it. `language.codec.dumps` writes one.

A field at its default is not written, so a new field with a default needs nothing here. Any other change to a
stored class needs a new EXECUTION_FORMAT and a function in `_PART_UPGRADES`.

Parts are read one at a time, and written only when they change, so a run can hold parts of several formats.
An upgrade must therefore be needed only by a part that today's classes refuse, and leave any other alone.
"""

from decimal import Decimal

import msgspec

from flowstudio.engine.core.effects import Effect
from flowstudio.engine.core.execution import EXECUTION_FORMAT, Head, Part
from flowstudio.language import codec
from flowstudio.language.values import JsonObject


class UnknownFormatError(ValueError):
    pass


class _Stamp(msgspec.Struct):
    format: int


_decode_stamp = msgspec.json.Decoder(_Stamp).decode
_decode_head = msgspec.json.Decoder(Head, float_hook=Decimal).decode
_decode_part = msgspec.json.Decoder[Part](Part, float_hook=Decimal).decode
load_effect = msgspec.json.Decoder[Effect](Effect, float_hook=Decimal).decode


def load_head(text: str | bytes, /) -> Head:
    """Raises UnknownFormatError for a later release's, whose fields this one would drop or misread."""
    stored = _decode_stamp(text).format
    if not 1 <= stored <= EXECUTION_FORMAT:
        raise UnknownFormatError(
            f"This run is stored in format {stored}, and this release of Flowstudio reads formats 1 to "
            f"{EXECUTION_FORMAT}. Upgrade Flowstudio to go on with it."
        )
    head = _decode_head(text)
    head.format = EXECUTION_FORMAT  # whatever is written from now on is in that format
    return head


def load_part(text: str | bytes, /) -> Part:
    try:
        return _decode_part(text)
    except msgspec.ValidationError:
        part = msgspec.json.Decoder(float_hook=Decimal).decode(text)
        for upgrade in _PART_UPGRADES:
            part = upgrade(part)
        return _decode_part(codec.dumps(part))


_RENAMED_IN_FORMAT_2 = {
    "remembered": "hasMemory",
    "paid": "stepCounted",
    "drained": "queueDelivered",
    "fumbled": "hadBadArguments",
    "crowded": "needsSummary",
    "noticed": "lastNotice",
}


def _from_format_1(part: JsonObject) -> JsonObject:
    """A team, an agent and a tool call were frames like any other, and the first two had a `talk`."""
    tag = {"team": "team", "agent": "agent", "call": "tool-use"}.get(part.get("kind", ""))
    if part.get("part") != "frame" or tag is None:
        return part
    talk = {_RENAMED_IN_FORMAT_2.get(key, key): value for key, value in part.get("talk", {}).items()}
    own = {"state": talk, "halted": talk.get("halted", False)} if tag == "agent" else talk
    return part | own | {"part": tag}


_PART_UPGRADES = (_from_format_1,)  # oldest first
