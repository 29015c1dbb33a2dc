"""Everything below the five top-level modules; docs/architecture.md has the map."""
