"""A conversation: what it remembers, its open question, and the truth at the end of a reply."""
