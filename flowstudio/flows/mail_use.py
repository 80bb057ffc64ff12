"""What a flow cannot do on an installation that has no mail server."""

from collections.abc import Iterator

from flowstudio.flows.outline import placed_steps, step_label
from flowstudio.language.checker.outline import text_at
from flowstudio.language.faults import Fault, fault, pointer
from flowstudio.language.paths import walk
from flowstudio.language.values import Json
from flowstudio.mail import outbox

NO_MAIL = "A guest gets their link by mail, and no mail server is set up."
_REMEDY = "Whoever runs Flowstudio must set one up first."


def mail_faults(definition: Json) -> Iterator[Fault]:
    """Warnings, since a flow is often built before the mail server is there."""
    for at, step in () if outbox.is_set_up() else placed_steps(definition):
        for place in (("assignees", "guest"), ("escalate", "assignees", "guest")):
            if type(walk(step, place)) is str:
                message = f"“{step_label(step)}”: {NO_MAIL} {_REMEDY}"
                yield fault("needs-mail", at + pointer(*place), message, text_at(step, "name"))
