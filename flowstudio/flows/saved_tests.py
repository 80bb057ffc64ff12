"""A flow's saved tests: keeping them, and running them on any draft."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated
from uuid import UUID

from django.db import transaction
from django.db.models import Count, Exists, Max, OuterRef, QuerySet
from pydantic import Field

from flowstudio.engine import TooLongError
from flowstudio.engine.simulation.scenario import Scenario
from flowstudio.flows.access import is_bound, is_open_run, may_on
from flowstudio.flows.actions import audit_flow, lock_flow
from flowstudio.flows.catalog import called_by_draft, published_catalog
from flowstudio.flows.dry_runs import DryRuns
from flowstudio.flows.limits import MAX_TEST_LENGTH, MAX_TESTS_PER_FLOW
from flowstudio.flows.mismatches import Names, explain
from flowstudio.flows.models import Flow, FlowVersion, SavedTest
from flowstudio.flows.renamed_tests import TestParts, follow_expectation, follow_script
from flowstudio.language import codec
from flowstudio.language.renames import Renames
from flowstudio.language.values import Json, JsonObject
from flowstudio.web.bodies import Body, Name, Reply, parse
from flowstudio.web.problems import Problem
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.models import User


class NewTest(Body):
    name: Name
    input: JsonObject = Field(default_factory=dict)
    outcomes: JsonObject = Field(default_factory=dict)
    expect: JsonObject = Field(default_factory=dict)


class KeptTest(NewTest):
    kept_from: Annotated[UUID, Field(strict=False)] | None = None


class TestChange(Body):
    name: Name | None = None
    input: JsonObject | None = None
    outcomes: JsonObject | None = None
    expect: JsonObject | None = None


class TestVerdict(Reply):
    id: UUID
    name: str
    passed: bool
    mismatches: list[str]
    visited: list[str]
    renamed: TestParts | None  # the test as it was run, where it had to follow a rename


@transaction.atomic
def add_test(flow: Flow, new: NewTest, *, actor: User) -> SavedTest:
    [test] = keep_tests(lock_flow(flow), [new])
    audit_flow(flow, "test-added", _on_record(test), actor=actor)
    return test


@transaction.atomic
def update_test(flow: Flow, test_id: UUID, change: TestChange, *, actor: User) -> SavedTest:
    """It keeps its place in the list, and is still erased with the run that it was kept from."""
    test = _find(lock_flow(flow), test_id, actor)
    for key, value in change:
        if value is not None:
            setattr(test, key, value)
    _check(test)
    test.save()
    audit_flow(flow, "test-updated", _on_record(test), actor=actor)
    return test


@transaction.atomic
def remove_test(flow: Flow, test_id: UUID, *, actor: User) -> None:
    test = _find(lock_flow(flow), test_id, actor)
    test.delete()
    audit_flow(flow, "test-removed", _on_record(test), actor=actor)


def visible_tests(flow: Flow, person: User) -> QuerySet[SavedTest]:
    """A test may hold a run's data, even one that does not say so, and a copy of it may be in any flow."""
    if not is_bound(person, Permission.READ_RUNS):
        return flow.tests.all()
    if not may_on(person, flow, Permission.READ_RUNS):
        return flow.tests.none()
    runs = flow.runs.model.objects.filter(id=OuterRef("kept_from"))
    return flow.tests.exclude(Exists(runs.exclude(is_open_run(person.id))))


def _find(flow: Flow, test_id: UUID, person: User) -> SavedTest:
    if test := visible_tests(flow, person).filter(id=test_id).first():
        return test
    raise Problem(404, "This flow has no such test. Someone may have removed it.")


def _check(test: NewTest | SavedTest) -> None:
    parse(Scenario, {"flow": {}, "outcomes": test.outcomes, "expect": test.expect})
    if len(codec.dumps({key: getattr(test, key) for key in NewTest.model_fields})) > MAX_TEST_LENGTH:
        raise Problem(413, f"The test is larger than the limit of {MAX_TEST_LENGTH // 1_000_000} MB.")


def tests_kept_from(workspace_id: int, run_ids: Sequence[UUID]) -> QuerySet[SavedTest]:
    return SavedTest.objects.filter(kept_from__in=run_ids, flow__workspace_id=workspace_id)


def _on_record(test: SavedTest) -> JsonObject:
    """A kept test is often named after its run, and no erasure would find the name in the log."""
    return {"keptFrom": str(test.kept_from)} if test.kept_from else {"name": test.name}


def keep_tests(flow: Flow, tests: Sequence[NewTest]) -> list[SavedTest]:
    """The caller holds the flow, or has just made it."""
    kept = flow.tests.aggregate(count=Count("id"), last=Max("position", default=0))
    if kept["count"] + len(tests) > MAX_TESTS_PER_FLOW:
        raise Problem(422, f"A flow keeps at most {MAX_TESTS_PER_FLOW} tests. Remove one first.")
    for test in tests:
        _check(test)
    return SavedTest.objects.bulk_create(
        SavedTest(flow=flow, position=position, **dict(test))
        for position, test in enumerate(tests, kept["last"] + 1)
    )


def tests_of(flow: Flow, person: User) -> list[KeptTest]:
    rows = visible_tests(flow, person).values(*KeptTest.model_fields)
    return [KeptTest.model_validate(row, by_name=True) for row in rows]


def run_tests(flow: Flow, definition: Json, written_for: Json, person: User) -> list[TestVerdict]:
    """The stored tests use the names of the definition that they are `written_for`."""
    tests = list(visible_tests(flow, person))
    if not tests:
        return []
    dry_runs = DryRuns(person, definition)
    called = called_by_draft(flow.workspace_id, definition).values()
    names = Names(definition, published_catalog(flow.workspace_id), *called, written_for)
    renames = Renames(written_for, definition)
    return [_run(test, dry_runs, names, renames) for test in tests]


def _run(test: SavedTest, dry_runs: DryRuns, names: Names, renames: Renames) -> TestVerdict:
    parts = follow_script(test, renames)
    try:
        simulation = dry_runs.run(parts.input, parts.outcomes, parts.expect)
    except TooLongError as error:
        mismatches, visited = [str(error)], []
    else:
        if renames:
            parts = follow_expectation(parts, simulation, renames)
        mismatches, visited = explain(parts.expect, simulation, names), _visited(simulation.events)
    return TestVerdict(
        id=test.id,
        name=test.name,
        passed=not mismatches,
        mismatches=mismatches,
        visited=visited,
        renamed=None if parts.is_that_of(test) else parts,
    )


def run_after_save(version: FlowVersion, *, actor: User) -> list[TestVerdict]:
    """Runs the tests on a new version, and keeps them under its names."""
    flow = version.flow
    previous = flow.versions.filter(number=version.number - 1).first()
    verdicts = run_tests(flow, version.definition, (previous or version).definition, actor)
    for verdict in verdicts:
        if verdict.renamed:
            # A test that was removed meanwhile, or has grown past the limit, does not undo the save.
            with suppress(Problem):
                update_test(flow, verdict.id, TestChange(**dict(verdict.renamed)), actor=actor)
    return verdicts


def _visited(events: list[JsonObject]) -> list[str]:
    """The flow's own steps. A called flow's steps may have the same names."""
    called: set[int] = set()
    steps: dict[str, None] = {}
    for event in events:
        if event["type"] == "frame-started" and (event["kind"] == "subflow" or event["parent"] in called):
            called.add(event["frame"])
        elif event["type"].startswith("step-") and event["frame"] not in called:
            steps[event["step"]] = None
    return list(steps)
