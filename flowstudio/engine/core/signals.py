"""Each signal is used once, by the oldest wait of its name. One that comes early is kept."""

from hashlib import sha256

from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Frame, Mailbox
from flowstudio.language.limits import MAX_KEPT_SIGNALS, MAX_STATE_SIZE
from flowstudio.language.values import MISSING, Json, TooLargeError, measure


def _key(name: str) -> str:
    return "signal:" + sha256(name.encode()).hexdigest()[:32]


def _mailbox(context: ExecutionContext, name: str) -> Mailbox:
    found = context.part(_key(name))
    return found if isinstance(found, Mailbox) else Mailbox()


def _store(context: ExecutionContext, name: str, mailbox: Mailbox) -> None:
    context.changed[_key(name)] = mailbox if mailbox.waiting or mailbox.kept else None


def oldest_waiting(context: ExecutionContext, name: str) -> Frame | None:
    waiting = _mailbox(context, name).waiting
    return context.frame(waiting[0]) if waiting else None


def join_queue(context: ExecutionContext, name: str, frame: Frame) -> None:
    _store(context, name, Mailbox(waiting=(*_mailbox(context, name).waiting, frame.id)))


def leave_queue(context: ExecutionContext, name: str, frame: Frame) -> None:
    others = tuple(other for other in _mailbox(context, name).waiting if other != frame.id)
    _store(context, name, Mailbox(waiting=others))


def keep(context: ExecutionContext, name: str, payload: Json) -> None:
    head = context.head
    head.kept_signals += 1
    head.kept_size += measure(payload)
    if head.kept_signals > MAX_KEPT_SIGNALS or head.kept_size > MAX_STATE_SIZE:
        limit = f"{MAX_KEPT_SIGNALS:,} signals or {MAX_STATE_SIZE // 1_000_000} MB"
        raise TooLargeError(f"A run keeps at most {limit} of signals that nothing waits for yet.")
    _store(context, name, Mailbox(kept=(*_mailbox(context, name).kept, payload)))


def take_kept(context: ExecutionContext, name: str) -> Json:
    """MISSING if none came early."""
    kept = _mailbox(context, name).kept
    if not kept:
        return MISSING
    context.head.kept_signals -= 1
    context.head.kept_size -= measure(kept[0])
    _store(context, name, Mailbox(kept=kept[1:]))
    return kept[0]
