"""Task files of other programs, and our own. One module a format reads it and writes it."""
