"""A small HTTP server on loopback, for the stand-ins to build on."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit


@dataclass
class Request:
    method: str
    path: str
    query: dict
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Response:
    body: object = ""  # text, bytes, or anything else to be sent as JSON
    status: int = 200
    headers: dict = field(default_factory=dict)


class Server:
    """Subclasses write `respond`. Returning None drops the connection without an answer."""

    def __init__(self):
        self.requests = []
        self.closing = threading.Event()  # wait on this to hang until the test ends
        self._http = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._http.owner = self
        self.url = f"http://127.0.0.1:{self._http.server_port}"

    def __enter__(self):
        threading.Thread(target=self._http.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self._http.shutdown()
        self._http.server_close()

    def respond(self, request):
        raise NotImplementedError


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        url = urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("content-length", 0)))
        request = Request(self.command, url.path, dict(parse_qsl(url.query)), self.headers, body)
        self.server.owner.requests.append(request)
        if response := self.server.owner.respond(request):
            with suppress(ConnectionError):
                self._send(response)

    do_GET = do_PUT = do_DELETE = do_POST
    do_PROPFIND = do_PROPPATCH = do_REPORT = do_MKCALENDAR = do_POST

    def _send(self, response):
        body, headers = response.body, response.headers
        if not isinstance(body, str | bytes):
            body, headers = json.dumps(body), {"content-type": "application/json"} | headers
        body = body.encode() if isinstance(body, str) else body
        self.send_response(response.status)
        for name, value in ({"content-length": len(body)} | headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass
