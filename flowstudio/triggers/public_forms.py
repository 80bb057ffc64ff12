"""A form that anyone with its link may send. A visitor learns nothing of the workspace or the run."""

from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from flowstudio.database.transactions import writing
from flowstudio.files.sent_along import MAX_FILE_BYTES, Uploads
from flowstudio.flows.pinning import Pinned
from flowstudio.language.faults import FaultsError
from flowstudio.language.values import Json
from flowstudio.runs import clock
from flowstudio.runs.forms import MAX_TYPED_BYTES, TypedForm
from flowstudio.runs.models import Run
from flowstudio.triggers.bodies import Form, read_body, receive
from flowstudio.triggers.firing import fire, notify_of_refusal, recording_refusals, startable_version
from flowstudio.triggers.form_people import possible_senders
from flowstudio.triggers.models import Trigger
from flowstudio.web.bodies import Body, Name, parse
from flowstudio.web.exact_json import parse_json
from flowstudio.web.limits import MEGABYTE
from flowstudio.web.problems import Problem
from flowstudio.web.rates import network_of
from flowstudio.workspaces.models import User

MAX_PER_MINUTE_PER_ADDRESS = 20
MAX_PER_HOUR = 2_000

_CLOSED = "This form is not taking answers at the moment."


class FormAnswers(Body):
    input: dict[str, Json] = {}
    locale: Name | None = None


def open_form(trigger: Trigger) -> Pinned:
    try:
        return startable_version(trigger)
    except Problem:
        notify_of_refusal(trigger)  # this visitor will not get as far as sending it
        raise Problem(409, _CLOSED) from None


def send_form(trigger: Trigger, request: HttpRequest, visitor: User | None) -> Run:
    """`visitor` is logged in, and so is kept from approving what they send."""
    _count(trigger, request.META.get("REMOTE_ADDR", ""))
    answers, files = _read(request)
    mistakes = None
    try:
        with recording_refusals(trigger):
            pinned = startable_version(trigger)
            # A flow that declares no input would take any value, an approval too.
            data, files = (answers.input, files) if pinned.checked.definition.input else ({}, {})
            names = possible_senders(pinned, data, answers.locale, trigger.set_up_by.workspace)
            names += (visitor.name,) if visitor else ()
            key = request.headers.get("Idempotency-Key")
            try:
                return fire(
                    trigger, pinned, data, key=key, uploads=files, locale=answers.locale, sent_by=names
                )
            except FaultsError as error:
                mistakes = error  # the visitor's to mend, and no news for the author
    except Problem as problem:
        raise Problem(409, "This has been sent before." if "run_id" in problem.extra else _CLOSED) from None
    raise mistakes


def _read(request: HttpRequest) -> tuple[FormAnswers, Uploads]:
    """JSON, or multipart with that JSON under `answers` and each file under the text that stands for it."""
    limit = MAX_FILE_BYTES + MEGABYTE
    sent = read_body(request, receive(request, limit), limit)
    if not isinstance(sent, Form):
        return parse(FormAnswers, sent), {}
    texts = {name: value for name, value in sent.pairs if isinstance(value, str)}
    if texts.keys() != {"answers"}:
        raise Problem(422, "Send the answers as JSON, or in one part called “answers” beside their files.")
    files = {name: value for name, value in sent.pairs if not isinstance(value, str)}
    return parse(FormAnswers, parse_json(texts["answers"])), files


def read_typed(request: HttpRequest) -> TypedForm:
    return parse(TypedForm, parse_json(receive(request, MAX_TYPED_BYTES)))


def _count(trigger: Trigger, address: str) -> None:
    now, sender = clock.now(), salted_hmac("public form", network_of(address)).hexdigest()
    limits = [(sender, MAX_PER_MINUTE_PER_ADDRESS, 60_000), ("", MAX_PER_HOUR, 3_600_000)]
    with writing():
        if not Trigger.objects.select_for_update().filter(id=trigger.id).values_list("id"):
            raise Problem(409, _CLOSED)
        trigger.counts.filter(until__lte=now).delete()
        for who, most, span in limits:
            trigger.counts.filter(sender=who, until__gt=now + 2 * span).delete()  # the clock was ahead
            row, _ = trigger.counts.get_or_create(sender=who, defaults={"until": now + span})
            if row.count >= most:
                seconds = (row.until - now) // 1000 + 1
                pause = "a minute" if seconds <= 61 else f"{seconds // 60 + 1} minutes"
                detail = f"This form has been sent too often. Try again in {pause}."
                raise Problem(429, detail, retry_after=seconds)
            row.count += 1
            row.save(update_fields=["count"])
