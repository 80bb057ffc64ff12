"""The approval rules that a file brings along for `flowstudio check` and `flowstudio simulate`."""

from collections.abc import Iterable

from pydantic import TypeAdapter, ValidationError

from flowstudio.language.checker.outline import Outline, as_list, as_object, text_at
from flowstudio.language.rules import Rule, RuleList, Rules, Target
from flowstudio.language.values import Json
from flowstudio.project.cli import CommandError
from flowstudio.tools.declaration import SEPARATOR

RULE_KEYS = ("rules", "connections", "tables")


def rules_in(document: Json, definitions: Iterable[Json]) -> Rules:
    """`rules` is by connection, or one list for every connection that the flows name.

    The entries of `connections` and `tables`, as the API gives them, may have rules too.
    """
    holder = as_object(document)
    found: dict[Target, list[Rule]] = {}

    def add(target: Target, written: Json) -> None:
        found.setdefault(target, []).extend(_read(written, f"The rules of the {target.kind} “{target.name}”"))

    if type(written := holder.get("rules")) is dict:
        for name, own in written.items():
            add(Target("connection", name), own)
    elif for_all := _read(written, "The rules"):
        found.update({Target("connection", name): [*for_all] for name in _connections_in(definitions)})
    for entry in as_list(holder.get("connections")):
        add(Target("connection", text_at(entry, "name") or ""), as_object(entry).get("rules"))
    for entry in as_list(holder.get("tables")):
        add(Target("table", text_at(entry, "id") or ""), as_object(entry).get("rules"))
    return {target: rules for target, rules in found.items() if rules}


def _read(written: Json, subject: str) -> list[Rule]:
    """A rule that cannot be read must never be taken for one that is kept."""
    try:
        return [] if written is None else TypeAdapter(RuleList).validate_python(written)
    except ValidationError as error:
        problem = error.errors()[0]
        place = f" at “{'/'.join(map(str, problem['loc']))}”" if problem["loc"] else ""
        cause = problem["msg"].removeprefix("Value error, ")
        raise CommandError(f"{subject} cannot be read{place}: {cause}.") from None


def _connections_in(definitions: Iterable[Json]) -> list[str]:
    names = []
    for node in (
        node for definition in definitions for node in Outline(definition).nodes if node.kind == "tool"
    ):
        giver, is_given, _ = (text_at(node.raw, "tool") or "").partition(SEPARATOR)
        given = node.raw.get("input")
        name = giver if is_given else text_at(given, "connection")
        if "{{" in (name or "") or (type(given) is str and node.raw.get("tool") == "http.request"):
            raise CommandError(
                f"{node.title} takes its connection from a value, so give the rules by connection."
            )
        names += [name] if name else []
    return names
