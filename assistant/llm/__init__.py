"""Talking to a model: the client, what it is told, and what it is told of results."""
