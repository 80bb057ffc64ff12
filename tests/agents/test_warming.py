from flowstudio.agents import warming
from flowstudio.agents.providers import asking
from flowstudio.connections.models import Connection
from tests.support.crew import asks, says


def test_the_libraries_are_loaded_ahead_only_while_a_model_call_is_open(crew, cast, monkeypatch):
    Connection.objects.create(workspace=cast.workspace, name="ai", kind="anthropic", settings={})
    loaded = []
    monkeypatch.setattr(asking, "load_libraries", loaded.append)
    crew.agent()
    crew.script(says("Done."))
    warming.load_if_agents_are_at_work()
    assert loaded == []

    claims = crew.start(asks())
    warming.load_if_agents_are_at_work()
    assert loaded == ["anthropic"]

    crew.talk(claims)
    warming.load_if_agents_are_at_work()
    assert len(loaded) == 1
