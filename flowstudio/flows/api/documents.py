"""The editor's preview of a document, with made-up values of the right kinds."""

from base64 import b64encode
from zoneinfo import ZoneInfo

from django.utils.timezone import now

from flowstudio.files.isolation import run_isolated_sync
from flowstudio.files.printing.typesetting import make_pictures
from flowstudio.flows.catalog import called_by_draft
from flowstudio.language.catalog import MAKE_DOCUMENT, Catalog
from flowstudio.language.checker.call_graph import Labels
from flowstudio.language.checker.outline import Outline, as_object
from flowstudio.language.checker.value_types import ValueType
from flowstudio.language.failures import StepError
from flowstudio.language.paths import Path
from flowstudio.language.readable import Presenter
from flowstudio.language.templates import fill
from flowstudio.language.values import Json
from flowstudio.tools.declaration import read_input
from flowstudio.tools.families.documents import Layout, lay_out
from flowstudio.tools.registry import signatures
from flowstudio.web.bodies import Body, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission, require
from flowstudio.workspaces.models import User

MAX_PREVIEW_PAGES = 5
_SECONDS = 30


class DocumentToPreview(Body):
    definition: Json
    step: str


class DocumentPreview(Reply):
    pages: list[str]  # pictures, as data URLs


def _example(kind: ValueType, label: str) -> Json:
    if kind.items:
        return [_example(kind.items, label)] * (2 if kind.levels <= 3 else 1)
    if kind.members:
        return {member.name: _example(member.type, member.title) for member in kind.members}
    if kind.kind == "number":
        return 1234 if kind.currency else 12
    return {"boolean": True, "date": now().date().isoformat(), "list": []}.get(kind.kind, f"[{label}]")


@endpoint("POST", "documents/preview/")
def preview_document(actor: User, body: DocumentToPreview) -> DocumentPreview:
    """The first pages that a `document.make` step of a draft would give. Nothing is stored."""
    require(actor, Permission.EDIT_FLOWS)
    node = next((node for node in Outline(body.definition).nodes if node.name == body.step), None)
    if node is None or node.raw.get("tool") != MAKE_DOCUMENT:
        raise Problem(422, "The flow has no step of that name that makes a document.")
    tools, zone = signatures(actor.workspace_id), ZoneInfo(actor.workspace.timezone)
    flows = called_by_draft(actor.workspace_id, body.definition)
    labels = Labels(body.definition, Catalog(tools=tools, flows=flows))

    def read(path: Path) -> Json:
        value = labels.value(path, body.step)
        return _example(value.type, value.label)

    schema, template = tools[MAKE_DOCUMENT].input_schema, as_object(node.raw.get("input"))
    presenter = Presenter(schema, read, lambda path: labels.value(path, body.step).type, zone)
    approved = [{"label": "[Step]", "by": "[Name]", "at": now().isoformat(timespec="seconds")}]
    try:
        given = presenter.present(template, fill(template, read)) | {"approved": approved}
        sheet = lay_out(read_input(Layout, given), {}, zone)
        pages = run_isolated_sync(make_pictures, sheet, MAX_PREVIEW_PAGES, seconds=_SECONDS)
    except StepError as error:
        raise Problem(422, error.message) from None
    except ValueError as error:
        raise Problem(422, str(error)) from None
    return DocumentPreview(pages=[f"data:image/png;base64,{b64encode(page).decode()}" for page in pages])
