"""A proxy on loopback that passes requests to the real server, and fails those it is told to."""

import json
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import urllib3


@dataclass
class Exchange:
    method: str
    path: str
    body: bytes
    headers: dict
    upstream: str

    def forward(self, body=None):
        """The real server's status and body."""
        response = urllib3.request(
            self.method,
            self.upstream + self.path,
            body=self.body if body is None else body,
            headers=self.headers,
            timeout=120,
            retries=False,
        )
        return response.status, response.data


# A fault takes an exchange and returns a status and a body, or None to cut the connection.


def answer(status, body=b"<html>Gateway error</html>"):
    return lambda exchange: (status, body)


def error(status, kind, reason="injected"):
    return answer(status, json.dumps({"error": {"type": kind, "reason": reason}}).encode())


def drop_request(exchange):
    """The server never sees the request."""


def drop_answer(exchange):
    """The server does the work, and the client never hears of it."""
    exchange.forward()


def limit_size(limit):
    return lambda exchange: (413, b"") if len(exchange.body) > limit else exchange.forward()


def refuse_item(marker, status, kind):
    """Refuse the bulk actions whose lines hold `marker`, and pass the others on."""

    def fault(exchange):
        lines, actions = iter(exchange.body.splitlines(keepends=True)), []
        for line in lines:
            actions.append(line if "delete" in json.loads(line) else line + next(lines))
        passed = b"".join(action for action in actions if marker.encode() not in action)
        real = iter(json.loads(exchange.forward(passed)[1])["items"] if passed else ())
        refused = {"index": {"status": status, "error": {"type": kind, "reason": "injected"}}}
        items = [refused if marker.encode() in action else next(real) for action in actions]
        return 200, json.dumps({"errors": True, "items": items}).encode()

    return fault


class FaultyProxy(ThreadingHTTPServer):
    def __init__(self, upstream):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.upstream = upstream
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.seen = []  # every exchange
        self.injected = 0
        self._rules = []
        self._lock = threading.Lock()

    def inject(self, fault, *, on="", holding="", times=1):
        """Apply `fault` to the next requests whose method and path hold `on`, and body `holding`.

        `times=None` keeps it up until `heal`.
        """
        self._rules.append({"fault": fault, "on": on, "holding": holding.encode(), "left": times})

    def heal(self):
        self._rules = []

    def fault_for(self, exchange):
        with self._lock:
            self.seen.append(exchange)
            for rule in self._rules:
                fits = rule["on"] in f"{exchange.method} {exchange.path}"
                if fits and rule["holding"] in exchange.body and rule["left"] != 0:
                    rule["left"] = rule["left"] and rule["left"] - 1
                    self.injected += 1
                    return rule["fault"]
        return Exchange.forward


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        kept = ("accept", "authorization", "content-type")
        headers = {name: value for name, value in self.headers.items() if name.lower() in kept}
        exchange = Exchange(self.command, self.path, body, headers, self.server.upstream)
        reply = self.server.fault_for(exchange)(exchange)
        if reply is None:
            self.close_connection = True
            return
        self.send_response(reply[0])
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(reply[1])))
        self.end_headers()
        self.wfile.write(reply[1])

    do_GET = do_POST = do_PUT = do_DELETE = relay

    def log_message(self, *arguments):
        pass


@contextmanager
def faulty_proxy(upstream):
    with FaultyProxy(upstream) as proxy:
        threading.Thread(target=proxy.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield proxy
        finally:
            proxy.shutdown()
