"""Sync beside vdirsyncer on a real Radicale, and then with it and todoman on Xandikos."""

import json
import re
import resource
import shutil
import socket
import socketserver
import statistics
import subprocess
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from benchmarks import lists
from benchmarks.bench import Bench
from benchmarks.report import row, section, skip
from tests.support.caldav import PASSWORD, edited, item, login_to
from tests.support.caldav_radicale import Account, Radicale

SIZE = 5_000
RUNS = 5

_PAIR = """
[general]
status_path = "{folder}/status"
[pair tasks]
a = "here"
b = "there"
collections = null
conflict_resolution = {resolution}
[storage here]
type = "filesystem"
path = "{folder}/lists/tasks"
fileext = ".ics"
[storage there]
type = "caldav"
url = "{url}"
username = "{user}"
password = "{password}"
"""
_REQUEST = re.compile(rb"(?:PROPFIND|REPORT|GET|PUT|DELETE) /\S* HTTP/1")


class Meter(socketserver.ThreadingTCPServer):
    """Passes traffic on to a port on loopback, and counts it, headers included."""

    daemon_threads = True

    def __init__(self, port: int) -> None:
        super().__init__(("127.0.0.1", 0), _Relay)
        self.port, self.bytes, self.requests = port, 0, 0
        self.url = f"http://127.0.0.1:{self.server_address[1]}"
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def relay(self, source: socket.socket, target: socket.socket) -> None:
        with suppress(OSError):
            while data := source.recv(2**16):
                self.bytes += len(data)
                self.requests += bool(_REQUEST.match(data))
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)


class _Relay(socketserver.BaseRequestHandler):
    server: Meter

    def handle(self) -> None:
        with socket.create_connection(("127.0.0.1", self.server.port)) as onward:
            sending = (self.request, onward)
            threading.Thread(target=self.server.relay, args=sending, daemon=True).start()
            self.server.relay(onward, self.request)


class Client:
    def __init__(self, bench: Bench, command: Sequence[str], env: dict[str, str]) -> None:
        self.bench, self.command, self.env = bench, command, env

    def run(self, *arguments: str) -> "subprocess.CompletedProcess[str]":
        command = [*self.command, *arguments]
        return subprocess.run(command, env=self.env, input="", capture_output=True, text=True)

    def cpu_to_sync(self) -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        self.run("sync").check_returncode()
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


class Ours(Client):
    def __init__(self, bench: Bench, name: str, url: str, user: str) -> None:
        super().__init__(bench, bench.ours, bench.on(name, **login_to(url, user)))

    def tasks(self) -> list[dict[str, Any]]:
        return [task for task in json.loads(self.run("export").stdout) if not task["deleted_at"]]


class Vdirsyncer(Client):
    def __init__(self, bench: Bench, name: str, url: str, user: str, wins: str = "") -> None:
        self.home = bench.folder / name
        self.folder = self.home / "lists" / "tasks"
        self.folder.mkdir(parents=True)
        resolution = json.dumps(f"{wins} wins" if wins else None)
        (self.home / "config").write_text(
            _PAIR.format(
                folder=self.home, resolution=resolution, url=url, user=user, password=PASSWORD
            )
        )
        super().__init__(bench, ["vdirsyncer", "-c", str(self.home / "config")], bench.env)
        self.run("discover").check_returncode()

    def files(self) -> list[Path]:
        return sorted(self.folder.glob("*.ics"))


def run(bench: Bench) -> None:
    section("Sync, beside vdirsyncer")
    if missing := [name for name in ("vdirsyncer", "xandikos", "todo") if not shutil.which(name)]:
        skip("this part", ", ".join(missing))
        return
    account = Radicale(bench.folder)
    _different_fields(bench, account)
    _vanishing(bench, account)
    _costs(bench, account)
    section("Sync on Xandikos, with todoman and vdirsyncer as the other client")
    with _xandikos(bench) as other_account:
        _with_todoman(bench, other_account)


def _different_fields(bench: Bench, account: Account) -> None:
    """Our one-shot command would send its edit at once, so that is made with sync turned off."""
    for name in ("ours", "", "a"):
        folder = f"fields-{name}"
        url = account.make(folder)
        account.store("1.ics", item(1, "Mow"), folder)
        if name == "ours":
            client: Client = Ours(bench, folder, url, account.user)
            client.run("sync")
            bench.run([*bench.ours, "rename 1 to Weed"], bench.on(folder))
        else:
            client = peer = Vdirsyncer(bench, folder, url, account.user, wins=name)
            peer.run("sync")
            peer.files()[0].write_text(item(1, "Weed"))
        account.store("1.ics", edited(account.texts(folder)["1.ics"], PRIORITY="1"), folder)
        status, text = client.run("sync").returncode, account.texts(folder)["1.ics"]
        kept = ("SUMMARY:Weed" in text) + ("PRIORITY:1" in text)
        who = {"ours": "Task Agent", "": "vdirsyncer", "a": 'vdirsyncer, "a wins"'}[name]
        row(f"Two fields on two sides: {who}", f"{kept} of 2 on the server, exit code {status}")


def _vanishing(bench: Bench, account: Account) -> None:
    url = account.make("vanishing")
    for number in range(10):
        account.store(f"{number}.ics", item(number, f"Task {number}"), "vanishing")
    ours = Ours(bench, "vanishing", url, account.user)
    peer = Vdirsyncer(bench, "vanishing", url, account.user)
    for client in (ours, peer):
        client.run("sync")
    for number in range(9):
        account.store(f"{number}.ics", None, "vanishing")
    asks = json.loads(ours.run("--json", "sync").stdout)["question"]
    peer.run("sync")
    row("9 of 10 vanish: Task Agent", f"{len(ours.tasks())} are left; asks: {asks}")
    row("9 of 10 vanish: vdirsyncer", f"{len(peer.files())} are left")


def _costs(bench: Bench, account: Account) -> None:
    calendar = bench.run([*bench.ours, "export", "--format", "ics"], lists.ours(bench, SIZE))
    account.request("PUT", "large/", calendar, **{"Content-Type": "text/calendar"})
    meter = Meter(int(account.url.rpartition(":")[2]))
    url = f"{meter.url}{account.home}large/"
    figures: dict[tuple[str, str], list[tuple[float, int, int]]] = {}
    for number in range(RUNS):
        ours = Ours(bench, f"large-{number}", url, account.user)
        peer = Vdirsyncer(bench, f"large-{number}", url, account.user)
        for job in ("First download", "No change"):
            for who, client in (("Task Agent", ours), ("vdirsyncer", peer)):
                meter.bytes = meter.requests = 0
                seconds = client.cpu_to_sync()
                figures.setdefault((job, who), []).append((seconds, meter.bytes, meter.requests))
        assert len(ours.tasks()) == len(peer.files()) == SIZE
    for (job, who), runs in figures.items():
        seconds, size, requests = map(statistics.median, zip(*runs, strict=True))
        cost = f"{seconds:.2f} s of CPU, {size / 1000:,.1f} kB, {requests} requests"
        row(f"{job}, {SIZE:,} tasks: {who}", cost)
    meter.shutdown()


@contextmanager
def _xandikos(bench: Bench) -> Iterator[Account]:
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    data = str(bench.folder / "xandikos")
    command = ["xandikos", "serve", "-d", data, "--defaults", "-l", "127.0.0.1", "-p", str(port)]
    quiet = subprocess.DEVNULL
    with subprocess.Popen(command, env=bench.env, stdout=quiet, stderr=quiet) as server:
        try:
            while server.poll() is None and not _is_listening(port):
                time.sleep(0.1)
            yield Account(f"http://127.0.0.1:{port}", "user", "/user/calendars/")
        finally:
            server.terminate()


def _is_listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def _with_todoman(bench: Bench, account: Account) -> None:
    laptop, desktop = (Ours(bench, name, account.url, "user") for name in ("laptop", "desktop"))
    for message in ("add Bins every day at 7pm #home", "1 takes 10 minutes", "add Rent tomorrow"):
        laptop.run(message)
    laptop.run("sync")
    peer = Vdirsyncer(bench, "todoman", f"{account.url}{account.home}calendar/", "user", wins="a")
    settings = peer.home / "todoman.py"
    settings.write_text(f'path = "{peer.home}/lists/*"\ndefault_list = "tasks"\ndefault_due = 0\n')
    todoman = Client(bench, ["todo", "-c", str(settings)], bench.env)

    def seen() -> dict[str, dict[str, Any]]:
        return {x["summary"]: x for x in json.loads(todoman.run("--porcelain", "list").stdout)}

    def everywhere() -> dict[str, dict[str, Any]]:
        for client in (peer, laptop, desktop, laptop, peer):
            client.run("sync").check_returncode()
        here, there = (_by_uid(machine.tasks()) for machine in (laptop, desktop))
        assert here == there
        open_tasks = [task for task in here.values() if task["status"] == "pending"]
        assert sorted(task["title"] for task in open_tasks) == sorted(seen())
        return {task["title"]: task for task in open_tasks}

    def check(what: str, is_right: object) -> None:
        row(what, "right" if is_right else "WRONG")

    first = everywhere()
    check("todoman sees the dates", all(each["due"] for each in seen().values()))
    todoman.run("new", "--location", "Shed", "--priority", "high", "Oil the chain")
    check("Its new task arrives", everywhere()["Oil the chain"]["priority"] == "high")
    desktop.run("rename Oil the chain to Oil it")
    everywhere()
    check("Its location survives our edit", seen()["Oil it"]["location"] == "Shed")
    todoman.run("edit", str(seen()["Rent"]["id"]), "--priority", "low")
    peer.run("sync")
    laptop.run("rename Rent to Pay rent")
    check("Two fields on two sides", everywhere()["Pay rent"]["priority"] == "low")
    todoman.run("done", str(seen()["Bins"]["id"]))
    was, bins = first["Bins"], everywhere()["Bins"]
    kept = all(bins[field] == was[field] for field in ("series", "project", "estimate", "due_time"))
    check("A repeat ticked off there is the same series", kept and bins["streak"] == 1)
    todoman.run("done", str(seen()["Bins"]["id"]))
    desktop.run("done Bins")
    check(
        "Ticked off on both, it has one successor", everywhere()["Bins"]["series"] == was["series"]
    )
    todoman.run("delete", "--yes", str(seen()["Oil it"]["id"]))
    check("Its deletion arrives", "Oil it" not in everywhere())
    laptop.run("share #home")
    desktop.run("sync")
    shared = [task for task in desktop.tasks() if task["project"] == "home"]
    check("A project gets its own list", len(shared) == len(account.texts("home")) > 0)


def _by_uid(tasks: list[dict[str, Any]]) -> dict[str, dict[str, Any]]:
    return {task["uid"]: {**task, "id": None} for task in tasks}
