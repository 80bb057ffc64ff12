"""The main job on DBOS. Its arguments are a port, PostgreSQL's address and the bank's."""

import asyncio
import sys

import aiohttp
from aiohttp import web
from dbos import DBOS, SetWorkflowID


async def main(port: str, database_url: str, bank_url: str) -> None:
    options = {"run_admin_server": False, "log_level": "ERROR"}
    DBOS(config={"name": "bench", "system_database_url": database_url, **options})
    http = aiohttp.ClientSession()

    @DBOS.step()
    async def call(method: str, path: str, number: str) -> object:
        async with http.request(method, f"{bank_url}/{path}?n={number}") as reply:
            return await reply.json()

    @DBOS.workflow()
    async def claim(number: str) -> None:
        await call("GET", "lookup", number)
        if await DBOS.recv_async("answer", timeout_seconds=600):
            await call("POST", "pay", number)

    async def start(request: web.Request) -> web.Response:
        with SetWorkflowID(request.match_info["number"]):
            await DBOS.start_workflow_async(claim, request.match_info["number"])
        return web.json_response({})

    async def answer(request: web.Request) -> web.Response:
        await DBOS.send_async(request.match_info["number"], True, "answer")
        return web.json_response({})

    DBOS.launch()
    app = web.Application()
    app.add_routes([web.post("/start/{number}", start), web.post("/answer/{number}", answer)])
    runner = web.AppRunner(app, access_log=None)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", int(port)).start()
    await asyncio.Future()


if __name__ == "__main__":
    asyncio.run(main(*sys.argv[1:]))
