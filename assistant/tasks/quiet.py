"""The hours in which nothing is sent that the user did not set for that very time."""

from datetime import datetime, time, timedelta

BEGIN, END = time(23), time(7)


def held_until(moment: datetime) -> datetime:
    """A moment on the user's clock or, if it is in the quiet hours, their end."""
    if END <= moment.time() < BEGIN:
        return moment
    day = moment.date() if moment.time() < END else moment.date() + timedelta(1)
    return datetime.combine(day, END, moment.tzinfo)
