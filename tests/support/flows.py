"""Small flows that several tests start from."""


def flow(id, *steps, **more):
    steps = steps or [{"name": "end", "kind": "done"}]
    return {
        "id": id,
        "name": id.title(),
        "steps": [*steps],
        "start": steps[0]["name"],
        "budget": {"maxSteps": 50},
    } | more


def caller(id, called, **step):
    return flow(id, {"name": "call", "kind": "subflow", "flowId": called, **step})


def expense(threshold=500, id="expense"):
    return flow(
        id,
        {
            "name": "large",
            "kind": "branch",
            "cases": [
                {"path": "$.amount", "operator": "greater-than", "value": threshold, "next": "approval"}
            ],
            "otherwise": "paid",
        },
        {
            "name": "approval",
            "kind": "checkpoint",
            "label": "Manager approval",
            "question": "Pay {{$.amount}}?",
            "options": ["Approve", "Reject"],
            "assignTo": "decision",
            "next": "answer",
        },
        {
            "name": "answer",
            "kind": "branch",
            "cases": [
                {"path": "$.decision", "operator": "equals", "value": "Approve", "next": "paid"},
                {"path": "$.decision", "operator": "equals", "value": "Reject", "next": "refused"},
            ],
        },
        {"name": "paid", "kind": "done", "outcome": "paid"},
        {"name": "refused", "kind": "done", "outcome": "refused"},
        input=[{"name": "amount", "type": "number"}],
    )


def create(client, definition, *, publish=False):
    created = client.post("flows/", {"definition": definition})
    assert created.status_code == 201, created.content
    if publish:
        published = client.post(f"flows/{definition['id']}/publish/", {"version": 1})
        assert published.status_code == 200, published.content
    return created.json()


def save(client, definition, *, publish=False):
    path = f"flows/{definition['id']}/"
    base = client.get(path).json()["newestVersion"]
    saved = client.post(f"{path}versions/", {"definition": definition, "baseVersion": base})
    assert saved.status_code == 201, saved.content
    if publish:
        published = client.post(f"{path}publish/", {"version": base + 1})
        assert published.status_code == 200, published.content
    return saved.json()
