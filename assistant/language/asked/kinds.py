"""The kinds of change that can be made to a task."""

from enum import Flag, auto


class Kind(Flag):
    NOTHING = 0
    COMPLETE = auto()
    DELETE = auto()
    REOPEN = auto()
    MOVE = auto()  # its day, its time or its deadline
    UNDATE = auto()
    HIDE = auto()
    REPEAT = auto()
    SKIP = auto()
    PAUSE = auto()
    RENAME = auto()
    RAISE = auto()  # its priority
    LOWER = auto()
    LABEL = auto()
    UNLABEL = auto()
    NOTE = auto()
    REWRITE = auto()  # its notes
    ESTIMATE = auto()
    LINK = auto()
    REMIND = auto()
    MUTE = auto()
    UNDO = auto()


GRAVE = Kind.COMPLETE | Kind.DELETE
