from collections import Counter
from copy import deepcopy
from unittest.mock import patch

from hypothesis import given, note
from hypothesis import strategies as st

from flowstudio.engine.core import state
from flowstudio.language import codec
from flowstudio.language.checker import admit, check
from flowstudio.language.diff import compare
from flowstudio.language.faults import FaultsError
from flowstudio.language.paths import format_path, parse_path
from flowstudio.language.values import MISSING
from tests.properties.driver import Driver
from tests.properties.generator import Generator, catalog_of, dice, examples, sizes


def places(value):
    """Every (holder, key) in the JSON."""
    for key in range(len(value)) if type(value) is list else value if type(value) is dict else ():
        yield value, key
        yield from places(value[key])


def mend(definition, catalog):
    """Takes out what the checker objects to and nothing else, so every read that is left has its approval."""
    for _ in range(8):
        report = check(definition, catalog)
        if not report.faults:
            return report.flow
        for fault in report.faults:
            if fault.code in ("endless", "over-budget", "unknown-flow", "unreachable"):
                return None
            *way, last = [int(key) if key.isdecimal() else key for key in fault.at.split("/")[1:]]
            holder = definition
            for key in way:
                holder = holder[key]
            if last in ("path", "value", "valuePath"):
                holder.update(path="$.amount", operator="greater-than", value=1, valuePath=None)
            elif fault.code == "conflict":
                holder[last] = None
            else:
                holder[last] = "amount" if way[-1:] == ["requires"] else [1, 2] if last == "over" else "1"
    return None


def test_a_typed_flow_with_no_fault_or_warning_never_reads_a_missing_value():
    seen = Counter()
    reader = state.reader

    def watched(draft, frame):
        def read(path):
            value = reader(draft, frame)(path)
            if path is not parse_path(".".join(path.keys)):
                assert value is not MISSING, f"{frame.step} read {format_path(path)}"
                seen["reads of results"] += path.keys[0] not in ("tag", "amount", "items")
            return value

        return read

    @examples(100)
    @given(dice, sizes)
    def run_clean_flows(random, size):
        definition, flows = Generator(random, size, tight=False).family()
        catalog = catalog_of(flows)
        for one in (definition, *flows.values()):
            # What a hand-off inside a body gives has no known type.
            for holder, key in list(places(one)):
                if key == "steps" and holder is not one and holder[key][-1]["kind"] == "subflow":
                    holder[key][-1]["next"] = name = holder[key][-1]["name"] + " end"
                    holder[key].append({"name": name, "kind": "done"})
        flow = all(mend(called, catalog) for called in flows.values()) and mend(definition, catalog)
        note(codec.dumps({"flow": definition, "flows": flows}))
        seen["flows"] += 1
        if flow:
            seen["clean flows"] += 1
            for _ in range(8):
                Driver(flow, random).play()

    with patch.object(state, "reader", watched):
        run_clean_flows()
    assert seen["clean flows"] > 0.6 * seen["flows"]
    assert seen["reads of results"] > 10 * seen["flows"]


WORDS = ["steps", "start", "name", "kind", "next", "input", "type", "cases", "path", "all", "branches", "id"]
WORDS += [
    "loop",
    "map",
    "parallel",
    "branch",
    "done",
    "list",
    "s0",
    "s1",
    "top",
    "{{",
    "{{$}}",
    "$.",
    "\x00",
    "",
]
words = st.sampled_from(WORDS) | st.text(max_size=5)
any_json = st.recursive(
    st.none() | st.booleans() | st.integers() | st.decimals(allow_nan=False, allow_infinity=False) | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(words, inner, max_size=5),
    max_leaves=12,
)


def assert_it_copes(definition, catalog):
    report = check(definition, catalog)
    assert (report.flow is None) == any(fault.severity == "error" for fault in report.faults)
    assert all(fault.message and fault.at[:1] in ("", "/") for fault in report.faults)
    assert report.reach.model_dump_json()
    try:
        admit(definition, catalog)
    except FaultsError:
        assert report.flow is None


@examples(150)
@given(any_json)
def test_no_json_makes_the_checker_raise(definition):
    assert_it_copes(definition, catalog_of({}))
    assert_it_copes({"id": "f", "start": "s0", "steps": [definition]}, catalog_of({}))


@examples(100)
@given(dice, sizes, st.lists(any_json, min_size=1, max_size=3))
def test_no_damage_to_a_flow_makes_the_checker_or_a_comparison_raise(random, size, junk):
    sound, flows = Generator(random, size).family()
    definition = deepcopy(sound)
    for _ in range(5):
        found = list(places(random.choice([definition] * 4 + [flows["child"]])))
        (holder, key), (other, other_key) = random.choice(found), random.choice(found)
        action = random.randrange(4)
        if action == 0:
            del holder[key]
        elif action == 1 and type(holder) is dict and type(other) is dict:
            holder[other_key] = deepcopy(other[other_key])
        else:
            holder[key] = deepcopy(random.choice([*junk, other[other_key]]))
        note(codec.dumps({"flow": definition, "flows": flows}))
        assert_it_copes(definition, catalog_of(flows))
        assert compare(sound, definition).removed == compare(definition, sound).added
    assert compare(definition, definition).sentences == []
