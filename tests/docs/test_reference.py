import re
from pathlib import Path
from typing import get_args

from flowstudio.language.failures import ErrorKind
from flowstudio.language.faults import ErrorCode, WarningCode
from flowstudio.language.flow_schema import flow_schema

DOCS = Path(__file__).parents[2] / "docs"
REFERENCE = (DOCS / "language.md").read_text(encoding="utf-8")


def words_in_code(page):
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`([^`\n]+)`", page))))


def test_the_reference_names_every_key_and_every_kind_of_error():
    schema = flow_schema()
    keys = {key for model in (schema, *schema["$defs"].values()) for key in model["properties"]}
    assert (keys | set(get_args(ErrorKind))) - words_in_code(REFERENCE) == set()


def test_the_checkers_page_names_every_fault():
    page = (DOCS / "checker.md").read_text(encoding="utf-8")
    assert {*get_args(ErrorCode), *get_args(WarningCode)} - words_in_code(page) == set()
