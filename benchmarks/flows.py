"""The flows that the benchmarks run. Each takes the input `{"n": 1}`, or `{"items": [...]}`."""

from flowstudio.language.values import JsonObject


def _flow(name: str, steps: list[JsonObject], max_steps: int) -> JsonObject:
    return {
        "id": name,
        "name": name,
        "steps": steps,
        "start": steps[0]["name"],
        "budget": {"maxSteps": max_steps},
    }


def _links(size: int, last: str) -> list[JsonObject]:
    """`data.set` steps, with every fifth a branch."""
    steps: list[JsonObject] = []
    for n in range(1, size + 1):
        following, source = f"s{n + 1}" if n < size else last, "$.n" if n == 1 else "$.v.n"
        if n % 5:
            keys = {"kind": "tool", "tool": "data.set", "input": {"n": f"{{{{{source}}}}}"}, "assignTo": "v"}
            steps.append({"name": f"s{n}", "next": following, **keys})
        else:
            case = {"path": source, "operator": "greater-than", "value": 0, "next": following}
            steps.append({"name": f"s{n}", "kind": "branch", "cases": [case], "otherwise": following})
    return steps


def chain(size: int) -> JsonObject:
    end = {"name": "end", "kind": "done", "output": "{{$.v}}"}
    return _flow(f"chain-{size}", [*_links(size, "end"), end], size)


def cycle(max_steps: int) -> JsonObject:
    """Goes round until its budget is used up."""
    return _flow("cycle", _links(100, "s1"), max_steps)


def timers(size: int) -> JsonObject:
    """Every step is a commit of its own."""
    waits = [{"name": f"w{n}", "kind": "wait", "forMs": 1, "next": f"w{n + 1}"} for n in range(size)]
    return _flow(f"timers-{size}", [*waits, {"name": f"w{size}", "kind": "done"}], size)


def each(name: str, step: JsonObject, concurrency: int) -> JsonObject:
    body = {"steps": [{"name": "work", "assignTo": "got", **step}], "start": "work"}
    keys = {"over": "$.items", "concurrency": concurrency, "assignTo": "results"}
    return _flow(name, [{"name": "each", "kind": "map", **keys, **body}], 10_000)


def claim(bank_url: str, connection: str | None = None) -> JsonObject:
    """The main job: look a supplier up, ask a person, and pay, through the connection if one is given."""

    def call(name: str, method: str, following: str) -> JsonObject:
        request = {"method": method, "url": f"{bank_url}/{name}", "query": {"n": "{{$.n}}"}}
        if connection and method == "POST":
            request["connection"] = connection
        keys = {"kind": "tool", "tool": "http.request", "input": request, "assignTo": name}
        return {"name": name, "next": following, **keys}

    ask = {"kind": "checkpoint", "question": "Pay {{$.n}}?", "form": "yes-no", "assignTo": "yes"}
    ask |= {"assignees": {"groups": ["Finance"]}, "excludeStarter": True} if connection else {}
    approved = {"path": "$.yes", "operator": "equals", "value": True, "next": "pay"}
    steps = [
        call("lookup", "GET", "ask"),
        {"name": "ask", "next": "answer", **ask},
        {"name": "answer", "kind": "branch", "cases": [approved], "otherwise": "end"},
        call("pay", "POST", "end"),
        {"name": "end", "kind": "done"},
    ]
    return _flow("claim", steps, 10)
