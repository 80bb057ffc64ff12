"""Tools that a connection gives: an MCP server's, and the operations of an OpenAPI description."""
