"""Tasks as plain values: no storage, no network, and `now` is always an argument."""
