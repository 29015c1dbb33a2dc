"""Two-way sync with a CalDAV server. `rounds.sync` is where it starts.

Nothing here is imported until sync is set up.
"""
