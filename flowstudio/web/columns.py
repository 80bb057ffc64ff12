from typing import TYPE_CHECKING, Any

from django.db import models

from flowstudio.language import codec
from flowstudio.language.values import Json

if TYPE_CHECKING:
    _Column = models.Field[Any, Any]
else:
    _Column = models.Field


class JsonTextField(_Column):
    """JSON kept as text, with its key order, its digits and any NUL. PostgreSQL's jsonb would lose some."""

    empty_strings_allowed = False

    def get_internal_type(self) -> str:
        return "TextField"

    def from_db_value(self, value: str | None, expression: object, connection: object) -> Json:
        return None if value is None else codec.loads(value)

    def get_prep_value(self, value: Json) -> str | None:
        return None if value is None and self.null else codec.dumps(value)

    def get_db_prep_save(self, value: Json, connection: Any) -> Any:
        return value if hasattr(value, "as_sql") else self.get_prep_value(value)
