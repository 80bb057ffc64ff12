"""Checks a run's cards, answers and comments against its verified history."""

from collections import Counter, defaultdict

from flowstudio.audit.verification import AlteredError, reading
from flowstudio.checkpoints.erasure import blank_card
from flowstudio.checkpoints.models import GUEST, Answer, Checkpoint
from flowstudio.language.values import Json, JsonObject, same
from flowstudio.runs.models import Run
from flowstudio.runs.verification import VerifiedHistory


def check_cards(run: Run, history: VerifiedHistory) -> None:
    cards = Checkpoint.objects.filter(run=run).order_by("created_at", "number")
    if run.erased_at is not None:
        _check_erased(run, list(cards), history)
        return
    events = defaultdict[str, list[JsonObject]](list)
    for event in history.card_events:
        events[event["checkpointId"]].append(event)
    for checkpoint in cards.iterator(chunk_size=50):
        _check_card(run, checkpoint, events.pop(str(checkpoint.id), []))
    if events:
        raise AlteredError(f"The card {next(iter(events))} of the run {run.id} is missing.")


def _check_card(run: Run, checkpoint: Checkpoint, events: list[JsonObject]) -> None:
    def recorded(kinds: tuple[str, ...], *keys: str) -> list[Json]:
        return [[event.get(key) for key in keys] for event in events if event["type"] in kinds]

    card = f"card {checkpoint.id} of the run {run.id}"
    with reading(f"The {card}"):
        shown = recorded(("card-opened",), "digest") == [[checkpoint.shown_digest()]]
        if not shown or (checkpoint.due_at, checkpoint.workspace_id) != (
            checkpoint.card.due_at,
            run.workspace_id,
        ):
            raise AlteredError(f"The {card} is not what its reviewers were shown.")
    with reading(f"An answer to the {card}"):
        answers = list(map(_as_recorded, checkpoint.answers.select_related("person", "on_behalf_of")))
        _compare(
            answers,
            recorded(("card-answered",), "by", "guest", "onBehalfOf", "value", "comment", "at"),
            "answer",
            card,
        )
    with reading(f"A comment on the {card}"):
        notes = list(map(list, checkpoint.notes.values_list("person__name", "text", "at")))
        _compare(
            notes, recorded(("card-commented", "card-reassigned"), "by", "comment", "at"), "comment", card
        )
    is_settled = answers and checkpoint.card.quorum == 1
    if (is_settled and checkpoint.status != "answered") or (run.finished_at and checkpoint.status == "open"):
        raise AlteredError(f"The status of the {card} was changed.")


def _as_recorded(answer: Answer) -> list[Json]:
    absent = answer.on_behalf_of and answer.on_behalf_of.name
    return [answer.by, answer.guest, absent, answer.value, answer.comment, answer.at]


def _compare(stored: list[Json], recorded: list[Json], what: str, card: str) -> None:
    """Each item starts with its person's name."""
    for index, (name, *_) in enumerate(recorded):
        if index >= len(stored) or not same(stored[index], recorded[index]):
            raise AlteredError(f"The {what} by {_who(name)} on the {card} was changed, moved or removed.")
    if len(stored) > len(recorded):
        raise AlteredError(
            f"The {what} by {_who(stored[len(recorded)][0])} on the {card} is not in the run's history."
        )


def _who(name: str) -> str:
    """The finding goes into the audit log, from which a guest's address could never be erased."""
    return "a guest" if name.startswith(f"{GUEST} <") else name


def _check_erased(run: Run, cards: list[Checkpoint], history: VerifiedHistory) -> None:
    answerers = Counter[str | None]()
    for checkpoint in cards:
        answers = list(checkpoint.answers.values_list("person__name", "value", "comment", "guest"))
        answerers.update(name or GUEST for name, *_ in answers)
        texts = [text for answer in answers for text in answer[1:]]
        texts += checkpoint.notes.values_list("text", flat=True)
        texts.append(checkpoint.folded_text or None)
        if checkpoint.card != blank_card(checkpoint.card) or any(text is not None for text in texts):
            raise AlteredError(f"The card {checkpoint.id} of the erased run {run.id} was given data again.")
    if answerers != Counter(
        record.actor for record in history.records if record.action == "checkpoint.answered"
    ):
        raise AlteredError(f"Who answered in the erased run {run.id} is not what the audit log says.")
