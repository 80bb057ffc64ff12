"""A version's start form, for the pages that show what was sent with it."""

from uuid import UUID

from pydantic import TypeAdapter, ValidationError

from flowstudio.flows.catalog import stored
from flowstudio.language.checker.report import with_currencies
from flowstudio.language.fields import Fields
from flowstudio.language.values import JsonObject
from flowstudio.tools.registry import signatures

_FIELDS: TypeAdapter[Fields] = TypeAdapter(Fields)


def start_form_of(version_id: UUID) -> list[JsonObject] | None:
    """Each calculated amount has its currency. None if it has no form, or is a draft with a faulty one."""
    try:
        fields = _FIELDS.validate_python(stored(version_id).definition.get("input"))
    except ValidationError:
        return None
    typed = with_currencies(fields, signatures())
    return [field.model_dump(by_alias=True, exclude_unset=True) for field in typed]
