"""The flows that a new workspace opens on. Each needs nothing but people."""

from importlib.resources import files

from flowstudio.flows.actions import create_flow, publish
from flowstudio.flows.bundles import BundledFlow
from flowstudio.flows.saved_tests import keep_tests
from flowstudio.language import codec
from flowstudio.workspaces.models import User

# The list of flows shows the newest first, so the simplest comes last.
_NAMES = ("revise-until-accepted", "invoice-batch", "onboarding", "expense-approval")


def add_examples(founder: User) -> None:
    for name in _NAMES:
        example = BundledFlow.model_validate(codec.loads((files(__name__) / f"{name}.json").read_bytes()))
        flow = create_flow(founder, example.definition, "An example that comes with Flowstudio", actor=None)
        keep_tests(flow, example.tests)
        publish(flow, 1, actor=None)
