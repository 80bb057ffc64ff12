"""The main job on Temporal. Its arguments are the server's port, then `worker BANK_URL` or `client PORT`."""

import asyncio
import sys
from datetime import timedelta

import aiohttp
from aiohttp import web
from temporalio import activity, workflow
from temporalio.client import Client
from temporalio.worker import UnsandboxedWorkflowRunner, Worker

_QUEUE = "claims"


@workflow.defn
class Claim:
    approved: bool | None = None

    @workflow.signal
    def answer(self, approved: bool) -> None:
        self.approved = approved

    @workflow.run
    async def run(self, number: str) -> None:
        limit = {"start_to_close_timeout": timedelta(seconds=60)}
        await workflow.execute_activity("call", args=["GET", "lookup", number], **limit)
        await workflow.wait_condition(lambda: self.approved is not None)
        if self.approved:
            await workflow.execute_activity("call", args=["POST", "pay", number], **limit)


async def work(client: Client, bank_url: str) -> None:
    http = aiohttp.ClientSession()

    @activity.defn
    async def call(method: str, path: str, number: str) -> object:
        async with http.request(method, f"{bank_url}/{path}?n={number}") as reply:
            return await reply.json()

    runner = UnsandboxedWorkflowRunner()
    await Worker(
        client, task_queue=_QUEUE, workflows=[Claim], activities=[call], workflow_runner=runner
    ).run()


async def relay(client: Client, port: str) -> None:
    """Turns the driver's HTTP requests into gRPC calls, so that the driver needs no library of Temporal's."""

    async def start(request: web.Request) -> web.Response:
        number = request.match_info["number"]
        await client.start_workflow("Claim", number, id=number, task_queue=_QUEUE)
        return web.json_response({})

    async def answer(request: web.Request) -> web.Response:
        await client.get_workflow_handle(request.match_info["number"]).signal("answer", True)
        return web.json_response({})

    app = web.Application()
    app.add_routes([web.post("/start/{number}", start), web.post("/answer/{number}", answer)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", int(port)).start()
    await asyncio.Future()


async def main(server_port: str, role: str, argument: str) -> None:
    await asyncio.sleep(3)  # the server listens before its default namespace is there
    client = await Client.connect(f"127.0.0.1:{server_port}")
    await (work if role == "worker" else relay)(client, argument)


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
