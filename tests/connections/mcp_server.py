"""A real MCP server, over stdio when it is run as a program."""

import os

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from pydantic import BaseModel


class Line(BaseModel):
    item: str
    unit_price: float


class Order(BaseModel):
    number: int
    total: float


def build():
    server = MCPServer("shop", log_level="CRITICAL")

    @server.tool(title="Place an order")
    def place_order(lines: list[Line], note: str | None = None) -> Order:
        """Orders the items."""
        if not lines:
            raise ToolError("An order needs a line.")
        return Order(number=9007199254740993, total=sum(line.unit_price for line in lines))

    @server.tool(annotations=ToolAnnotations(read_only_hint=True), structured_output=False)
    def who_am_i(context: Context) -> str:
        request = context.request_context.request
        return f"You are {request.headers['authorization'] if request else os.environ['SHOP_KEY']}"

    return server


if __name__ == "__main__":
    build().run()
