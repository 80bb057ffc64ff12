"""Says in sentences what approving a card lets happen."""

from collections.abc import Iterator

from flowstudio.engine.core.effects import Card
from flowstudio.engine.rules.book import RuleBook
from flowstudio.engine.rules.look_ahead import GuardedCall, Outlook
from flowstudio.language.checked import CheckedFlow
from flowstudio.language.checker.wording import listed_in_full
from flowstudio.language.money import show_money
from flowstudio.language.paths import reader, value_at
from flowstudio.language.templates import spell
from flowstudio.language.values import Json, JsonObject, Number, is_number

_LONGEST_VALUE = 80


def describe_allowance(flow: CheckedFlow, card: Card, outlook: Outlook, book: RuleBook) -> list[str]:
    currencies = dict(found for fact in card.reads for found in _amounts(fact["value"], fact))
    holder = flow if card.flow_id is None else flow.called[card.flow_id]
    in_text = set(holder.currencies.get(card.step, {}).values())

    def show(value: Json) -> str:
        if is_number(value):
            # The amounts of a question are known only by their paths, so they need one currency between them.
            is_in_question = len(in_text) == 1 and show_money(value, min(in_text)) in card.question
            if currency := currencies.get(value) or (is_in_question and min(in_text)):
                return show_money(value, currency)
        text = " ".join(spell(value).split())
        return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"

    sentences = []
    for call in outlook.calls:
        values = _values(call)
        amount = next((show(value) for value in values if is_number(value)), None)
        others = [text for value in values if (text := show(value)) != amount]
        sentences.append(_sentence(call, amount, others, book))
    return sentences + ["The same goes for further items of the list."] * outlook.has_more


def _values(call: GuardedCall) -> list[Json]:
    """Those that the rules have the card show. Any other may be one that its reader must not see."""
    found = {
        path: value_at(path, reader(demand.input)) for demand in call.demands for path in demand.rule.shown
    }
    return [value for value in found.values() if is_number(value) or (type(value) is str and value.strip())]


def _sentence(call: GuardedCall, amount: str | None, others: list[str], book: RuleBook) -> str:
    target = call.demands[0].target
    title = book.title_of(target)
    if target.kind == "table":
        values = listed_in_full([*filter(None, [amount]), *others])
        what = f"“{call.label}” change the table {title}" + (f", with {values}" if values else "")
    elif amount:
        what = f"{amount} go{f' to {others[0]}' if others else ''} through {title}"
        what += f", with {listed_in_full(others[1:])}" if others[1:] else ""
    else:
        what = f"“{call.label}” go through {title}" + (f", with {listed_in_full(others)}" if others else "")
    return f"Approving lets {what}{', once the others have approved too' * call.needs_others}."


def _amounts(value: Json, shape: JsonObject) -> Iterator[tuple[Number, str]]:
    if is_number(value) and shape.get("currency"):
        yield value, shape["currency"]
    elif type(value) is list:
        for item in value:
            yield from _amounts(item, shape.get("items") or {})
    elif type(value) is dict:
        for field in shape.get("fields") or ():
            yield from _amounts(value.get(field["name"]), field)
