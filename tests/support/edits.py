"""Edits to flows. Each gives keys by step name, and a name that the flow lacks is a new step."""


def edits_of_card(asked):
    """The slips and the harmless edits that any approval can suffer."""
    wider = asked["assignees"] | {"groups": [*asked["assignees"].get("groups", []), "Sales"]}
    slips = {
        "anyone may answer": {"assignees": None},
        "Sales is asked too": {"assignees": wider},
        "it escalates to Sales": {"escalate": {"afterMs": 1000, "assignees": {"groups": ["Sales"]}}},
        "silence approves": {"timeoutMs": 9000, "default": "Approve"},
        "it shows less": {"reads": asked["reads"][1:]},
    }
    if "groups" in asked["assignees"]:
        slips["the requester may answer"] = {"excludeStarter": False}
    harmless = {
        "a label": {"label": "Check it", "question": "Is this in order?"},
        "a reminder": {"remindAfterMs": 1000},
        "silence refuses": {"timeoutMs": 9000, "default": "Reject"},
        "silence fails": {"timeoutMs": 9000},
        "it is asked again": {"timeoutMs": 9000, "onFailure": {"action": "retry"}},
        "details are kept": {"detailsTo": "details"},
        "it can send back": {"sendBack": True},
        "facts are reordered": {"reads": asked["reads"][::-1]},
    }
    return slips, harmless


def all_steps(body):
    for step in body.get("steps", []):
        yield step
        for inner in (step, *step.get("branches", [])):
            yield from all_steps(inner)


def edited(body, edit):
    """New steps join the top level of the flow in which another step is edited."""

    def change(part):
        inner = {key: [*map(change, part[key])] for key in ("steps", "branches") if key in part}
        merged = part | inner | (edit.get(part["name"], {}) if "kind" in part else {})
        return {key: value for key, value in merged.items() if value is not None}

    names = {step["name"] for step in all_steps(body)}
    if not names & set(edit):
        return body
    changed = change(body)
    return changed | {"steps": [*changed["steps"], *(edit[name] for name in edit if name not in names)]}


def cases(shape):
    """Each is a name, the flows after the edit, and whether that is a slip."""
    groups = [(shape.slips, True), (shape.harmless, False)]
    for step in (step for body in shape.flows for step in all_steps(body) if step["name"] in shape.cards):
        for edits, is_slip in zip(edits_of_card(step), (True, False), strict=True):
            groups.append(
                ({f"{step['name']}: {name}": {step["name"]: edits[name]} for name in edits}, is_slip)
            )
    for edits, is_slip in groups:
        for name, edit in edits.items():
            yield name, [edited(body, edit) for body in shape.flows], is_slip
