import asyncio

import pytest

from flowstudio.tools import registry


@pytest.fixture
def admin(api, cast):
    return api(cast.admin)


@pytest.fixture
def add(admin):
    def add(name, url, kind="http", *, secrets=None, limits=None, description=None, **settings):
        body = {
            "name": name,
            "kind": kind,
            "settings": {"baseUrl": url, **settings},
            "secrets": secrets or {},
        }
        added = admin.post("connections/", body | {"limits": limits, "description": description})
        assert added.status_code == 201, added.content
        return added.json()

    return add


class Caller:
    """Performs tools as the runner does. They open connections in threads, so its tests commit."""

    def __init__(self, workspace_id):
        self.workspace_id = workspace_id

    def start(self, tool, given, *, flow_id="pay", agent_id=None):
        call = registry.ToolCall(self.workspace_id, "run", "key-1", 20_000, flow_id, agent_id)
        return registry.perform(tool, given, call)

    def wait(self, work):
        async def closing():
            try:
                return await work
            finally:
                await registry.close()

        return asyncio.run(closing())

    def __call__(self, tool, given, **who):
        return self.wait(self.start(tool, given, **who))

    def failure(self, tool, given, **who):
        with pytest.raises(registry.StepError) as caught:
            self(tool, given, **who)
        return caught.value


@pytest.fixture
def use(transactional_db, cast):
    return Caller(cast.workspace.id)
