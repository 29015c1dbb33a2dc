"""SQLite: the schema, queries, the undo journal, the outbox and backups."""
