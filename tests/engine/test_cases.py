from pathlib import Path

import pytest

from flowstudio.engine import simulate
from flowstudio.language import codec
from flowstudio.tools.registry import signatures
from tests.support.events import assert_typed

CASES = Path(__file__).parents[1] / "cases"
SCENARIOS = [
    codec.read(line)
    for name in ("conformance.jsonl", "language.jsonl")
    for line in (CASES / name).read_bytes().splitlines()
]


@pytest.mark.parametrize("scenario", SCENARIOS, ids=lambda scenario: scenario["name"])
def test_a_scenario_ends_as_it_expects(scenario):
    assert scenario["expect"]
    simulation = simulate(scenario, signatures())
    assert simulation.mismatches == []
    assert_typed(simulation.events)
