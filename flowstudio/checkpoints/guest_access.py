"""What a guest's link lets its holder do: see one card, and answer it once."""

from functools import partial
from math import ceil
from time import monotonic
from uuid import UUID

from django.http import HttpRequest

from flowstudio.checkpoints.actions import cast_vote, lock_open_card
from flowstudio.checkpoints.answer_values import card_context, read_answer
from flowstudio.checkpoints.guest_links import account_at, is_working, link_with
from flowstudio.checkpoints.models import Answer, Checkpoint, GuestLink
from flowstudio.files.sent_along import SentFiles, Uploads
from flowstudio.language.faults import FaultsError
from flowstudio.language.values import Json
from flowstudio.runs.entry import name_if_known
from flowstudio.runs.models import RunFile
from flowstudio.web.problems import Problem
from flowstudio.web.rates import Meter, network_of
from flowstudio.workspaces.tokens import digest_of

MAX_REFUSALS_A_MINUTE = 20  # for one network address
MAX_ANSWERS_A_MINUTE = 20  # that are tried with one link

# One sentence for every cause, so that it does not say whether a link ever existed.
_REFUSAL = (
    "This link does not work. It has been used, has expired, or was not copied whole. "
    "If you still need to answer, ask whoever sent it for a new one."
)
_refusals = Meter(MAX_REFUSALS_A_MINUTE / 60, burst_seconds=60)
_answers = Meter(MAX_ANSWERS_A_MINUTE / 60, burst_seconds=60)


def open_link(request: HttpRequest, secret: str) -> GuestLink:
    """Only refusals are counted, so that someone who guesses cannot lock a real guest out."""
    link = link_with(secret)
    if link and is_working(link):
        return link
    network = network_of(request.META.get("REMOTE_ADDR", ""))
    _count(_refusals, network, "Too many links that do not work were tried from here.")
    raise Problem(404, _REFUSAL)


def was_answered_with(secret: str, key: str | None) -> bool:
    """Whether this is an answer that was taken already, sent again because its reply was lost."""
    return bool(
        key and GuestLink.objects.filter(digest=digest_of(secret), answer_key=digest_of(key)).exists()
    )


def count_answer(link: GuestLink) -> None:
    _count(_answers, link.digest, "This has been sent too often.")


def answer_as_guest(
    link: GuestLink,
    value: Json,
    *,
    comment: str | None,
    locale: str | None,
    uploads: Uploads,
    key: str | None,
) -> None:
    """The files are stored before the run is locked, and are removed again if the answer is not taken."""
    files = SentFiles(link.checkpoint.workspace_id, uploads)
    try:
        confirm = partial(_confirm, link.checkpoint, files)
        context = card_context(link.checkpoint, link.checkpoint.workspace)
        value = read_answer(link.checkpoint.card, value, locale=locale, confirm=confirm, context=context)
        with lock_open_card(partial(_card_of, link), link.checkpoint_id) as (run, checkpoint):
            RunFile.objects.bulk_create(RunFile(run=run.row, file=file) for file in files.save())
            GuestLink.objects.filter(id=link.id).update(answer_key=digest_of(key) if key else "")
            answer = Answer(
                checkpoint=checkpoint, guest=link.address, value=value, comment=comment, at=run.now
            )
            cast_vote(run, checkpoint, answer, account_at(checkpoint.workspace_id, link.address))
    except (Problem, FaultsError):
        files.discard()
        raise


def _card_of(link: GuestLink, _card_id: UUID) -> Checkpoint:
    """Read again under the run's lock. A guest who comes second is not told who came first."""
    for current in GuestLink.objects.select_related("checkpoint").filter(id=link.id):
        if is_working(current):
            return current.checkpoint
    raise Problem(404, _REFUSAL)


def _confirm(checkpoint: Checkpoint, files: SentFiles, kind: str, text: str) -> str:
    if kind == "person":
        return name_if_known(checkpoint.workspace_id, text)
    if text in files.uploads:
        return str(files.take(text))
    if text in map(str, checkpoint.file_ids):  # the form came filled in with it
        return text
    raise ValueError("must be a file that is sent with the answer")


def _count(meter: Meter, caller: str, cause: str) -> None:
    if wait := meter.count(caller, monotonic()):
        raise Problem(429, f"{cause} Try again in a minute.", retry_after=ceil(wait))
