import asyncio
import time
from threading import Barrier

from channels.layers import channel_layers

from flowstudio.live.pushes import layer, pushing


def test_a_first_commit_and_a_first_socket_at_the_same_moment_share_one_layer(monkeypatch):
    make, together = channel_layers.make_backend, Barrier(2)

    def make_slowly(name):
        time.sleep(0.05)  # as its imports do
        return make(name)

    def first_use():
        together.wait()
        return layer()

    async def race():
        async with pushing():
            return await asyncio.gather(asyncio.to_thread(first_use), asyncio.to_thread(first_use))

    monkeypatch.setattr(channel_layers, "backends", {})
    monkeypatch.setattr(channel_layers, "make_backend", make_slowly)
    one, other = asyncio.run(race())
    assert one is other
