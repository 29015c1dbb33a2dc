"""Asking the user. A question stops a call and rolls it back; a yes runs it again."""

import zlib
from collections.abc import Collection, Sequence
from datetime import date

from msgspec import Struct, field
from msgspec.structs import replace

from assistant.calls import Arguments, Call, Exposure
from assistant.tasks.task import Task
from assistant.toolkit.results import Question

PLANTED = "The model asks for it after reading other people's text."


class Ask(Exception):
    def __init__(self, question: Question) -> None:
        super().__init__(question.text)
        self.question = question


class Consent:
    """The answers that one call has been given. A tool gets it by a parameter of this type.

    A yes is kept as a fingerprint of its question. When the call runs again and things have
    changed, its question is another one, and is asked.
    """

    def __init__(self, call: Call, *, in_advance: bool) -> None:
        self._call, self._in_advance = call, in_advance
        self._has_seen: set[int] = set()  # tasks that a yes to `insist_on` was about

    @property
    def was_given(self) -> bool:
        """Whether the call got this far only by a yes."""
        return bool(self._call.agreed)

    @property
    def is_guess(self) -> bool:
        """Whether the rules were unsure that the user asked for this call."""
        return self._call.guess is not None

    def settle(self, arguments: Arguments) -> None:
        """Put these in place of the call's own, so that a yes is about the same things."""
        self._call = replace(self._call, arguments=self._call.arguments | arguments)

    def require(
        self,
        text: str,
        tasks: Sequence[Task] = (),
        *,
        about: object = None,
        total: int = 0,
        preface: str = "",
        instead: Call | None = None,
    ) -> None:
        """Go on only with a yes, given to this question or in advance by `--yes`."""
        is_answered = bool(tasks) and self._has_seen == {task.id for task in tasks}
        if not (self._in_advance or is_answered):
            question = Question(text, [], tasks, total or len(tasks), preface=preface)
            self.insist(question, about=about, instead=instead)

    def insist(
        self, question: Question, *, about: object = None, instead: Call | None = None
    ) -> None:
        """Go on only with a yes to this very question.

        `about` is what it is about, if not its tasks. `instead` is the call for a yes to run.
        """
        if about is None:
            about = [task.id for task in question.tasks]
        mark = _fingerprint(question.text, about)
        if mark in self._call.agreed:
            return
        again = replace(self._call, agreed=self._call.agreed | {mark})
        if instead:
            again = replace(again, tool=instead.tool, arguments=instead.arguments)
        raise Ask(replace(question, calls=[again]))

    def insist_on(
        self, *actions: str, tasks: Sequence[Task] = (), instead: Call | None = None
    ) -> None:
        """For a model's change to something other than a task, that nobody has asked for.

        A request's are put as one question, and a yes to that needs no other about these tasks.
        """
        text = f"Let the model {' and '.join(actions)}? {PLANTED}"
        self.insist(Question(text, [], tasks, len(tasks), actions=actions), instead=instead)
        self._has_seen |= {task.id for task in tasks}

    def choose(self, text: str, name: str, tasks: Sequence[Task]) -> Ask:
        """The question of which tasks a name stands for."""
        return Ask(Question(text, [self._call], tasks, name=name))


class Errand(Struct, frozen=True, kw_only=True):
    """What a call would do beyond the list: open, close, read, fetch or send something."""

    action: str  # "open https://example.org"
    # The user has named it if their message has one of any `names`, and every one of any `words`.
    names: Collection[str] = ()
    words: str | None = None
    plain_names: Collection[str] = ()  # count only while no planted order could have picked them
    granted: bool = False  # it needs no naming
    acts: bool = False  # it leaves a trace, so a dry run doesn't do it
    private: bool = False  # the model needs it named or agreed to, whatever it has read
    caution: str = ""  # if set, anyone is asked first and told this
    overlooks: Exposure = Exposure.NONE  # text that can't be what led to it
    settled: Arguments = field(default_factory=dict)  # arguments in full, such as a whole path


class Alteration(Struct, frozen=True, kw_only=True):
    """A change to something other than a task, such as the plan, a project or a fact."""

    action: str  # "keep Thursday free"
    asked_by: str  # a regular expression for the words with which the user would ask for it
    # What it is done to, all of which their message has to name.
    tasks: Sequence[Task] = ()
    days: Collection[date] = ()
    words: str = ""
    preview: Sequence[Task] = ()  # those that would change along with it


def _fingerprint(text: str, about: object) -> str:
    whole = ascii((text, about)).encode()
    return f"{len(whole):x}:{zlib.crc32(whole):x}:{zlib.adler32(whole):x}"
