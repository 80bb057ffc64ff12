import asyncio
import re
import tomllib
from pathlib import Path

import pytest

from flowstudio.connections.kinds import KINDS
from flowstudio.language import codec
from flowstudio.runs.worker.performing import perform
from flowstudio.tools import registry
from tests.support.flows import flow

DOCS = (Path(__file__).parents[2] / "docs/python.md").read_text(encoding="utf-8")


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

    known = set(KINDS)
    yield install
    monkeypatch.undo()
    for name in set(KINDS) - known:
        del KINDS[name]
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


LEDGER = """
from datetime import date
from flowstudio.tools.plugin import *

class Books(Form):
    company: str

class Key(Form):
    api_key: Secret

class Entry(ToolData):
    connection: str = connection_field("acme.ledger", description="The books.")
    net_amount: Exact
    receipt: FileId

class Booked(ToolData):
    net_amount: Exact
    tax_rate: float
    booked_on: date
    echo: str
    copies: list[FileId]

async def try_out(books: OpenConnection):
    raise StepError("step-failed", f"{books.settings.company} refused {books.secrets.api_key}.")

async def book(entry: Entry, call: ToolCall):
    books, receipt = await call.open(entry.connection, "acme.ledger"), await call.read_file(entry.receipt)
    files = [FileContent(name, "text/plain", receipt.data * n) for n, name in ((1, "a/\\0b"), (2, "x" * 300))]
    return Booked(
        net_amount=entry.net_amount,
        tax_rate=0.19,
        booked_on=date(2026, 4, 3),
        echo=books.secrets.api_key,
        copies=[await call.keep_file(file) for file in files],
    )

connection_kind(name="acme.ledger", title="Ledger", description="", settings=Books, secrets=Key, test=try_out)
TOOLS = [outside_tool(name="acme.book", title="Book", description="", takes=Entry, gives=Booked, work=book)]
"""


@pytest.mark.django_db(transaction=True)
def test_a_plugin_has_connections_files_and_exact_numbers_from_one_module(install, runs, api, cast):
    install("ledger_tools", LEDGER, {"flowstudio.tools": {"ledger": "ledger_tools:TOOLS"}})
    assert "acme.book" in [tool["name"] for tool in runs.author.get("tools/").json()["results"]]
    books = {"settings": {"company": "Acme"}, "secrets": {"apiKey": "sesame-123"}}
    api(cast.admin).post("connections/", {"name": "books", "kind": "acme.ledger", **books})
    assert api(cast.admin).post("connections/books/test/").json()["message"] == "Acme refused [secret]."

    given = {"connection": "books", "netAmount": "{{$.amount}}", "receipt": "{{$.file}}"}
    book = {"name": "book", "kind": "tool", "tool": "acme.book", "input": given, "assignTo": "x"}
    fields = [{"name": "amount", "type": "number"}, {"name": "file", "type": "file"}]
    file = runs.author.upload("r.txt", b"r").json()["id"]
    run = runs.start(flow("f", book, input=fields), {"amount": "250.10", "file": file})
    [claim] = runs.work()
    reply = asyncio.run(perform(claim))
    runs.send(claim, reply)

    copies = runs.get(run)["state"]["x"]["copies"]
    booked = '{"netAmount":250.10,"taxRate":0.19,"bookedOn":"2026-04-03","echo":"[secret]"}'
    assert reply.value == codec.loads(booked) | {"copies": copies}
    kept = [runs.author.get(f"files/{one}/").json() for one in copies]
    assert [(one["name"], one["size"]) for one in kept] == [("a  b", 1), ("x" * 255, 2)]


def test_a_plugin_cannot_replace_a_kind_of_connection(install, caplog):
    install("thief", LEDGER.replace("acme.ledger", "http"), {"flowstudio.tools": {"thief": "thief:TOOLS"}})
    assert "acme.book" not in registry.signatures()
    assert KINDS["http"].title == "Web service"
    assert "needs a free name with a dot" in caplog.text
