"""The flows that a new workspace opens on. Those with agents need an AI provider; the rest, only people."""

from importlib.resources import files

from flowstudio.flows.actions import create_flow, publish
from flowstudio.flows.bundles import BundledFlow
from flowstudio.flows.saved_tests import keep_tests
from flowstudio.language import codec
from flowstudio.language.values import Json
from flowstudio.workspaces.models import User

# The list of flows shows the newest first, so the simplest comes last.
_NAMES_WITH_AGENTS = ("read-an-invoice", "write-and-review", "support-mail")
_NAMES_WITHOUT_AGENTS = ("revise-until-accepted", "invoice-batch", "onboarding", "expense-approval")
_NOTE = "An example that comes with Flowstudio"


def _read(name: str) -> Json:
    return codec.loads((files(__name__) / f"{name}.json").read_bytes())


def add_examples(founder: User) -> None:
    for definition in _read("agents"):
        publish(create_flow(founder, definition, _NOTE, actor=None, kind="agent"), 1, actor=None)
    for name in (*_NAMES_WITH_AGENTS, *_NAMES_WITHOUT_AGENTS):
        example = BundledFlow.model_validate(_read(name))
        flow = create_flow(founder, example.definition, _NOTE, actor=None)
        keep_tests(flow, example.tests)
        publish(flow, 1, actor=None)
