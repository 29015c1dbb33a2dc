"""Reading plans out of --json lines, and calendars to plan around."""


def blocks(turn, day="2027-01-04"):
    """A day's blocks, as "7 09:00-10:30"."""
    return [f"{b['task_id']} {b['start']}-{b['end']}" for b in turn["plan"] if b["date"] == day]


def late(turn):
    return {each["task_id"]: each["minutes_short"] for each in turn["late"]}


def event(title, start, end, *lines, day="20270104"):
    times = f"DTSTART:{day}T{start}00", f"DTEND:{day}T{end}00"
    return ["BEGIN:VEVENT", f"UID:{title}", f"SUMMARY:{title}", *times, *lines, "END:VEVENT"]


def calendar(*events):
    lines = [line for each in events for line in each]
    head = ["BEGIN:VCALENDAR", "VERSION:2.0", "X-WR-CALNAME:me@example.org"]
    return "\r\n".join([*head, *lines, "END:VCALENDAR", ""])


def use_calendar(agent, *events):
    path = agent.folder / "work.ics"
    path.write_bytes(calendar(*events).encode())
    agent.env["TASK_AGENT_CALENDARS"] = str(path)
    return path
