from typing import Annotated

from pydantic import Discriminator, TypeAdapter

from flowstudio.engine.core.events import Event

_EVENTS = TypeAdapter(list[Annotated[Event, Discriminator("type")]])


def assert_typed(events):
    """Each is a member of the union, with no key that the member lacks."""
    bare = [{key: value for key, value in event.items() if key not in ("seq", "at")} for event in events]
    _EVENTS.validate_python(bare, strict=True, extra="forbid")
