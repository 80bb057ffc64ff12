"""Reads the fields of a form that take their choices, or their value, from a table."""

from flowstudio.language.fields import ItemField, LookUp, TableChoices
from flowstudio.language.form_context import FormTables
from flowstudio.language.form_scope import EmptyInputError, Scope, is_empty
from flowstudio.language.limits import MAX_FORM_LOOK_UPS
from flowstudio.language.templates import fill, spell
from flowstudio.language.values import Json, TooLargeError, is_number


class TableReads:
    """Those of one form share an allowance, since the sender decides how many rows there are.

    The message of a ValueError completes a sentence that starts with the field's label.
    """

    def __init__(self) -> None:
        self._left = MAX_FORM_LOOK_UPS

    def choose(self, field: ItemField, choices: TableChoices, value: Json, tables: FormTables | None) -> Json:
        if not field.several:
            return self._choose(choices, value, tables)
        parts = [part for part in value.split(";") if part.strip()] if type(value) is str else value
        chosen = [self._choose(choices, part, tables) for part in (parts if type(parts) is list else [parts])]
        return list(dict.fromkeys(chosen))

    def _choose(self, choices: TableChoices, value: Json, tables: FormTables | None) -> str:
        if type(value) is str or is_number(value):
            self._count()
            if key := tables.choose(choices, value) if tables else spell(value).strip():
                return key
        raise ValueError("must be one of the choices that are offered")

    def look_up(self, look_up: LookUp, scope: Scope, tables: FormTables) -> Json:
        """Raises EmptyInputError while the form does not say which row is meant."""
        if is_empty(key := fill(look_up.key, scope.read)):
            raise EmptyInputError("could not be looked up, since nothing says whose it is")
        self._count()
        return tables.look_up(look_up, key)

    def _count(self) -> None:
        self._left -= 1
        if self._left < 0:
            raise TooLargeError(f"A form can take at most {MAX_FORM_LOOK_UPS:,} values from tables.")
