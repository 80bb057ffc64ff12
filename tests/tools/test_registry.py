import subprocess
import sys
from decimal import Decimal

import jsonschema
import pytest

from flowstudio.tools.registry import signatures


def test_data_set_returns_its_input():
    assert signatures()["data.set"].pure({"total": Decimal("250.10")}) == {"total": Decimal("250.10")}


@pytest.mark.parametrize("tool", signatures().values(), ids=lambda tool: tool.name)
def test_every_tool_can_be_drawn_as_a_form(tool):
    for schema in filter(None, (tool.input_schema, tool.output_schema)):
        jsonschema.Draft202012Validator.check_schema(schema)
        assert all(field["title"] and field["description"] for field in schema.get("properties", {}).values())


def test_only_reading_requests_are_repeatable():
    repeatable = signatures()["http.request"].repeatable
    assert all(map(repeatable, [{}, {"method": None}, {"method": "GET"}, {"method": "head"}]))
    assert not any(map(repeatable, [{"method": "POST"}, {"method": "PUT"}, {"method": ["GET"]}, "text"]))


def test_listing_the_tools_loads_neither_django_nor_httpx():
    code = "import sys, flowstudio.tools.registry as r; r.signatures(); "
    code += "print({'django', 'httpx'} & {*sys.modules})"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
