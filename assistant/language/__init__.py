"""Text in, dates and tool calls out."""
