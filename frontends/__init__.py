"""The ways in: terminal, Telegram and MCP. Each is handed the function that takes a turn."""
