import pytest

from tests.support.claims import CLAIM


@pytest.fixture
def runs(runs):
    runs.publish(CLAIM)
    return runs


@pytest.fixture
def erase(api, cast, django_capture_on_commit_callbacks):
    def erase(run):
        with django_capture_on_commit_callbacks(execute=True):
            return api(cast.admin).post(f"runs/{run}/erase/", {"reason": "Asked for"})

    return erase
