from uuid import uuid4

import pytest

from flowstudio.checkpoints.lists_api import _listed, _Listing

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("status", [None, "open", "closed"])
@pytest.mark.parametrize("order", [None, "due", "closed"])
def test_a_runs_cards_are_found_without_reading_the_workspaces(status, order):
    listing = _Listing(status, False, order, 100)

    plan = _listed(listing, (1, 1, True, ()), None, uuid4()).order_by(*listing.columns)[:101].explain()

    assert "checkpoints_checkpoint" in plan
    assert "cards_by_" not in plan
