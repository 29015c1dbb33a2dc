"""Task files of other programs, and our own.

An import goes from `files` (paths, folders and zips) through `kinds` (which format, or else
`strangers` says why not) to that format's module, which fills in a `TaskFile`. `merging` keeps
what is not `known`, and `preview` says so. A format that we export has `write` beside its `read`.
`vtodo` is iCalendar's tasks, which sync shares.
"""
