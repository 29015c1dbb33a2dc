"""Files for an agent to import, and what comes of them."""

import csv
import io
import json
import zipfile

from tests.support.cli import titles

TICKTICK = (
    "Folder Name,List Name,Title,Kind,Tags,Content,Is Check list,Start Date,Due Date,Reminder,"
    "Repeat,Priority,Status,Created Time,Completed Time,Order,Timezone,Is All Day,Is Floating,"
    "Column Name,Column Order,View Mode,taskId,parentId"
).split(",")


def save(agent, name, text, encoding="utf-8"):
    path = agent.folder / name
    path.parent.mkdir(exist_ok=True, parents=True)
    path.write_bytes(text if isinstance(text, bytes) else text.encode(encoding))
    return name


def save_zip(agent, name, members):
    with zipfile.ZipFile(agent.folder / name, "w") as archive:
        for inside, text in members.items():
            archive.writestr(inside, text)
    return name


def imported(agent, name, text=None, encoding="utf-8"):
    """The reply, and the new tasks by title."""
    if text is not None:
        save(agent, name, text, encoding)
    turn = agent.say(f'import "{name}"')
    assert turn["calls"][0]["ok"], turn["reply"]
    return turn["reply"], dict(zip(titles(turn["changed"]), turn["changed"], strict=True))


def refusal(agent, name):
    turn = agent.say(f'import "{name}"')
    assert not turn["calls"][0]["ok"] and not turn["changed"], turn["reply"]
    return turn["reply"]


def has(task, **fields):
    assert {name: task[name] for name in fields} == fields


def calendar(*todos):
    body = "".join(f"BEGIN:VTODO\n{todo}\nEND:VTODO\n" for todo in todos)
    return f"BEGIN:VCALENDAR\n{body}END:VCALENDAR\n".replace("\n", "\r\n")


def ticktick(*rows):
    text = io.StringIO()
    text.write('\ufeff"Date: 2027-01-03+0000"\n"Version: 7.2"\n"Status: \n0 Normal\n2 Completed"\n')
    writer = csv.DictWriter(text, TICKTICK, quoting=csv.QUOTE_ALL)
    writer.writeheader()
    usual = {"List Name": "Flat", "Priority": 0, "Status": 0, "Order": -9, "View Mode": "list"}
    usual |= {"Timezone": "America/New_York", "Created Time": "2026-11-02T09:00:00+0000"}
    for number, row in enumerate(rows, 1):
        writer.writerow(usual | {"taskId": number} | row)
    return text.getvalue()


def due(stamp, start=None, **more):
    return {"Start Date": f"{start or stamp}:00+0000", "Due Date": f"{stamp}:00+0000"} | more


def takeout(items, recurrences=()):
    one = {"kind": "tasks#tasks", "title": "Errands", "items": items, "recurrences": recurrences}
    return json.dumps({"kind": "tasks#taskLists", "items": [one, {"title": "Empty"}]}, indent=1)


def on(stamp, **more):
    earlier = {"start": "2020-01-01T12:00:00Z"}
    return {"scheduled_time": [earlier, {"current": True, "start": f"{stamp}:00Z"}]} | more
