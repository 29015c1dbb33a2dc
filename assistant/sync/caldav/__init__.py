"""The CalDAV client. It moves texts, and knows nothing of tasks or of the list."""
