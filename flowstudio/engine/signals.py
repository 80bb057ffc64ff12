"""Each signal is used once, by the oldest wait of its name. One that comes early is kept."""

from hashlib import sha256

from flowstudio.engine.draft import Draft
from flowstudio.engine.execution import Frame, Mailbox
from flowstudio.language.limits import MAX_KEPT_SIGNALS, MAX_STATE_SIZE
from flowstudio.language.values import MISSING, Json, TooLargeError, measure


def _key(name: str) -> str:
    return "signal:" + sha256(name.encode()).hexdigest()[:32]


def _mailbox(draft: Draft, name: str) -> Mailbox:
    found = draft.part(_key(name))
    return found if isinstance(found, Mailbox) else Mailbox()


def _store(draft: Draft, name: str, mailbox: Mailbox) -> None:
    draft.changed[_key(name)] = mailbox if mailbox.waiting or mailbox.kept else None


def oldest_waiting(draft: Draft, name: str) -> Frame | None:
    waiting = _mailbox(draft, name).waiting
    return draft.frame(waiting[0]) if waiting else None


def join_queue(draft: Draft, name: str, frame: Frame) -> None:
    _store(draft, name, Mailbox(waiting=(*_mailbox(draft, name).waiting, frame.id)))


def leave_queue(draft: Draft, name: str, frame: Frame) -> None:
    others = tuple(other for other in _mailbox(draft, name).waiting if other != frame.id)
    _store(draft, name, Mailbox(waiting=others))


def keep(draft: Draft, name: str, payload: Json) -> None:
    head = draft.head
    head.kept_signals += 1
    head.kept_size += measure(payload)
    if head.kept_signals > MAX_KEPT_SIGNALS or head.kept_size > MAX_STATE_SIZE:
        limit = f"{MAX_KEPT_SIGNALS:,} signals or {MAX_STATE_SIZE // 1_000_000} MB"
        raise TooLargeError(f"A run keeps at most {limit} of signals that nothing waits for yet.")
    _store(draft, name, Mailbox(kept=(*_mailbox(draft, name).kept, payload)))


def take_kept(draft: Draft, name: str) -> Json:
    """MISSING if none came early."""
    kept = _mailbox(draft, name).kept
    if not kept:
        return MISSING
    draft.head.kept_signals -= 1
    draft.head.kept_size -= measure(kept[0])
    _store(draft, name, Mailbox(kept=kept[1:]))
    return kept[0]
