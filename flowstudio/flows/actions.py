"""Creating, saving, publishing and archiving. An actor of None is Flowstudio itself."""

import uuid

from django.db import IntegrityError, transaction
from django.utils.timezone import now

from flowstudio.audit import chain
from flowstudio.audit.actions import record
from flowstudio.flows.access import why_not_to_publish
from flowstudio.flows.approvals.rule import refuse_lone_publish, refuse_unless_admin
from flowstudio.flows.breakage import callers_made_unapproved, compare_versions
from flowstudio.flows.catalog import faults_of, publish_checks, stored
from flowstudio.flows.limits import MAX_DEFINITION_LENGTH
from flowstudio.flows.lookup import version_id_of
from flowstudio.flows.models import Flow, FlowVersion, PublishRequest
from flowstudio.flows.outline import id_of, text_of, with_article
from flowstudio.language import codec
from flowstudio.language.faults import Fault, FaultsError, fault
from flowstudio.language.flow import FLOW_FORMAT
from flowstudio.language.limits import MAX_NAME_LENGTH
from flowstudio.language.values import Json, JsonObject
from flowstudio.text.search import searchable
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User

_LISTED_DESCRIPTION_LENGTH = 2_000


@transaction.atomic
def create_flow(
    owner: User, definition: Json, note: str = "", *, actor: User | None, kind: str = "flow"
) -> Flow:
    key = id_of(definition, kind)
    flow = Flow(
        workspace_id=owner.workspace_id,
        kind=kind,
        key=key,
        owner=owner,
        newest_id=uuid.uuid4(),
        updated_at=now(),
    )
    try:
        with transaction.atomic():
            flow.save()
    except IntegrityError:
        raise Problem(
            409,
            f"There is already {with_article(kind)} with the id “{key}”. It may be archived.",
            **_saved_before(flow, definition, 1, note, actor),
        ) from None
    flow.newest = _append_version(flow, None, definition, note, actor)
    return flow


@transaction.atomic
def save_version(flow: Flow, definition: Json, base: int, note: str = "", *, actor: User) -> FlowVersion:
    if id_of(definition, flow.kind) != flow.key:
        raise FaultsError(
            [fault("invalid", "/id", f"The {flow.kind}'s id cannot change. It is “{flow.key}”.")]
        )
    flow = lock_flow(flow)
    previous = flow.versions.defer("text").get(id=flow.newest_id)
    if base != previous.number:
        raise Problem(
            409,
            f"Your changes start from version {base}, but the newest is version {previous.number}, "
            f"saved by {previous.author or 'Flowstudio'}. Nothing was overwritten.",
            newest_version=previous.number,
            **_saved_before(flow, definition, base + 1, note, actor),
        )
    flow.newest_id, flow.updated_at = uuid.uuid4(), now()
    flow.save(update_fields=["newest", "updated_at"])
    return _append_version(flow, previous, definition, note, actor)


def _saved_before(
    flow: Flow, definition: JsonObject, number: int, note: str, actor: User | None
) -> JsonObject:
    """Tells a sender whose reply was lost that the version in the way is this very save."""
    named = FlowVersion.objects.filter(
        flow__workspace_id=flow.workspace_id, flow__kind=flow.kind, flow__key=flow.key
    )
    text = _text_of_version(flow, definition, number)
    is_repeat = actor and named.filter(number=number, author=actor.name, note=note, text=text).exists()
    return {"saved_as": number} if is_repeat else {}


def _text_of_version(flow: Flow, definition: JsonObject, number: int) -> str:
    return codec.dumps({**as_saved(flow.kind, definition), "version": number})


def require_publishable(flow: Flow, version: FlowVersion) -> list[Fault]:
    """Refuses a version that cannot be published, and gives the warnings of one that can."""
    faults = faults_of(flow, stored(version.id).definition)
    faults += [found for check in publish_checks for found in check(flow, version)]
    if all(found.severity != "error" for found in faults):
        faults = [*callers_made_unapproved(flow, version), *faults]
    if any(found.severity == "error" for found in faults):
        detail = f"Version {version.number} has problems. Fix them, and then publish."
        raise Problem(422, detail, faults=faults)
    return faults


def require_publisher(person: User, flow: Flow, version: FlowVersion) -> None:
    if reason := why_not_to_publish(person, flow, version):
        raise Problem(403, reason)


def publish(
    flow: Flow, number: int, *, actor: User | None, requester: User | None = None, replaces: int | None = None
) -> list[Fault]:
    """Gives the version's warnings. With a `requester`, the actor is the second person.

    `replaces` is the version that the actor saw as published, or 0 for none.
    """
    if actor and not requester:
        refuse_lone_publish(actor)
    version = stored(version_id_of(flow, number)).version
    for person in filter(None, (actor, requester)):
        require_publisher(person, flow, version)
    # The examples are checked by their tests. Checking them here would load the models' price lists.
    faults = require_publishable(flow, version) if actor else []
    seen = flow.published_id
    weakens = _weakenings(flow, version)  # before the lock, since it takes a while
    with transaction.atomic():
        flow = lock_flow(flow)
        if flow.published_id != version.id:
            current = published_number(flow)
            if replaces not in (None, current):
                raise Problem(409, f"Version {current} has been published meanwhile. Nothing was changed.")
            details: JsonObject = {"version": number} | ({"replaces": current} if current else {})
            if weakens := weakens if flow.published_id == seen else _weakenings(flow, version):
                details["weakens"] = weakens
            by = requester or actor
            if requester:
                details["requestedBy"] = requester.name
            flow.published_id, flow.updated_at = version.id, now()
            flow.save(update_fields=["published", "updated_at"])
            version.publications.create(
                by=by.name if by else None,
                approved_by=actor.name if actor and requester else None,
                at=flow.updated_at,
            )
            audit_flow(flow, "published", details, actor=actor)
            # An open request lists changes against the old version, and approving it could undo this one.
            withdraw_open_request(flow, f"Version {number} was published directly.", actor)
    return faults


def _weakenings(flow: Flow, version: FlowVersion) -> list[str]:
    if flow.kind != "flow" or flow.published_id is None or flow.published_id == version.id:
        return []
    before, after = stored(flow.published_id).definition, stored(version.id).definition
    return [found.text for found in compare_versions(flow.workspace_id, before, after).weakens]


def published_number(flow: Flow) -> int:
    """0 if none is published."""
    return stored(flow.published_id).version.number if flow.published_id else 0


def withdraw_open_request(flow: Flow, why: str, actor: User | None) -> None:
    for request in flow.publish_requests.filter(status="open"):
        close_request(request, "withdrawn", why, actor)


def close_request(request: PublishRequest, status: str, comment: str, actor: User | None) -> None:
    request.status, request.comment, request.decider, request.decided_at = status, comment, actor, now()
    request.save(update_fields=["status", "comment", "decider", "decided_at"])
    audit_request(request, status, comment, actor)


def audit_request(request: PublishRequest, what: str, comment: str, actor: User | None) -> None:
    details = {"version": request.version.number, "requestedBy": request.requester.name, "comment": comment}
    audit_flow(request.flow, f"publish-{what}", details, actor=actor)


@transaction.atomic
def set_archived(flow: Flow, archived: bool, *, actor: User) -> None:
    """Runs under way carry on, and so do the flows that call it."""
    flow = lock_flow(flow)
    if flow.archived != archived:
        if flow.published_id and not archived:
            refuse_unless_admin(actor, f"bring back a published {flow.kind}")
        flow.archived, flow.updated_at = archived, now()
        flow.save(update_fields=["archived", "updated_at"])
        audit_flow(flow, "archived" if archived else "restored", {}, actor=actor)


def lock_flow(flow: Flow) -> Flow:
    """The flow as it now stands, locked until commit. The lock does not block new runs that refer to it."""
    return Flow.of_any_kind.select_for_update(no_key=True).get(pk=flow.pk)


def audit_flow(flow: Flow, event: str, details: JsonObject, *, actor: User | None) -> None:
    flow_id = flow.key if flow.kind == "flow" else None
    record(flow.workspace_id, f"{flow.kind}.{event}", flow.key, actor=actor, flow_id=flow_id, details=details)


def as_saved(kind: str, definition: JsonObject) -> JsonObject:
    """A flow is strict unless it says otherwise. The key is written out: older versions lack it."""
    return (
        definition | {"strict": True} if kind == "flow" and definition.get("strict") is None else definition
    )


def _append_version(
    flow: Flow, previous: FlowVersion | None, definition: JsonObject, note: str, actor: User | None
) -> FlowVersion:
    number = previous.number + 1 if previous else 1
    text = _text_of_version(flow, definition, number)
    if len(text) > MAX_DEFINITION_LENGTH:
        raise Problem(
            413, f"The {flow.kind} is larger than the limit of {MAX_DEFINITION_LENGTH // 1_000_000} MB."
        )
    name = text_of(definition, "name", MAX_NAME_LENGTH) or flow.key
    description = text_of(definition, "description", _LISTED_DESCRIPTION_LENGTH)
    version = FlowVersion(
        id=flow.newest_id,
        flow=flow,
        number=number,
        format=FLOW_FORMAT,
        author=actor.name if actor else None,
        note=note,
        created_at=flow.updated_at,
        name=name,
        description=description,
        folded_words=searchable(flow.key, name, description),
        salt=chain.new_salt(),
        text=text,
    )
    version.digest = version.payload_digest()
    version.hash = version.hash_after(previous.hash if previous else chain.START)
    version.save(force_insert=True)
    details = {"version": number, "name": name, "note": note, "hash": version.hash}
    audit_flow(flow, "saved" if previous else "created", details, actor=actor)
    return version
