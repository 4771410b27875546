"""What commands, MCP tools and web hosts can do: `rules/`, loaded into Patterns."""
