"""Starts the real `termtool serve` on a free port, and asks it as a program would."""

import http.client
import json
import subprocess
from contextlib import contextmanager
from dataclasses import dataclass
from urllib.parse import urlsplit

from bs4 import BeautifulSoup
from conftest import PROGRAM


@dataclass
class Reply:
    status: int
    headers: dict
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def rows(self):
        assert self.status == 200, self.text
        return [json.loads(line) for line in self.text.split("\n") if line]


class Server:
    def __init__(self, process):
        self.process, self.address = process, process.stdout.readline().decode().strip()
        assert self.address, process.stderr.read().decode()
        parts = urlsplit(self.address)
        self.port, self.token = parts.port, parts.query.removeprefix("token=")
        self.origin = f"http://127.0.0.1:{self.port}"

    def ask(self, path, body=None, token=True, **headers):
        if token:
            path += f"{'&' if '?' in path else '?'}token={self.token}"
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=120)
        if body is not None:
            headers, body = headers | {"Content-Type": "application/json"}, json.dumps(body)
        try:
            connection.request("GET" if body is None else "POST", path, body, headers)
            response = connection.getresponse()
            return Reply(response.status, dict(response.getheaders()), response.read().decode())
        finally:
            connection.close()

    def page(self, path, status=200):
        reply = self.ask(path)
        page = BeautifulSoup(reply.text, "html.parser")
        assert reply.status == status, (path, page.select(".error") or reply.text)
        return page

    def code(self, page, number, code, **changes):
        """What the page's script sends when a key is pressed on one of its lines."""
        line = page.select(".line")[number]
        sent = {"number": int(line["data-number"]), "hit": line["data-hit"], "code": code}
        sent |= {"was": json.loads(line["data-code"])} | changes
        return self.ask(page.select_one(".concordance")["data-save"], sent)

    def codes(self, path):
        return [json.loads(line["data-code"]) for line in self.page(path).select(".line")]


@contextmanager
def serving(*arguments, program=PROGRAM, **options):
    command = [*program, "serve", *map(str, arguments), "--port", "0", "--no-browser"]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdout=pipe, stderr=pipe, **options) as process:
        try:
            yield Server(process)
        finally:
            process.kill()
        assert b"Traceback" not in (errors := process.stderr.read()), errors.decode()
