"""Words for records whose details are `{key: {from, to}}`. The search index holds them: see `wording.py`."""

from collections.abc import Iterator

from flowstudio.language.values import Json, JsonObject


def changes_in_words(action: str, target: str, details: JsonObject, flow: str) -> str:
    """Empty for other actions, and for erased details."""
    changes = {key: change for key, change in details.items() if key != "via"}
    match action:
        case "person.changed":
            parts = [part for key, change in changes.items() for part in _of_person(key, change, target)]
        case "workspace.changed":
            parts = [_of_workspace(key, change) for key, change in changes.items() if _is_change(change)]
        case "flow.access-changed":
            parts = [part for key, change in changes.items() for part in _of_access(key, change, flow)]
        case _:
            parts = []
    return "; ".join(parts)


def _is_change(change: Json) -> bool:
    return type(change) is dict and change.keys() == {"from", "to"}


def _added_and_removed(change: JsonObject) -> tuple[list[str], list[str]]:
    before, after = change["from"], change["to"]
    return [name for name in after if name not in before], [name for name in before if name not in after]


def _of_person(key: str, change: Json, name: str) -> Iterator[str]:
    if not _is_change(change):
        yield f"changed the {key} of {name}"
    elif key == "active":
        yield f"brought {name} back" if change["to"] else f"removed {name}"
    elif key == "roles":
        added, removed = _added_and_removed(change)
        yield from (f"gave {name} the role {role}" for role in added)
        yield from (f"took the role {role} from {name}" for role in removed)
    elif key == "groups":
        added, removed = _added_and_removed(change)
        yield from (f"put {name} in the group “{group}”" for group in added)
        yield from (f"took {name} out of the group “{group}”" for group in removed)
    else:
        what = "full name" if key == "fullName" else key
        yield f"changed the {what} of {name} from {change['from'] or 'none'} to {change['to'] or 'none'}"


def _of_workspace(key: str, change: JsonObject) -> str:
    if key == "secondPersonPublishes":
        state = "on" if change["to"] else "off"
        return f"turned {state} the safeguard that a second person approves each publish"
    if key == "holidays":
        added, removed = _added_and_removed(change)
        parts = [
            f"{verb} {', '.join(days)}" for verb, days in (("added", added), ("removed", removed)) if days
        ]
        return f"changed the workspace's holidays: {' and '.join(parts)}"
    setting = "time zone" if key == "timezone" else key
    return f"changed the workspace's {setting} from “{change['from']}” to “{change['to']}”"


_GROUP_RIGHTS = {"startGroups": "start", "viewerGroups": "see the requests of", "editorGroups": "change"}
_STARTERS = {"anyone": "anyone", "groups": "only some groups", "flows": "only other flows"}


def _of_access(key: str, change: Json, flow: str) -> Iterator[str]:
    if not _is_change(change):
        return
    if right := _GROUP_RIGHTS.get(key):
        added, removed = _added_and_removed(change)
        if key == "editorGroups" and not change["from"]:
            yield f"closed {flow} to other authors"
        yield from (f"let the group “{group}” {right} {flow}" for group in added)
        yield from (f"took the group “{group}” off those who may {right} {flow}" for group in removed)
        if key == "editorGroups" and not change["to"]:
            yield f"opened {flow} to every author"
    elif key == "startLimit":
        before, after = (_STARTERS.get(change[side], change[side]) for side in ("from", "to"))
        yield f"changed who may start {flow} from {before} to {after}"
    else:
        yield f"changed the {key} of {flow} from {change['from']} to {change['to']}"


def rule_changes_in_words(before: list[JsonObject], after: list[JsonObject]) -> str:
    old, new = ({rule["name"]: rule for rule in rules} for rules in (before, after))
    return ", ".join(
        f"{'added' if name not in old else 'removed' if name not in new else 'changed'} “{name}”"
        for name in old | new
        if old.get(name) != new.get(name)
    )
