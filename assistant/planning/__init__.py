"""Plans for the day and the week. Pure: a Situation goes in, and a Plan comes out.

planner.py shows the steps. situation.py and plan.py have the values on either side.
"""
