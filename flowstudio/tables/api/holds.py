from uuid import UUID

from flowstudio.language.tables import title_of
from flowstudio.language.values import Json
from flowstudio.runs.lookup import find_run
from flowstudio.tables import cells, holds, storage
from flowstudio.web.bodies import ExactNumber, Reply
from flowstudio.web.endpoints import endpoint
from flowstudio.web.paging import Page
from flowstudio.workspaces.access import Permission
from flowstudio.workspaces.models import User


class RunHold(Reply):
    table: str
    table_name: str
    key: Json
    column: str
    label: str
    amount: ExactNumber
    currency: str | None


@endpoint("GET", "runs/<uuid:id>/holds/")
def list_holds(actor: User, id: UUID) -> Page[RunHold]:
    """What its request has set aside. Only the request's newest run has any."""
    run = find_run(actor, id, Permission.READ_RUNS)
    results = []
    for table, key, _, amounts in [] if run.continued_as else holds.held_by(run.request_id):
        row = storage.read_row(table, key)
        for name, amount in amounts.items():
            column = cells.column_of(table, name)
            results.append(
                RunHold(
                    table=table.definition.id,
                    table_name=table.definition.name,
                    key=cells.key_of(table, row),
                    column=name,
                    label=title_of(column),
                    amount=amount,
                    currency=column.currency,
                )
            )
    return Page(results=results, next=None)


@endpoint("DELETE", "runs/<uuid:id>/holds/", 204)
def release_holds(actor: User, id: UUID) -> None:
    """Gives back what a failed run holds. A retry sets it aside again, if there is still enough."""
    holds.release_holds(find_run(actor, id, Permission.MANAGE_RUNS).id, actor=actor)
