"""The steps from each format to the next. A released step is frozen, and more are only appended.

A step moves the stored fields with its own SQL. What is derived from them is worked out afterwards
by `rows.rederive`, so no step depends on today's row writer.
"""
