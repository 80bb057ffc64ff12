"""What the interpreter adds to the input of a tool whose work people read."""

from flowstudio.engine.core import state
from flowstudio.engine.core.context import ExecutionContext
from flowstudio.engine.core.execution import Frame
from flowstudio.engine.core.facts import only_ai_writes
from flowstudio.engine.rules import ledger
from flowstudio.language.catalog import SEND_EMAIL, ToolSignature
from flowstudio.language.readable import Presenter, paths_in
from flowstudio.language.steps import ToolStep
from flowstudio.language.values import Json, JsonObject


def present(
    context: ExecutionContext, frame: Frame, step: ToolStep, tool: ToolSignature, given: Json
) -> Json:
    flow, read = context.flow_of(frame), state.reader(context, frame)
    presenter = Presenter(
        tool.input_schema, read, lambda path: flow.labels.value(path, step.name).type, context.zone
    )
    shown = presenter.present(step.input, given)
    if tool.name == SEND_EMAIL:
        written = (read(path) for path in paths_in(step.input, "text") if only_ai_writes(flow, path))
        if passages := [text for text in written if type(text) is str]:
            shown["markdown"] = passages
    return shown


def approvals(context: ExecutionContext, frame: Frame) -> list[JsonObject]:
    """Oldest first. Inside a for-each, those of the other items are left out."""
    found = (
        ledger.find(context, card) for card in ledger.cards_in_reach(context, ledger.place_of(context, frame))
    )
    entries = [
        {"label": approval.label, "by": person.by, "onBehalfOf": person.on_behalf_of, "at": person.at}
        for approval in reversed(list(filter(None, found)))
        for person in approval.approvers
    ]
    return sorted(entries, key=lambda entry: str(entry["at"]))
