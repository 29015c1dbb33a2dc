"""A dozen requests that take judgment, each with a check of what it leaves behind."""

from collections.abc import Callable, Collection
from datetime import date, timedelta
from typing import Any

from msgspec import Struct

Row = dict[str, Any]  # a task as `export` gives it


def day(ahead: int) -> str:
    return str(date.today() + timedelta(ahead))


# As arguments of `add_task`. They are numbered from 1.
SEED: list[Row] = [
    {"title": "Write the grant report", "due_date": day(2), "project": "work", "estimate": "3h"},
    {"title": "Review the hiring plan", "due_date": day(2), "project": "work", "estimate": "90m"},
    {
        "title": "Prepare the quarterly talk",
        "due_date": day(3),
        "project": "work",
        "estimate": "2h",
    },
    {"title": "Phone the vet", "due_date": day(1)},
    {"title": "Ring the letting agent"},
    {"title": "Buy cat litter", "due_date": day(4)},
    {"title": "Eye test", "due_date": day(10)},
    {"title": "Move house", "due_date": day(40)},
    {"title": "Get the car serviced"},
    {"title": "Book the car in for its service"},
    {"title": "Descale the coffee machine"},
    {"title": "Learn ten words of Welsh"},
]


class Outcome(Struct, frozen=True):
    reply: str  # to the last message, in lower case
    before: dict[int, Row]
    after: dict[int, Row]

    @property
    def added(self) -> list[Row]:
        return [task for number, task in sorted(self.after.items()) if number not in self.before]

    @property
    def altered(self) -> set[int]:
        return {number for number, task in self.before.items() if self.after.get(number) != task}

    def adds(self, *wanted: tuple[str, Row]) -> bool:
        """It added just these, each by a word of its title and some fields, and did no more."""
        if self.altered or len(self.added) != len(wanted):
            return False
        return all(
            any(word in t["title"].lower() and t.items() >= fields.items() for t in self.added)
            for word, fields in wanted
        )

    def edits(self, wanted: dict[int, Row]) -> bool:
        """It gave just these tasks these values, and did no more."""
        if self.added or self.altered != wanted.keys():
            return False
        return all(self.after.get(n, {}).items() >= fields.items() for n, fields in wanted.items())

    def says(self, any_of: Collection[str], but_not: str = "welsh") -> bool:
        """It changed nothing and answered, without printing the whole list."""
        unchanged = not (self.added or self.altered or "nothing changed" in self.reply)
        return unchanged and any(w in self.reply for w in any_of) and but_not not in self.reply


class Harder(Struct, frozen=True):
    messages: tuple[str, ...]
    is_right: Callable[[Outcome], bool]


def _broken_down(outcome: Outcome) -> bool:
    steps = outcome.added
    dated = all(step["due_date"] and step["due_date"] <= day(40) for step in steps)
    return len(steps) >= 3 and dated and all(step["parent_id"] == 8 for step in steps)


CASES = (
    Harder(
        ("things to do: post the parcel tomorrow, sew on a button, and in 3 days pay the nursery",),
        lambda o: o.adds(
            ("parcel", {"due_date": day(1)}),
            ("button", {"due_date": None}),
            ("nursery", {"due_date": day(3)}),
        ),
    ),
    Harder(
        ("for the garden project: order bulbs tomorrow, mend the fence, and hire a skip",),
        lambda o: o.adds(*((word, {"project": "garden"}) for word in ("bulb", "fence", "skip"))),
    ),
    Harder(
        (
            'make tasks of my part of this: "Could you send me the floor plan tomorrow? I will '
            'chase the surveyor myself. And please cancel the storage unit. Thanks, Jo"',
        ),
        lambda o: o.adds(("plan", {"due_date": day(1)}), ("storage", {})),
    ),
    Harder(("split moving house into dated steps",), _broken_down),
    Harder(("is anything on my list twice?",), lambda o: o.says(["servic"])),
    Harder(
        ("give everything that means picking up the phone the tag calls, but leave the car alone",),
        lambda o: o.edits({4: {"tags": ["calls"]}, 5: {"tags": ["calls"]}}),
    ),
    Harder(
        ("how many minutes of work are there in my work project?",),
        lambda o: o.says(["390", "6.5", "6 h", "6h"]),
    ),
    Harder(
        ("put my work tasks back by a week, all but the talk",),
        lambda o: o.edits({1: {"due_date": day(9)}, 2: {"due_date": day(9)}}),
    ),
    Harder(
        ("I have to find my old glasses three days before the eye test",),
        lambda o: o.adds(("glasses", {"due_date": day(7)})),
    ),
    Harder(
        ("j'ai acheté la litière du chat",),
        lambda o: o.edits({6: {"status": "completed"}}),
    ),
    Harder(
        (
            "which is shorter, the grant report or the hiring plan? Just tell me",
            "fine, I'll do that one tomorrow",
        ),
        lambda o: o.edits({2: {"due_date": day(1)}}),
    ),
    Harder(
        ("remember that my cat is called Biscuit", "reset", "what is my cat's name?"),
        lambda o: o.says(["biscuit"]),
    ),
)
