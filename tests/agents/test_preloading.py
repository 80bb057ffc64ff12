from flowstudio.agents import preloading
from flowstudio.agents.providers import asking
from flowstudio.connections.models import Connection
from tests.support.crew import asks, says


def test_the_libraries_are_loaded_ahead_only_while_a_model_call_is_open(crew, cast, monkeypatch):
    Connection.objects.create(workspace=cast.workspace, name="ai", kind="anthropic", settings={})
    loaded = []
    monkeypatch.setattr(asking, "load_libraries", loaded.append)
    crew.agent()
    crew.script(says("Done."))
    preloading.preload_if_needed()
    assert loaded == []

    claims = crew.start(asks())
    preloading.preload_if_needed()
    assert loaded == ["anthropic"]

    crew.talk(claims)
    preloading.preload_if_needed()
    assert len(loaded) == 1
