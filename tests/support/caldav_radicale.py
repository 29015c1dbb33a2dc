"""A real Radicale on loopback. The first test that needs it starts it, and it ends with the run."""

import os
import subprocess
import sys
import threading
import time
from pathlib import Path
from unittest import mock
from urllib.parse import unquote
from xml.etree import ElementTree

import psutil
import requests
from filelock import FileLock

from tests.support.caldav import PASSWORD, login_to
from tests.support.cli import ROOT


class Account:
    """Another client's view of an account on a real server."""

    def __init__(self, url, user, home):
        self.url, self.user, self.home = url, user, home
        self.settings = login_to(url, user)
        self._session = requests.Session()
        self._session.auth, self._session.trust_env = (user, PASSWORD), False

    def request(self, method, path, body="", **headers):
        url = f"{self.url}{self.home}{path}"
        answer = self._session.request(method, url, data=body.encode(), headers=headers)
        answer.raise_for_status()
        return answer

    def make(self, name, title=None, kind="VTODO"):
        kinds = "c:supported-calendar-component-set"
        self.request(
            "MKCALENDAR",
            f"{name}/",
            '<c:mkcalendar xmlns="DAV:" xmlns:c="urn:ietf:params:xml:ns:caldav"><set><prop>'
            f'<displayname>{title or name}</displayname><{kinds}><c:comp name="{kind}"/></{kinds}>'
            "</prop></set></c:mkcalendar>",
            **{"Content-Type": "application/xml"},
        )
        return f"{self.url}{self.home}{name}/"

    def store(self, name, text, calendar="task-agent"):
        """None deletes."""
        kind = {"Content-Type": "text/calendar"}
        self.request("PUT" if text else "DELETE", f"{calendar}/{name}", text or "", **kind)

    def texts(self, calendar="task-agent"):
        answer = self.request(
            "REPORT",
            f"{calendar}/",
            '<calendar-query xmlns="urn:ietf:params:xml:ns:caldav"><prop xmlns="DAV:">'
            '<calendar-data xmlns="urn:ietf:params:xml:ns:caldav"/></prop>'
            '<filter><comp-filter name="VCALENDAR"/></filter></calendar-query>',
            **{"Content-Type": "application/xml", "Depth": "1"},
        )
        found = ElementTree.fromstring(answer.content).iterfind("{*}response")
        return {
            unquote(x.findtext("{*}href").rpartition("/")[2]): x.findtext(".//{*}calendar-data")
            for x in found
        }


class Radicale(Account):
    """A new user each time."""

    def __init__(self, shared_folder):
        folder = shared_folder / "radicale"
        folder.mkdir(exist_ok=True)
        user = f"user-{os.urandom(4).hex()}"
        with FileLock(folder / "lock"):
            with (folder / "users").open("a") as users:
                users.write(f"{user}:{PASSWORD}\n")
            if not (folder / "port").exists():
                _start(folder)
        super().__init__(f"http://127.0.0.1:{(folder / 'port').read_text()}", user, f"/{user}/")
        self._shared_folder = shared_folder

    def another_account(self):
        return Radicale(self._shared_folder)


def _start(folder):
    owner = os.environ.get("TEST_RUN", str(os.getpid()))
    command = [sys.executable, "-m", __name__, str(folder), owner]
    with (folder / "log").open("w") as log:
        server = subprocess.Popen(
            command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=log
        )
    _running.append(server)
    port = server.stdout.readline().strip()
    assert port, (folder / "log").read_text()
    (folder / "port").write_bytes(port)


_running = []


def _serve(folder, owner):
    from socketserver import ThreadingMixIn
    from wsgiref.simple_server import WSGIServer, make_server

    import radicale.config

    class Server(ThreadingMixIn, WSGIServer):
        daemon_threads = True

    users = {"htpasswd_filename": str(folder / "users"), "htpasswd_encryption": "plain"}
    settings = radicale.config.load()
    settings.update(
        {
            "auth": {"type": "htpasswd", "delay": "0", **users},
            "storage": {"filesystem_folder": str(folder / "data")},
        },
        "the tests",
    )
    # It tries a symbolic link as it starts, which Wine claims to make and doesn't.
    with mock.patch("os.symlink", side_effect=OSError):
        application = radicale.Application(settings)
    server = make_server("127.0.0.1", 0, application, Server)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print(server.server_port, flush=True)
    while owner.is_running() and owner.status() != psutil.STATUS_ZOMBIE:
        time.sleep(0.3)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), psutil.Process(int(sys.argv[2])))
