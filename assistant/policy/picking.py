"""From "3", "it", "the dentist one" or "everything overdue" to the tasks that are meant."""

from collections.abc import Sequence
from datetime import date, datetime

from msgspec.structs import replace

import database
from assistant.calls import Arguments, Call, Pointers
from assistant.errors import UserError
from assistant.language.filters import read_selection
from assistant.language.references import (
    THESE,
    THIS_ONE,
    count_in,
    listed_names,
    read_ids,
    read_places,
    split_at_exception,
)
from assistant.language.selections import view_of
from assistant.policy import namesakes
from assistant.storage import agenda, projects, views
from assistant.tasks import names, wording
from assistant.tasks.task import MAX_ID, STATUSES, Status, Task
from assistant.tasks.view import View
from assistant.text import clip, plural
from assistant.toolkit import ByDate, Consent, Focus, Picks, Receipt
from assistant.toolkit.parameters import Reference, Signature

MAX_CHOICES = 8
TOO_MANY_TO_TRY = 500  # above this, the user is asked before the tasks are even read
_SAMPLE = 20
_NAMED = 5
_CANDIDATES = 200


class Picker:
    """Resolves the references of one call, and keeps what they came to."""

    def __init__(
        self, call: Call, consent: Consent, focus: Focus, now: datetime, *, takes_later: bool
    ) -> None:
        """`takes_later` is whether the tool can act on a later occurrence of a series."""
        self._call, self._consent, self._focus, self._now = call, consent, focus, now
        self._takes_later = takes_later
        self._later_days: dict[int, date] = {}  # the first of each series, taken in or not
        self.by_date = ByDate()
        self._pointers = call.pointers or Pointers()
        self.seen: list[Task] = []  # every task that was named, in any role
        self.targets: dict[int, Task] = {}  # those that the call is to act on
        self.agreed_to_many = False

    def resolve(self, arguments: Arguments, declared: Signature) -> dict[str, object]:
        """Checked arguments by the tool's own names for them, with tasks for its references."""
        resolved = {}
        for name, value in arguments.items():
            parameter = declared.given[name]
            if parameter.picks:
                value = self._pick(value, parameter.picks)
            resolved[parameter.name] = value
        return resolved

    def with_what_stays(self, receipt: Receipt) -> Receipt:
        """The receipt names each series that a selection's days show, and that is as it was."""
        changed = {change.task.id for change in receipt.changes}
        staying = _by_ids([task_id for task_id in self._later_days if task_id not in changed])
        if not staying:
            return receipt
        notes = [*receipt.notes, *self._still_coming(staying)]
        return replace(receipt, notes=notes, mentions=[*receipt.mentions, *staying])

    def _still_coming(self, repeats: Sequence[Task]) -> list[str]:
        lines = []
        for task in repeats[:_NAMED]:
            day = wording.day_words(self._later_days[task.id], self._now.date())
            lines.append(
                f"{wording.name(task)} repeats, and still comes on {day}. "
                f'"skip {task.id} on {day}" leaves that out.'
            )
        if repeats[_NAMED:]:
            lines.append(f"That also goes for {plural(len(repeats) - _NAMED, 'other repeat')}.")
        return lines

    def _pick(self, reference: Reference, picks: Picks) -> list[Task]:
        parts = reference if isinstance(reference, list) else [reference]
        found = {task.id: task for part in parts for task in self._part(part, picks.among)}
        self.seen += found.values()
        if picks.argument:
            self.targets |= found
        return list(found.values())

    def _part(self, part: int | str, among: Sequence[Status]) -> list[Task]:
        if isinstance(part, bool):
            raise UserError(f"{part} is not a task's number.")
        if isinstance(part, int):
            return _by_ids([part])
        if ids := self._call.chosen.get(part) or read_ids(part):
            return _by_ids(ids)
        if pointed := _pointed_at(part, self._pointers):
            tasks = _by_ids(pointed)
            if part.lower() in THIS_ONE:
                return self._only(part, tasks)
            return tasks
        if halves := split_at_exception(part):
            selection, exceptions = halves
            if read_selection(selection, self._now) is not None:
                return self._all_but(selection, exceptions, among)
        filters = read_selection(part, self._now)
        if filters is not None:
            return self._selection(part, view_of(self._now, **{"status": among[0], **filters}))
        return self._by_name(part, among)

    def _all_but(self, selection: str, exceptions: str, among: Sequence[Status]) -> list[Task]:
        """An exception that fits no task is an error, so a typo never widens the change."""
        spared: set[int] = set()
        for name in listed_names(exceptions):
            spared.update(self._spared(name, among))
        if selection.lower() == "all" and not self._pointers.listed_whole:
            selection = "everything"
        tasks = [task for task in self._part(selection, among) if task.id not in spared]
        for task_id in spared:
            self._later_days.pop(task_id, None)
        if not tasks:
            raise UserError("That leaves no tasks.")
        return tasks

    def _spared(self, name: str, among: Sequence[Status]) -> list[int]:
        """What one exception takes out. A project's name also spares the titles that have it."""
        project = name.removeprefix("#")
        if project.isdecimal() or not has_project(project):
            return [task.id for task in self._part(name, among)]
        in_it = views.ids(View(status=among[0], project=project), self._now)
        if name != project:
            return in_it
        return in_it + [task.id for task in named(name, self._now)]

    def _selection(self, words: str, view: View) -> list[Task]:
        ids = views.ids(view, self._now)
        later = agenda.later_days(view, self._now)
        only_later = _by_ids(sorted(later.keys() - ids))
        self._later_days |= {task.id: later[task.id][0] for task in only_later}
        if not (ids or only_later):
            raise UserError(f'I found no tasks for "{words}".')
        if not (ids or self._takes_later):
            self.seen += only_later
            raise UserError("\n".join(self._still_coming(only_later)))
        count = plural(len(ids), "task")
        if len(ids) > TOO_MANY_TO_TRY:
            verb = self._call.tool.partition("_")[0].capitalize()
            self._agree(f"{verb} {count}?", view, ids)
        elif words.lower() == "all":  # there is no list that it could be all of
            self._agree(f"Do you mean all {count}?", view, ids)
        tasks = views.page(view, self._now)
        if not view.is_by_date:
            return tasks
        current = {task.id for task in tasks if task.repeat and task.status == "pending"}
        for task_id in current:  # whichever occurrence was shown last, this one is meant
            self._focus.occurrences.pop(task_id, None)
        is_endless = view.span is not None and view.span[1] == date.max
        if is_endless or not self._takes_later:
            return tasks
        self.by_date.current |= current
        self.by_date.later |= later
        return tasks + only_later

    def _agree(self, question: str, view: View, ids: list[int]) -> None:
        sample = views.page(view, self._now, _SAMPLE)
        self._consent.require(question, sample, about=ids, total=len(ids))
        self.agreed_to_many = len(ids) > TOO_MANY_TO_TRY

    def _by_name(self, name: str, among: Sequence[Status]) -> list[Task]:
        if not names.key_words(name):
            raise UserError("Which task? Give its number or its name.")
        if count_in(name) == name.lower():
            raise UserError(f"Which {name}? Give their numbers or their names.")
        similar: list[Task] = []
        for status in among:
            found = candidates(name, status, self._now)
            fitting = [task for task in found if names.fits(name, task.title)]
            if exact := [task for task in fitting if names.is_exactly(name, task.title)]:
                return self._only(name, namesakes.meant(exact, self._call, self._now))
            if fitting and not self._may_mean_finished(name, among):
                return self._only(name, namesakes.meant(fitting, self._call, self._now))
            similar += found
        if not similar:
            similar = _by_ids(names.near_misses(name, database.titles(among[0])))
        if similar:
            question = f'No task is called "{name}". Did you mean this?'
            raise self._consent.choose(question, name, similar[:MAX_CHOICES])
        kind = "task"
        if len(among) < len(STATUSES):
            kind = f"{' or '.join(among)} task".replace("pending", "open")
        raise UserError(f'No {kind} matches "{clip(name, 60)}".')

    def _may_mean_finished(self, name: str, among: Sequence[Status]) -> bool:
        """Whether only open tasks are searched, and one that was done today has this very name."""
        if tuple(among) != ("pending",):
            return False
        for task in candidates(name, "completed", self._now):
            recent = task.completed_at and (self._now - task.completed_at).days < 1
            if recent and names.is_exactly(name, task.title):
                return True
        return False

    def _only(self, name: str, tasks: list[Task]) -> list[Task]:
        """The tasks as they are if there is just one. Otherwise the user has to choose."""
        if len(tasks) > 1:
            question = f'Which task do you mean by "{name}"?'
            if name.lower() in THIS_ONE:  # which the user may never have typed
                question = "Which task do you mean?"
            raise self._consent.choose(question, name, tasks[:MAX_CHOICES])
        return tasks


def knows(name: str, now: datetime) -> bool:
    """Whether any task, open or closed, has the words of this name."""
    found = (task for status in STATUSES for task in candidates(name, status, now))
    return any(names.fits(name, task.title) for task in found)


def named(name: str, now: datetime) -> list[Task]:
    """The open tasks whose titles have all the words of this name."""
    return [task for task in candidates(name, "pending", now) if names.fits(name, task.title)]


def has_project(name: str) -> bool:
    return bool(name) and projects.exists(name)


def candidates(name: str, status: Status, now: datetime) -> list[Task]:
    """What the search index offers for a name. It goes by stems, so some only look alike."""
    words = names.key_words(name)
    if not words:
        return []
    return views.page(View(status=status, words=words, words_in="title"), now, _CANDIDATES)


def _pointed_at(words: str, pointers: Pointers) -> Sequence[int]:
    """The ids that "it", "the second one" or "all" stand for. Other words give none."""
    it, listed = pointers.it, pointers.listed
    places = read_places(words)
    # "The last one" is the task just spoken of, if that came after the list.
    is_newer_than_list = len(it) == 1 and it[0] not in listed
    is_pronoun = words.lower() in THIS_ONE or words.lower() in THESE
    if is_pronoun or (places == [-1] and is_newer_than_list):
        if not it:
            raise UserError(f'I don\'t know which task "{words}" is. Give its number or its name.')
        if "both" in words.lower().split() and len(it) > 2:
            raise UserError("Which two? Give their numbers or their names.")
        return it
    if places:
        if not all(-len(listed) <= place < len(listed) for place in places):
            raise UserError(f'"{words}" is not in the list that I last showed. Give its number.')
        return [listed[place] for place in places]
    if words.lower() == "all" and pointers.listed_whole:
        return listed
    return ()


def _by_ids(ids: Sequence[int]) -> list[Task]:
    found = database.get(task_id for task_id in ids if 0 < task_id < MAX_ID)
    if missing := [str(task_id) for task_id in ids if task_id not in found]:
        raise UserError(f"There is no task {clip(', '.join(missing), 60)}.")
    return [found[task_id] for task_id in ids]
