"""Arithmetic on months, which differ in length."""

from datetime import date, timedelta


def month_end(day: date) -> date:
    if day.month == 12:
        return day.replace(day=31)
    return date(day.year, day.month + 1, 1) - timedelta(1)


def add_months(day: date, months: int) -> date:
    """The same day of another month, or the last day of one that is too short."""
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    last = month_end(date(year, month + 1, 1))
    return last.replace(day=min(day.day, last.day))
