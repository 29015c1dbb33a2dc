"""The one step between a call and its tool: repair it, resolve it, and ask when in doubt."""
