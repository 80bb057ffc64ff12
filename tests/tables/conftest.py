import pytest

from tests.support.tables import BUDGETS, TableClient


@pytest.fixture
def budgets(api, cast):
    return TableClient(api(cast.author), BUDGETS, {"team": "Sales", "left": 100})
