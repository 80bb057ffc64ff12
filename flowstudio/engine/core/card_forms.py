"""A card's form, whose rules can also read the chosen answer and the run's values."""

from dataclasses import replace

from flowstudio.engine.core.effects import Card
from flowstudio.language.coercion import Confirm, FilledForm, fill_form
from flowstudio.language.fields import NamedField
from flowstudio.language.form_context import FormContext
from flowstudio.language.form_rules import CHOICE
from flowstudio.language.paths import Path, format_path
from flowstudio.language.values import Json

CHOICE_PATH = format_path(Path((CHOICE,)))


def fields_of(card: Card) -> list[NamedField]:
    return [NamedField.model_validate(field) for field in card.fields or ()]


def fill_card_form(
    card: Card,
    answer: Json,
    context: FormContext,
    *,
    locale: str | None = None,
    confirm: Confirm | None = None,
) -> FilledForm:
    """The answer's `choice` is taken as it is, and kept."""
    outside = card.outside or {}
    chosen = {}
    if card.options and type(answer) is dict:
        chosen = {CHOICE: answer.get(CHOICE)}
        outside = outside | {CHOICE_PATH: chosen[CHOICE]}
    form = fill_form(
        fields_of(card), answer, locale=locale, confirm=confirm, context=replace(context, outside=outside)
    )
    return form._replace(values=form.values | chosen)
