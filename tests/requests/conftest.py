import pytest

from tests.support.orders import Orders


@pytest.fixture
def orders(runs):
    return Orders(runs)
