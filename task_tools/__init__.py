"""The tools that work on the list. tools.py registers every module here."""
