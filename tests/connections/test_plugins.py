import asyncio
import re
import tomllib
from pathlib import Path

import pytest

from flowstudio.tools import registry

DOCS = (Path(__file__).parents[2] / "docs/development.md").read_text(encoding="utf-8")


def block(language):
    return re.search(rf"```{language}\n(.*?)```", DOCS, re.DOTALL)[1]


@pytest.fixture
def install(tmp_path, monkeypatch):
    def forget():
        registry._tools.cache_clear()
        registry.signatures_of.cache_clear()

    def install(module, code, entry_points):
        (tmp_path / f"{module}.py").write_text(code)
        (details := tmp_path / f"{module}-1.0.dist-info").mkdir()
        (details / "METADATA").write_text(f"Name: {module}\nVersion: 1.0\n")
        [(group, entries)] = entry_points.items()
        lines = [f"[{group}]", *(f"{name} = {target}" for name, target in entries.items())]
        (details / "entry_points.txt").write_text("\n".join(lines))
        monkeypatch.syspath_prepend(tmp_path)
        forget()

    yield install
    monkeypatch.undo()
    forget()


def test_the_example_in_the_docs_adds_a_tool(install):
    install("acme_tools", block("python"), tomllib.loads(block("toml"))["project"]["entry-points"])
    assert not registry.signatures()["acme.shout"].repeatable({})
    call = registry.ToolCall(1, "run", "key", 1000)
    assert asyncio.run(registry.perform("acme.shout", {"text": "hi"}, call)) == {"text": "HI"}


def test_a_plugin_can_neither_break_the_others_nor_replace_a_tool(install, caplog):
    entries = {"broken": "absent_module:TOOLS", "rival": "rival_tools:TOOLS"}
    install(
        "rival_tools", block("python").replace("acme.shout", "http.request"), {"flowstudio.tools": entries}
    )
    assert registry.signatures()["http.request"].title == "Call a web service"
    assert "'broken' could not be loaded" in caplog.text
    assert "may not name a tool 'http.request'" in caplog.text
