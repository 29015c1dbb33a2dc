"""Seeded histories of three machines and a phone app, with kills and outages, and their check.

Every value that is written is new, so the check can tell what became of each. It knows nothing of
how sync works: a value may be gone only if someone who had seen it replaced it, or if it lost to
one that was written without sight of it and is still in some machine's history.
"""

import base64
import random
from collections import Counter
from contextlib import contextmanager, suppress
from unittest import mock
from urllib.parse import urlsplit

from msgspec.structs import asdict, replace

import database
from assistant import clock
from assistant.errors import UserError
from assistant.storage import backups, connection, erasing, journal, restoring, unsent
from assistant.sync import lists, local, rounds, vanished
from assistant.sync.caldav import account
from assistant.tasks.task import Task
from assistant.toolkit import Call, Conversation, Request
from tests.support.caldav import HOME, PASSWORD, USER, Calendars, edited, login_to, unfolded
from tests.support.in_process import InProcess
from tests.support.server import Request as HttpRequest

START = 1_799_067_600  # 4 January 2027
STEPS = 70
FIELDS = ("title", "description", "estimate", "deadline", "tags")


class Killed(BaseException):
    pass


class History:
    def __init__(self, seed, folder):
        self.random = random.Random(seed)
        self.server = Calendars()
        self.server.make()
        self.server.has_tokens = self.random.random() < 0.8
        self.server.gives_etags = self.random.random() < 0.8
        self.server.page = self.random.choice([None, 2])
        self.machines = [InProcess(folder / name) for name in "abc"]
        for machine in self.machines:
            machine.env |= login_to(f"http://127.0.0.1:9{HOME}tasks/")  # never connected to
        self.seconds = self.count = 0
        self.risk = 0  # of a fault at each request and commit
        self.meanwhile = None
        self.written, self.replaced = [], set()  # as (line of tasks, field, value)
        self.added, self.removed, self.parted = set(), set(), set()
        self.faults = Counter()

    def run(self):
        with (
            mock.patch.object(account.Account, "_send", self._send),
            mock.patch("os.urandom", self.random.randbytes),
            mock.patch.object(connection.sqlite3, "connect", _without_waiting_for_the_disk),
        ):
            machine, backed_up = self.machines[0], self.random.randrange(STEPS)
            backup = backups.folder(machine.database) / "2027-01-01.db"
            for step in range(STEPS):
                self._step()
                if step == backed_up:
                    self._back_up(machine, backup)
            self._settle()
            self._check()
            self._check_restoring(machine, backup)

    def _back_up(self, machine, backup):
        with self.on(machine):
            connection.connect()
            backup.parent.mkdir()
            backups.copy(machine.database, backup)

    def _check_restoring(self, machine, backup):
        """It changes nothing on the server, and this machine comes to agree with that again."""
        with self.on(machine):
            self.meanwhile = None
            before, version = _live_facts(), self.server.version
            restoring.restore(machine.database, backup, clock.now())
            rounds.sync()
            in_question = {task.uid for task in vanished.held()}
            assert self.server.version == version, "the backup has changed the server"
            assert _live_facts(without=in_question) == before

    @contextmanager
    def on(self, machine):
        self.seconds += self.random.choice([0, 1, 60, 3600, 3600, 40_000])
        with machine.running(), mock.patch("time.time", lambda: START + self.seconds):
            yield

    def _step(self):
        machine, roll = self.random.choice(self.machines), self.random.random()
        with self.on(machine):
            if roll < 0.08:
                self._on_the_phone()
            elif roll < 0.55:
                self._act(machine)
            else:
                self.risk = self.random.choice([0, 0, 0.1, 0.3])
                with suppress(Killed, account.ServerError):
                    if roll > 0.985:
                        self._share()
                    self._sync(machine)
                self.risk, self.meanwhile = 0, None

    def _share(self):
        with rounds.alone(0) as login:
            lists.tie(login, "shared", None)

    def _sync(self, machine):
        def killed_half_way(changes, author):
            written = receive(changes, author)
            if self.random.random() < self.risk:
                self.faults["kills"] += 1
                raise Killed
            return written

        receive = database.receive
        self.meanwhile = lambda: self.random.choice(
            [self._on_the_phone, lambda: self._act(machine)]
        )()
        with mock.patch.object(database, "receive", killed_half_way):
            outcome = rounds.sync(manner=rounds.Manner.ASKED)
        vanished.release(vanished.held())  # "no, keep them"
        return outcome

    def _send(self, method, url, body, headers, silence):
        if self.risk and self.random.random() < 0.1 and self.meanwhile:
            self.meanwhile()
        is_struck, arrives = self.random.random() < self.risk, self.random.random() < 0.5
        login = base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()
        request = HttpRequest(
            method, urlsplit(url).path, {}, {"Authorization": f"Basic {login}", **headers}, body
        )
        answer = self.server.respond(request) if arrives or not is_struck else None
        if is_struck:
            is_kill = self.random.random() < 0.5
            self.faults["kills" if is_kill else "outages"] += 1
            raise Killed if is_kill else account.ServerError("Down.")
        return account.Response(url, answer.status, answer.headers, answer.body.encode())

    def _act(self, machine):
        """One thing that a person does. What it did is read back from the list."""
        before = {task.uid: task for task in database.all_tasks()}
        request = Request(message="a step", conversation=Conversation(machine.home.name))
        with suppress(UserError):  # such as a loop
            self._change(list(before.values()), request)
        after = {task.uid: task for task in database.all_tasks()}
        for uid in before.keys() | after.keys():
            self._note(before.get(uid), after.get(uid))

    def _change(self, tasks, request):
        author, pick = request.author(), self.random.choice
        open_tasks = [task for task in tasks if task.status == "pending"]
        closed = [task for task in tasks if task.status != "pending"]
        kind = pick("add add edit edit edit edit link move done done delete reopen undo".split())
        if kind == "add" or not open_tasks:
            task = Task(title=self._value("title"), created_at=clock.utc(author.now))
            if self.random.random() < 0.4:
                task = replace(task, repeat="FREQ=DAILY", due_date=author.now.date())
            database.save([task], author)
        elif kind == "edit":
            task, field = pick(open_tasks), pick(FIELDS)
            value = (*task.tags, self._value(field)) if field == "tags" else self._value(field)
            database.save([replace(task, **{field: value})], author)
        elif kind == "link":
            task, other = pick(open_tasks), pick(open_tasks)
            link = pick([{"parent_id": other.id}, {"blocked_by": (other.id,)}])
            if not (task.series or other.series):
                database.save([replace(task, **link)], author)
        elif kind == "move":
            database.save([replace(pick(open_tasks), project=pick(["shared", None]))], author)
        elif kind == "done":
            database.complete([pick(open_tasks)], author)
        elif kind == "delete":
            database.delete([pick(open_tasks)], author)
            if self.random.random() < 0.1:
                self.removed |= {_line(task) for task in erasing.trash()}
                erasing.erase(erasing.trash(), author.now)
        elif kind == "reopen" and closed:
            database.reopen([pick(closed)], author)
        elif kind == "undo":
            import task_agent

            yes = replace(request.options, yes=True)
            task_agent.respond(replace(request, calls=[Call("undo")], options=yes))

    def _on_the_phone(self):
        calendar = self.random.choice(sorted(self.server.calendars))
        texts = sorted(self.server.texts(calendar).items(), key=lambda pair: _title(pair[1]))
        texts = [pair for pair in texts if "STATUS:NEEDS-ACTION" in pair[1]]
        if not texts:
            return
        name, text = self.random.choice(texts)
        lines = dict(line.partition(":")[::2] for line in unfolded(text).splitlines())
        line, stamp = (
            lines.get("X-TASK-AGENT-SERIES", lines["UID"]),
            f"{clock.utc(clock.now()):%Y%m%dT%H%M%SZ}",
        )
        if self.random.random() < 0.3:
            text = edited(text, STATUS="COMPLETED", COMPLETED=stamp)
        else:
            title = self._value("title")
            self.replaced.add((line, "title", _title(text)))
            self.written.append((line, "title", title))
            text = edited(text, SUMMARY=title)
        self.server.store(name, edited(text, LAST_MODIFIED=stamp), calendar)

    def _value(self, field):
        self.count += 1
        if field == "estimate":
            return self.count
        if field == "deadline":
            return clock.now().date().replace(year=2030 + self.count, day=1)
        return f"{field}{self.count:03}"

    def _note(self, before, after):
        line = _line(after or before)
        if before is None:
            self.added.add(line)
        if after is None or (after.status == "deleted" and before.status != "deleted"):
            self.removed.add(line)
        if before and after and before.series and not after.series:
            self.parted.add(line)  # reopened where its series was not known
        had, has = _values(before), _values(after)
        self.replaced |= {(line, *each) for each in had - has}
        self.written += [(line, *each) for each in has - had]

    def _settle(self):
        for _ in range(6):
            version = self.server.version
            for machine in self.machines:
                with self.on(machine):
                    self.meanwhile = None
                    outcome = self._sync(machine)
                    assert not outcome.faults, outcome.faults
                    version -= bool(outcome.received or unsent.mark())
            if version == self.server.version:
                return
        raise AssertionError("The machines never came to rest.")

    def _check(self):
        views, remembered = [], set()
        for machine in self.machines:
            with self.on(machine):
                tasks = list(database.all_tasks())
                live = [task for task in tasks if task.status != "deleted"]
                views.append(facts(local.travelling(live)))
                for task in tasks:
                    for entry, change in journal.history(task.id, 1000):
                        if entry.message == journal.CONFLICT:
                            remembered |= {(_line(task), *x) for x in _values(change.before)}
        for other in views[1:]:
            assert other == views[0], other ^ views[0]

        texts = [t for name in self.server.calendars for t in self.server.texts(name).values()]
        assert len(texts) == len(live), "the server has a twin, or lacks a task"
        lines = Counter(_line(task) for task in live if task.status == "pending")
        lines -= Counter(self.parted)
        assert max(lines.values(), default=1) == 1, f"twins in {lines.most_common(1)}"
        kept = self.added - self.removed - self.parted
        lost = kept - {_line(task) for task in live}
        assert not lost, f"{lost} were lost"
        for line in kept & {task.series for task in live}:
            assert lines[line] == 1, f"the series {line} has ended"

        held = {(_line(task), *each) for task in live for each in _values(task)}
        for edit in self.written:
            if edit[0] in kept and edit not in self.replaced:
                assert edit in held or edit in remembered, f"{edit} was lost"


_connect = connection.sqlite3.connect


def _without_waiting_for_the_disk(*arguments, **named):
    """Kills here are exceptions, and the power stays on."""

    class Connection(connection.sqlite3.Connection):
        def execute(self, statement, *values):
            return super().execute(
                statement.replace("synchronous = FULL", "synchronous = 0"), *values
            )

    return _connect(*arguments, **named, factory=Connection)


def _live_facts(without=()):
    live = (task for task in database.all_tasks() if task.status != "deleted")
    return facts(local.travelling([task for task in live if task.uid not in without]))


def _line(task):
    """A task, or all the occurrences of a series."""
    return task.series or task.uid


def _values(task):
    if task is None:
        return set()
    found = {(field, getattr(task, field)) for field in ("title", "estimate")}
    found |= {("tags", tag) for tag in task.tags}
    found.add(("deadline", task.deadline and task.deadline.year))  # its day moves with a series
    found |= {("description", line) for line in task.description.splitlines()}
    return {(field, value) for field, value in found if value and "\n" not in str(value)}


def _title(text):
    return unfolded(text).partition("SUMMARY:")[2].partition("\n")[0]


def facts(todos):
    """A link to a task in the trash is of no account, and not every machine has that task."""
    uids, facts = {todo.task.uid for todo in todos}, set()
    for todo in todos:
        fields = asdict(todo.task) | {"tags": frozenset(todo.task.tags)}
        fields["parent"] = todo.parent if todo.parent in uids else None
        fields["blockers"] = frozenset(todo.blockers) & uids
        facts |= {(todo.task.uid, *field) for field in fields.items()}
    return facts
