import re
from pathlib import Path
from typing import get_args

import pytest

from flowstudio.engine.simulate import simulate
from flowstudio.language import codec
from flowstudio.language.failures import ErrorKind
from flowstudio.language.faults import ErrorCode, WarningCode
from flowstudio.language.flow_schema import flow_schema
from flowstudio.tools.registry import signatures
from tests.support.definitions import faults

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "language.md").read_text(encoding="utf-8")
EXAMPLES = [codec.read(block) for block in re.findall(r"```json\n(.*?)```", REFERENCE, re.DOTALL)]


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda example: example["name"])
def test_an_example_has_no_fault_and_ends_as_the_page_says(example):
    assert example["expect"]
    assert faults(example["flow"]) == []
    assert simulate(example, signatures()).mismatches == []


def words_in_code(page):
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", page))))


def test_the_reference_names_every_key_and_every_kind_of_error():
    schema = flow_schema()
    keys = {key for model in (schema, *schema["$defs"].values()) for key in model["properties"]}
    assert (keys | set(get_args(ErrorKind))) - words_in_code(REFERENCE) == set()


def test_the_checkers_page_names_every_fault():
    page = (DOCS / "checker.md").read_text(encoding="utf-8")
    assert {*get_args(ErrorCode), *get_args(WarningCode)} - words_in_code(page) == set()
