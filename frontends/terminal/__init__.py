"""The terminal: a chat, or one message on the command line."""
