"""Whether a value answers a card. It is converted in the same way as a flow's input."""

from flowstudio.checkpoints.models import Checkpoint
from flowstudio.engine.core.card_forms import fill_card_form
from flowstudio.engine.core.effects import Card
from flowstudio.language import coercion
from flowstudio.language.faults import FaultsError, fault
from flowstudio.language.fields import NamedField
from flowstudio.language.form_context import FormContext
from flowstudio.language.form_rules import CHOICE
from flowstudio.language.typed_text import read_yes_or_no
from flowstudio.language.values import Json
from flowstudio.runs.forms import form_context
from flowstudio.runs.lookup import version_id_in
from flowstudio.workspaces.models import Workspace


def card_context(checkpoint: Checkpoint, workspace: Workspace) -> FormContext:
    """Its form reads tables with the rights of the flow that asks, not of whoever answers."""
    return form_context(workspace, lambda: version_id_in(checkpoint.run, checkpoint.card.flow_id))


def read_answer(
    card: Card, value: Json, *, locale: str | None, confirm: coercion.Confirm, context: FormContext
) -> Json:
    """Raises FaultsError."""
    if value is None and card.enough is not None:
        return None
    if card.fields is not None:
        if card.options and type(value) is dict:
            value = value | {CHOICE: _choice(card.options, value.get(CHOICE), "/choice")}
        form = fill_card_form(card, value, context, locale=locale, confirm=confirm)
        if form.faults:
            raise FaultsError(form.faults)
        return form.values
    if card.options:
        return _choice(card.options, value, "")
    if type(value) is not str or not value.strip():
        raise FaultsError([fault("bad-input", "", "The answer must be text that is not blank.")])
    return coercion.convert_value(NamedField(name="The answer", type="text"), value)


def _choice(options: list[Json], value: Json, at: str) -> Json:
    try:
        if all(type(option) is bool for option in options) and type(value) is not bool:
            value = read_yes_or_no(value if type(value) is str else "")
        return coercion.choose(options, value)
    except ValueError as error:
        raise FaultsError([fault("bad-input", at, f"The answer {error}.")]) from None
