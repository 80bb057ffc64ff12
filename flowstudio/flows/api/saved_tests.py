from uuid import UUID

from flowstudio.flows import saved_tests
from flowstudio.flows.catalog import stored
from flowstudio.flows.lookup import find_flow
from flowstudio.flows.saved_tests import KeptTest, TestChange, TestVerdict
from flowstudio.language.checker.outline import Outline
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.bodies import Body, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.models import User


class FlowTest(Reply):
    id: UUID
    name: str
    input: JsonObject
    outcomes: JsonObject
    expect: JsonObject


class DraftToTest(Body):
    definition: Json = None  # left out: the newest version


class TestReport(Reply):
    results: list[TestVerdict]
    unvisited: list[str]


@endpoint("GET", "flows/<str:id>/tests/")
def list_tests(actor: User, id: str) -> Page[FlowTest]:
    """All of them, on one page."""
    tests = saved_tests.visible_tests(find_flow(actor, id, Permission.READ_FLOWS), actor)
    return Page(results=[FlowTest.of(test) for test in tests], next=None)


@endpoint("POST", "flows/<str:id>/tests/", 201)
def add_test(actor: User, id: str, body: KeptTest) -> FlowTest:
    return FlowTest.of(saved_tests.add_test(find_flow(actor, id, Permission.EDIT_FLOWS), body, actor=actor))


@endpoint("PATCH", "flows/<str:id>/tests/<uuid:test>/")
def update_test(actor: User, id: str, test: UUID, body: TestChange) -> FlowTest:
    """Each part that is given is replaced whole."""
    flow = find_flow(actor, id, Permission.EDIT_FLOWS)
    return FlowTest.of(saved_tests.update_test(flow, test, body, actor=actor))


@endpoint("DELETE", "flows/<str:id>/tests/<uuid:test>/", 204)
def remove_test(actor: User, id: str, test: UUID) -> None:
    saved_tests.remove_test(find_flow(actor, id, Permission.EDIT_FLOWS), test, actor=actor)


@endpoint("POST", "flows/<str:id>/tests/run/")
def run_tests(actor: User, id: str, body: DraftToTest) -> TestReport:
    flow = find_flow(actor, id, Permission.READ_FLOWS)
    newest = stored(flow.newest_id).definition
    definition = newest if body.definition is None else body.definition
    results = saved_tests.run_tests(flow, definition, newest, actor)
    names = dict.fromkeys(node.name for node in Outline(definition).nodes if node.name)
    visited = {step for result in results for step in result.visited}
    return TestReport(results=results, unvisited=[name for name in names if name not in visited])
