import pytest

from tests.browser.test_story import play_story

pytestmark = pytest.mark.postgres


@pytest.fixture
def cluster(make_cluster):
    return make_cluster(webs=2, workers=2).start()


@pytest.fixture
def server(cluster):
    return cluster.webs[0]


def test_the_main_story_holds_with_the_author_and_the_reviewer_on_different_web_processes(cluster, open_page):
    play_story(*cluster.webs, open_page)
    assert "Traceback" not in cluster.log, cluster.log
