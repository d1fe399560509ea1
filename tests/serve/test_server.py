"""Starting and stopping, who may ask, and the limits."""

import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest
from conftest import PROGRAM, needs_posix, write_files
from serve.served import Server, serving

from termtool.base.limits import MAX_REQUEST_BYTES
from termtool.serve.stopping import Stopped, Watch


@pytest.fixture(scope="module")
def server(tales, tmp_path_factory):
    with serving("-d", tales, cwd=tmp_path_factory.mktemp("serve")) as running:
        yield running


def test_a_folder_is_built_and_served_and_a_later_run_is_seen(tt):
    write_files("texts", {"a.txt": "the cat sat", "b.txt": "the dog", "c.xyz": "?"})
    with serving("texts") as server:
        home = server.page("/")
        assert (home.h1.text, home.dd.text) == ("texts", "2") and "c.xyz" in home.ul.text
        assert server.page("/kwic?q=cat").select_one(".command code").text == "termtool kwic cat"
        write_files("texts", {"d.txt": "a cat"})
        time.sleep(4 if os.name == "nt" else 0)  # until it has let go of the files
        tt("run", "texts")
        assert server.ask("/freq.jsonl?q=cat").rows[0]["hits"] == 2
        assert len(server.ask("/similar.jsonl?doc=d.txt").rows) == 1
    assert sorted(os.listdir()) == ["termtool-out", "texts"]


@needs_posix("a process's list of sockets")
def test_it_listens_on_loopback_alone(server):
    sockets = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize("path", ["/", "/kwic?q=king", "/kwic.csv?q=king", "/static/page.js", "/x"])
def test_nothing_is_given_without_the_token(server, path):
    wrong = f"{path}{'&' if '?' in path else '?'}token=é{server.token[1:]}".replace("é", "%C3%A9")
    for reply in server.ask(path, token=False), server.ask(wrong, token=False):
        assert reply.status == 403 and "token" in reply.json["error"]
    assert server.ask(path, token=False, Cookie=f"termtool-{server.port}=x").status == 403


def test_a_browser_trades_the_token_for_a_cookie(server):
    reply = server.ask("/kwic?q=king", Accept="text/html")
    assert (reply.status, reply.headers["Location"]) == (302, "/kwic?q=king")
    cookie = reply.headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Strict" in cookie
    page = server.ask("/kwic?q=king", token=False, Cookie=cookie.split(";")[0])
    assert page.status == 200 and server.token not in page.text
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]


def test_another_host_is_refused(server):
    for host in "rebound.example", f"rebound.example:{server.port}", "127.0.0.1:1":
        assert server.ask("/freq.jsonl?q=king", Host=host).status == 403
    assert server.ask("/freq.jsonl?q=king", Host=f"localhost:{server.port}").status == 200


def test_a_write_from_another_origin_is_refused(server):
    cookie = f"termtool-{server.port}={server.token}"
    for origin in {"Origin": "http://other.example"}, {"Origin": "http://127.0.0.1:1"}, {}:
        assert server.ask("/kwic.code?q=king", {}, False, Cookie=cookie, **origin).status == 403
    assert server.ask("/kwic.code?q=king", {}, Origin="null").status == 403
    own = server.ask("/kwic.code?q=king", {}, False, Cookie=cookie, Origin=server.origin)
    assert own.status == 400  # it is let in, and is then found to be empty


def test_no_parameter_names_a_path(server, tmp_path):
    secret = tmp_path / "secret.csv"
    secret.write_text("doc,start,end\nhush,1,2\n")
    for asked in [
        "freq.jsonl?lexicon={}",
        "kwic.jsonl?from={}",
        "kwic.jsonl?from=../secret",
        "kwic.jsonl?q=king&where=doc%3D@{}",
        "keywords.jsonl?a=doc%3D@{}",
        "keywords.jsonl?reference={}",
        "terms.jsonl?stop-file={}",
        "similar.jsonl?file={}",
        "search.jsonl?queries={}",
        "kwic.jsonl?q=king&output={}",
        "kwic.jsonl?q=king&input={}",
    ]:
        reply = server.ask("/" + asked.format(secret.as_posix()))
        assert reply.status in (400, 422) and "hush" not in reply.text, asked


def test_a_request_past_the_limit_of_size_is_refused(server):
    assert server.ask("/kwic.jsonl?q=" + "a" * MAX_REQUEST_BYTES).status == 431
    assert server.ask("/kwic.code?q=king", "a" * MAX_REQUEST_BYTES).status == 413


@pytest.mark.parametrize(("seconds", "has_gone"), [(0, False), (60, True)])
def test_a_question_is_stopped_when_its_time_is_up_or_its_asker_has_gone(seconds, has_gone):
    watch, ends = Watch(seconds), []

    def question():
        with pytest.raises(Stopped), watch.over(lambda: has_gone):
            while True:
                sum(range(1000))
        ends.append("stopped")

    thread = threading.Thread(target=question, daemon=True)
    thread.start()
    while thread.is_alive():
        watch.stop_overdue()
        thread.join(0.01)
    assert ends == ["stopped"] and watch.is_idle


def test_a_slow_question_blocks_no_other_and_ends_when_its_asker_goes(tt):
    tt.index(["the cat"])
    Path("slow.py").write_text(
        "import pathlib, time\n"
        "from termtool.cli.main import main\n"
        "from termtool.questions.counts.terms import Terms\n"
        "usual = Terms.answer\n"
        "def answer(self, corpus):\n"
        "    try:\n"
        "        while self.ngram == 2: pathlib.Path('began').touch(); time.sleep(0.01)\n"
        "    finally:\n"
        "        if self.ngram == 2: pathlib.Path('ended').touch()\n"
        "    return usual(self, corpus)\n"
        "Terms.answer = answer\n"
        "main()\n"
    )

    def wait_for(name):
        assert any(Path(name).exists() or time.sleep(0.05) for _ in range(1200))

    with serving(program=[sys.executable, "slow.py"]) as server:
        with socket.create_connection(("127.0.0.1", server.port)) as slow:
            target = f"/terms.jsonl?ngram=2&token={server.token}"
            slow.sendall(f"GET {target} HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\n\r\n".encode())
            wait_for("began")
            assert server.ask("/freq.jsonl?q=cat").rows and not Path("ended").exists()
        wait_for("ended")
        assert server.ask("/freq.jsonl?q=cat").rows


def test_each_obstacle_has_its_message(tt, tales, monkeypatch):
    assert "termtool serve texts/" in tt("serve", "--port", 0, code=2).err
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"port {port} is in use" in tt("serve", "-d", tales, "--port", port, code=1).err
    monkeypatch.setitem(sys.modules, "waitress", None)
    assert "[serve]" in tt("serve", "-d", tales, code=2).err


@needs_posix("signals")
def test_with_no_browser_it_says_so_and_ctrl_c_stops_it(tales):
    pipe, command = subprocess.PIPE, [*PROGRAM, "serve", "-d", tales, "--port", "0"]
    bare = {name: value for name, value in os.environ.items() if name.startswith("PYTHON")}

    def as_in_a_terminal():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(
        command, stdout=pipe, stderr=pipe, env=bare | {"PATH": ""}, preexec_fn=as_in_a_terminal
    ) as process:
        try:
            assert Server(process).ask("/").status == 200
            assert any(b"no browser" in line for line in process.stderr)
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()
