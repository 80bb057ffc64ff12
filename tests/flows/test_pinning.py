import pytest

from flowstudio.flows.models import Flow
from flowstudio.flows.pinning import load, pin
from flowstudio.web.problems import Problem
from tests.support.flows import caller, create, expense, flow, save


@pytest.fixture
def pinned(cast):
    return lambda key, number=None: pin(cast.workspace.flows.get(key=key), number)


def test_a_run_keeps_the_versions_that_were_published_when_it_started(api, cast, author, pinned):
    create(api(cast.outsider), flow("leaf", name="Theirs"))
    create(author, flow("leaf", name="First"), publish=True)
    create(author, caller("middle", "leaf"), publish=True)
    create(author, caller("top", "middle"), publish=True)
    early = pinned("top")
    save(author, flow("leaf", name="Second"), publish=True)
    save(author, flow("leaf", name="Draft"))

    assert early.pins == {"flows": {"middle": 1, "leaf": 1}}
    assert load(early.version.id, early.pins).called["leaf"].definition.name == "First"
    assert pinned("top").pins == {"flows": {"middle": 1, "leaf": 2}}
    assert pinned("top").checked.called["leaf"].definition.name == "Second"


def test_a_flow_that_calls_itself_can_be_tried_before_it_is_published(author, pinned):
    create(author, caller("again", "again"))
    tried = pinned("again", 1)
    assert load(tried.version.id, tried.pins).called["again"].definition.version == 1


def test_only_a_sound_published_flow_that_is_not_archived_can_start(author, pinned):
    def refusal(*arguments):
        with pytest.raises(Problem) as caught:
            pinned(*arguments)
        return caught.value.status, caught.value.detail

    create(author, expense())
    assert refusal("expense") == (409, "This flow has not been published yet.")
    save(author, expense() | {"start": "nowhere"})
    assert refusal("expense", 2)[0] == 422
    assert pinned("expense", 1).version.number == 1
    author.patch("flows/expense/", {"archived": True})
    assert "archived" in refusal("expense", 1)[1]


def test_a_published_flow_is_pinned_again_without_a_query(author, django_assert_num_queries):
    create(author, expense(), publish=True)
    row = Flow.objects.get()
    first = pin(row, None)
    with django_assert_num_queries(0):
        assert pin(row, None).checked is first.checked
