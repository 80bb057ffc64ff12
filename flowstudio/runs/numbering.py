"""Numbers a flow's requests from 1, with no gap."""

from flowstudio.database import sql

_TAKE = (
    "INSERT INTO runs_requestcounter (flow_id, last) VALUES (%s, 1) "
    "ON CONFLICT (flow_id) DO UPDATE SET last = runs_requestcounter.last + 1 RETURNING last"
)


def take_number(flow_id: int) -> int:
    """Call it in the transaction that stores the run, so that a start which fails gives its number back.

    The flow's other starts wait until that transaction ends.
    """
    ((number,),) = sql.fetch(_TAKE, flow_id)
    return int(number)
