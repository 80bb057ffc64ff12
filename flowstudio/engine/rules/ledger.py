"""The approvals that a run holds, and which of them are spent.

Every approval is kept, whether or not the workspace has rules, since a rule can be set while the run waits.
"""

from collections.abc import Iterator, Sequence
from hashlib import sha256
from itertools import pairwise

from flowstudio.engine.core import state
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.effects import ToolCall
from flowstudio.engine.core.execution import TOP, Frame, StepFrame
from flowstudio.engine.rules.records import Approval, ApprovalIndex, Approver, Held, Spent, Uses
from flowstudio.engine.rules.shown import Portion
from flowstudio.language.paths import value_at
from flowstudio.language.steps import CheckpointStep
from flowstudio.language.tables import HOLD
from flowstudio.language.templates import parse_template
from flowstudio.language.values import MISSING, Json

# Each item and branch around a frame, outermost first: the first frame of its step's nest, and its own.
Place = tuple[tuple[int, int], ...]


def place_of(context: ExecutionContext, frame: Frame) -> Place:
    return tuple(
        (holder.nest.first, body.id)
        for body, holder in pairwise(context.ancestry(frame))
        if isinstance(body, StepFrame) and body.kind in ("item", "branch") and holder.nest
    )[::-1]


def record_answer(
    context: ExecutionContext, frame: Frame, step: CheckpointStep, card: str, answers: Sequence[Approver]
) -> None:
    """Call it as the card is settled, while the state is still what the card showed."""
    if not (approvers := approvers_among(step, answers)):
        return
    read, pieces = state.reader(context, frame), parse_template(step.question).pieces
    shown = [value_at(path, read) for path in step.reads or ()]
    shown += (read(piece) for piece in pieces if not isinstance(piece, str))
    approval = Approval(
        card=card,
        label=step.screen_title,
        approvers=approvers,
        shown=tuple(None if value is MISSING else value for value in shown),
        words="\n".join(piece for piece in pieces if isinstance(piece, str)),
    )
    add(context, approval, place_of(context, frame))


def approvers_among(step: CheckpointStep, answers: Sequence[Approver]) -> tuple[Approver, ...]:
    """Nobody, unless the last answer, which settled the card, approves too."""
    if not (answers and step.is_approval(answers[-1].value)):
        return ()
    return tuple(answer for answer in answers if step.is_approval(answer.value) and not answer.is_guest)


def add(context: ExecutionContext, approval: Approval, place: Place) -> None:
    owner = TOP
    for first, frame in place:
        entries = _entries(context, owner)
        known = next((entry for entry in entries if type(entry) is tuple and entry[0] == first), None)
        if known is None or known[1] < frame:
            others = (entry for entry in entries if entry != known)
            context.changed[f"approvals:{owner}"] = ApprovalIndex(entries=(*others, (first, frame)))
        owner = frame
    context.changed[f"approvals:{owner}"] = ApprovalIndex(entries=(*_entries(context, owner), approval.card))
    context.changed[approval_key(approval.card)] = approval
    context.head.has_approvals = True
    if any(person.standing is None for person in approval.approvers):
        context.head.rules_stamp = None


def approval_key(card: str) -> str:
    return f"approval:{card}"


def find(context: ExecutionContext, card: str) -> Approval | None:
    found = context.part(approval_key(card))
    return found if isinstance(found, Approval) else None


def _entries(context: ExecutionContext, owner: int) -> tuple[str | tuple[int, int], ...]:
    key = f"approvals:{owner}"
    # A run's first approval then needs no read.
    index = context.part(key) if context.head.has_approvals else context.changed.get(key)
    return index.entries if isinstance(index, ApprovalIndex) else ()


def cards_in_reach(context: ExecutionContext, place: Place) -> Iterator[str]:
    """The nearest and newest first. Those of the items and branches beside `place` are theirs alone."""
    unfinished = {first for first, _ in place}

    def inside(owner: int) -> Iterator[str]:
        for entry in reversed(_entries(context, owner)):
            if isinstance(entry, str):
                yield entry
            elif entry[0] not in unfinished:
                for frame in range(entry[0], entry[1] + 1):
                    yield from inside(frame)

    for owner in (*(frame for _, frame in reversed(place)), TOP):
        yield from inside(owner)


def uses_of(context: ExecutionContext, call: str) -> dict[str, str]:
    uses = context.part(f"uses:{call}")
    return uses.items if isinstance(uses, Uses) else {}


def is_spent_whole(context: ExecutionContext, card: str) -> bool:
    return context.part(f"spent:{card}") == Spent()


def is_free(context: ExecutionContext, card: str, portion: Portion) -> bool:
    spent = context.part(f"spent:{card}")
    if not isinstance(spent, Spent):
        return True
    is_same_list = bool(portion.on_list) and spent.on_list == portion.on_list
    return is_same_list and context.part(_item_key(card, portion)) is None


def spend(context: ExecutionContext, call: str, portions: dict[str, Portion]) -> None:
    """`portions` is by card."""
    for card, portion in portions.items():
        context.changed[f"spent:{card}"] = Spent(on_list=portion.on_list)
        if portion.on_list:
            context.changed[_item_key(card, portion)] = Spent()
    items = {card: portion.item for card, portion in portions.items()}
    context.changed[f"uses:{call}"] = Uses(items=uses_of(context, call) | items)


def _item_key(card: str, portion: Portion) -> str:
    return f"spent:{sha256(f'{card}{portion.item}'.encode()).hexdigest()[:32]}"  # a part's key is short


def record_hold(context: ExecutionContext, call: ToolCall) -> None:
    """For a `rows.hold` or a `rows.keep` that went through."""
    if call.tool == HOLD:
        context.changed[f"held:{context.head.holds}"] = Held(input=call.input)
        context.head.holds += 1
    else:
        context.changed.update(dict.fromkeys(f"held:{number}" for number in range(context.head.holds)))
        context.head.holds = 0


def holds(context: ExecutionContext) -> list[Json]:
    found = (context.part(f"held:{number}") for number in range(context.head.holds))
    return [held.input for held in found if isinstance(held, Held)]
