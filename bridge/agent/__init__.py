"""What agents talk to: the MCP server, the Hermes provider and the HTTP API."""
