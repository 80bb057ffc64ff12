"""Validates the settings and secrets that an admin entered against the connection's kind."""

from contextlib import suppress

from flowstudio.connections import vault
from flowstudio.connections.kinds import KINDS, Form, Kind
from flowstudio.connections.models import Connection
from flowstudio.language import codec
from flowstudio.language.faults import fault, pointer
from flowstudio.language.values import JsonObject
from flowstudio.web.bodies import parse
from flowstudio.web.problems import Problem

MAX_ENTRY_LENGTH = 100_000


def kind_named(name: str) -> Kind:
    if name not in KINDS:
        message = f"There is no kind of connection “{name}”. The kinds are {', '.join(sorted(KINDS))}."
        raise Problem(422, message, faults=[fault("bad-input", "/kind", message)])
    return KINDS[name]


def validate(kind: Kind, settings: JsonObject, secrets: JsonObject) -> tuple[JsonObject, JsonObject]:
    forms = _read(kind.settings, settings, "settings"), _read(kind.secrets, secrets, "secrets")
    try:
        if kind.check:
            kind.check(*forms)
    except ValueError as error:
        raise Problem(422, str(error)) from None
    return _entered(forms[0]), _entered(forms[1])


def _entered(form: Form) -> JsonObject:
    return form.model_dump(mode="json", by_alias=True, exclude_unset=True, exclude_none=True)


def _read(model: type[Form], given: JsonObject, part: str) -> Form:
    if len(codec.dumps(given)) > MAX_ENTRY_LENGTH:
        raise Problem(422, f"The {part} are longer than {MAX_ENTRY_LENGTH:,} characters.")
    try:
        return parse(model, {key: value for key, value in given.items() if value is not None})
    except Problem as problem:
        titles = {
            f"“{field.alias}”": f"“{field.title}”" for field in model.model_fields.values() if field.title
        }
        faults = []
        for found in problem.faults:
            subject, _, complaint = found.message.partition(" ")
            faults.append(
                fault("bad-input", f"/{part}{found.at}", f"{titles.get(subject, subject)} {complaint}")
            )
        raise Problem(422, " ".join(found.message for found in faults), faults=faults) from None


def stored_secrets(row: Connection) -> JsonObject:
    """Nothing if the key was lost, so that the admin can enter them again."""
    with suppress(vault.WrongKeyError):
        return {key: value for key, value in vault.unseal(row.sealed_secrets).items() if value}
    return {}


def changes_destination(kind: Kind, before: JsonObject, after: JsonObject) -> bool:
    """Whether the secrets might now go somewhere else."""
    fields = kind.settings.model_fields.values()
    defaults = {field.alias: field.get_default(call_default_factory=True) for field in fields}
    keys = {*before, *after}.difference(kind.harmless)
    return any(before.get(key, defaults.get(key)) != after.get(key, defaults.get(key)) for key in keys)


def require_entered_again(stored: JsonObject, given: JsonObject) -> None:
    if left := [key for key in stored if key not in given]:
        message = "Enter the secrets again: a kept secret is never sent to a new address."
        raise Problem(
            422, message, faults=[fault("bad-input", pointer("secrets", key), message) for key in left]
        )
