"""Short ways to write flows for the checker."""

from pathlib import Path

from flowstudio.language import codec
from flowstudio.language.agents import Agent
from flowstudio.language.catalog import Catalog
from flowstudio.language.checker import check
from flowstudio.tools.registry import signatures

FORM = [
    {"name": "amount", "type": "number", "label": "Amount", "currency": "EUR"},
    {"name": "who", "type": "text"},
    {"name": "due", "type": "date"},
    {"name": "rush", "type": "boolean"},
    {"name": "kind", "type": "choice", "options": ["travel", "meals"]},
    {"name": "tip", "type": "number", "required": False},
    {
        "name": "lines",
        "type": "list",
        "items": {
            "type": "object",
            "fields": [
                {"name": "price", "type": "number", "currency": "USD"},
                {"name": "note", "type": "text", "required": False},
            ],
        },
    },
]


def body(*steps):
    """Each step leads to the one after it, unless it says otherwise."""
    linked = []
    for step, after in zip(steps, [*steps[1:], None], strict=True):
        link = {"branch": "otherwise", "done": None}.get(step["kind"], "next")
        linked.append({link: after["name"]} | step if link and after else step)
    return {"start": steps[0]["name"], "steps": linked}


def flow(*steps, **keys):
    return {"id": "f", "name": "F", "input": FORM, "budget": {"maxSteps": 50}, **body(*steps), **keys}


def ask(name, question="Go on?", **keys):
    return {"name": name, "kind": "checkpoint", "question": question, **keys}


def tool(name, given, tool="data.set", **keys):
    return {"name": name, "kind": "tool", "tool": tool, "input": given, **keys}


def agent(name, **keys):
    return {"name": name, "kind": "agent", "agentId": "writer", "prompt": "Write.", **keys}


def call(name, flow_id, given=None, **keys):
    return {"name": name, "kind": "subflow", "flowId": flow_id, "input": given, **keys}


def done(name="end", **keys):
    return {"name": name, "kind": "done", **keys}


def says(text):
    return done(message=text)


def where(path, operator, value=None, **keys):
    return {"path": path, "operator": operator, "value": value, **keys}


def branch(name, *cases, **keys):
    return {"name": name, "kind": "branch", "cases": [{"next": "end"} | case for case in cases], **keys}


def loop(name, *steps, **keys):
    return (
        {"name": name, "kind": "loop", "until": where("rush", "equals", True), "max": 3} | body(*steps) | keys
    )


def each(name, *steps, **keys):
    return {"name": name, "kind": "map", "over": "$.lines"} | body(*steps) | keys


def together(name, *steps, **keys):
    branches = [{"name": f"with {step['name']}", **body(step)} for step in steps]
    return {"name": name, "kind": "parallel", "branches": branches, **keys}


def an_agent(id, **keys):
    return {"id": id, "name": id.title(), "instructions": "Help.", "connection": "ai", "model": "m", **keys}


AGENTS = {id: Agent.model_validate(an_agent(id, maxTurns=1)) for id in ("writer", "editor")}


def catalog(*flows, tools=()):
    known = {**signatures(), **{one.name: one for one in tools}}
    return Catalog(tools=known, flows={one["id"]: one for one in flows}, agents=AGENTS)


def report(definition, *flows, tools=()):
    return check(definition, catalog(*flows, tools=tools))


def faults(definition, *flows, tools=()):
    return [(fault.code, fault.at) for fault in report(definition, *flows, tools=tools).faults]


def codes(definition, *flows, tools=()):
    return sorted({code for code, _ in faults(definition, *flows, tools=tools)})


def messages(definition, *flows):
    return [fault.message for fault in report(definition, *flows).faults]


LABELLED = codec.read((Path(__file__).parents[1] / "language" / "labels.json").read_bytes())


def claims(*replacements):
    """Asks about each line, and totals the approved ones. Each pair replaces a piece of the flow's JSON."""
    text = codec.dumps(LABELLED["flow"])
    for old, new in replacements:
        assert old in text, old
        text = text.replace(old, new)
    return codec.read(text)
