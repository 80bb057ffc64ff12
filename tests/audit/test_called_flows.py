from tests.support.crew import asks
from tests.support.flows import caller, create, flow, save


def test_a_flows_changes_include_those_of_all_that_it_has_ever_called(crew, api, cast):
    crew.agent()
    create(crew.author, flow("bank", asks()), publish=True)
    create(crew.author, caller("payment", "bank"), publish=True)
    create(crew.author, caller("claim", "payment"), publish=True)
    create(crew.author, flow("unrelated"), publish=True)
    save(crew.author, flow("claim"), publish=True)

    def published(more=""):
        found = api(cast.auditor).get(f"audit/?flow=claim&action=flow.published{more}").json()["results"]
        return [record["target"] for record in found]

    assert published() == ["claim", "claim"]
    assert published("&called=true") == ["claim", "claim", "payment", "bank", "clerk"]
