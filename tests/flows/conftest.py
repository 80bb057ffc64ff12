import pytest


@pytest.fixture
def author(api, cast):
    return api(cast.author)
