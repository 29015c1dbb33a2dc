"""What the tools in planning.py do. None of it is loaded for someone who doesn't plan.

`making` brings the list, the calendar and the stored plan to the planner. The rest shows or
changes what it gives.
"""
