"""The tables in a flow's export: their definitions, with neither rows nor rights."""

from collections.abc import Collection
from itertools import chain, count

from flowstudio.language.tables import TableDefinition
from flowstudio.language.values import JsonObject
from flowstudio.tables import access
from flowstudio.tables.definitions import as_json, create_table, read_definition
from flowstudio.web.problems import Problem
from flowstudio.workspaces.models import User


class BundledTables:
    def export(self, workspace_id: int, ids: Collection[str]) -> list[JsonObject]:
        tables = access.tables_of(workspace_id).filter(key__in=ids).order_by("key")
        return [as_json(table.definition) for table in tables]

    def add(self, definitions: list[JsonObject], *, actor: User) -> dict[str, str]:
        """A table that is here with the same key and columns is used. Another's id is replaced."""
        ours = {table.definition.id: table.definition for table in access.tables_of(actor.workspace_id)}
        wanted = {definition.id: definition for definition in map(read_definition, definitions)}
        if len(wanted) < len(definitions):
            raise Problem(422, "This file holds two tables with the same id.")
        taken, new_ids = {*ours, *wanted}, {}
        for table_id, definition in wanted.items():
            if table_id in ours and _serves_as(ours[table_id], definition):
                continue
            if table_id in ours:
                ids = chain([table_id], (f"{table_id[:90]}-{number}" for number in count(2)))
                new_ids[table_id] = next(free for free in ids if free not in taken)
                taken.add(new_ids[table_id])
                renamed = {"id": new_ids[table_id], "name": f"{definition.name[:185]} (imported)"}
                definition = definition.model_copy(update=renamed)
            create_table(definition, actor=actor)
        return new_ids


def _serves_as(ours: TableDefinition, wanted: TableDefinition) -> bool:
    """It may have gained columns and labels since the export."""
    have = {(column.name, column.type, column.currency) for column in ours.columns}
    return ours.key == wanted.key and all(
        (column.name, column.type, column.currency) in have for column in wanted.columns
    )
