"""The JSON API of `bjmath serve`: the command line's answers, and its refusals."""

import csv
import io
import json
import shlex
import signal
import socket
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlencode, urlsplit

import pytest

import bjmath as bj
from bjmath.web import games, jobs, limits

SMALL = {"rules": "1D SPL0", "penetration": 0.3}


class Reply(NamedTuple):
    status: int
    text: str
    headers: dict

    @property
    def json(self):
        return json.loads(self.text)


def request(address, path, body=None, headers=None, **query):
    connection = HTTPConnection(urlsplit(address).netloc)
    target = f"{path}?{urlencode(query)}" if query else path
    connection.request("GET" if body is None else "POST", target, body, headers or {})
    reply = connection.getresponse()
    found = Reply(reply.status, reply.read().decode(), dict(reply.headers))
    connection.close()
    return found


@pytest.fixture
def get(site):
    return lambda *arguments, **options: request(site, *arguments, **options)


@pytest.mark.parametrize(
    ("path", "command"),
    [
        ("hand?rules=6D+H17&cards=T6&up=T", "hand T6 T --rules '6D H17'"),
        ("hand?cards=8+3&up=6&split=1&chances", "hand '8 3' 6 --split --chances"),
        ("hand?cards=16&up=10&format=csv", "hand 16 10 --format csv"),
        ("hand?cards=A7&up=9&shoe=2D&remove=Ks+5", "hand A7 9 --shoe 2D --remove 'Ks 5'"),
        ("hand?cards=T2&up=3&at-count=hi-lo+6+156", "hand T2 3 --at-count hi-lo 6 156"),
        ("switch?rules=switch&first=T5&second=6T&up=9", "switch T5 6T 9"),
        ("dealer?seen=T6&peeked=true", "dealer --seen T6 --peeked"),
        ("chart", "chart"),
        ("chart?format=csv", "chart --format csv"),
        ("chart?exceptions=1", "chart --exceptions"),
        ("edge?by_up", "edge --by-up"),
        ("side-bet", "side-bet"),
        ("side-bet?bet=21+3&pays=9,9,9,9,9", "side-bet 21+3 --pays 9,9,9,9,9"),
        ("presets", "presets"),
        (
            "count/report?rules=1D+SPL0&cut-card=16&min=10&max=100&bankroll=1e4&others=1",
            "count report '1D SPL0' --cut-card 16 --min 10 --max 100 --bankroll 1e4 --others 1",
        ),
    ],
)
def test_an_answer_is_the_command_lines(get, cli, path, command):
    ran = cli(*shlex.split(command), *([] if "csv" in path else ["--format", "json"]))
    assert ran.status == 0
    assert get(f"/api/{path}")[:2] == (200, ran.stdout)


def test_an_audit_is_the_command_lines(get, cli, tmp_path):
    bj.Game().chart().changed({("hard 16", "T"): "S"}).save(tmp_path / "mine.csv")
    reply = get("/api/audit", (tmp_path / "mine.csv").read_bytes(), name="mine.csv")
    assert reply[:2] == (200, cli("audit", "mine.csv", "--format", "json").stdout)


def test_a_download_keeps_a_files_name_as_text(get):
    reply = get("/api/audit", get("/api/chart").text.encode(), name="=1+1", format="csv")
    assert next(csv.DictReader(io.StringIO(reply.text)))["strategy"] == "'=1+1"


@pytest.mark.parametrize(
    ("path", "field", "cause"),
    [
        ("hand?up=T", "cards", "missing"),
        ("hand?cards=TZ&up=T", "cards", "not a card"),
        ("hand?cards=T6&up=Z", "up", "not a card"),
        ("hand?cards=T6&up=T&up=9", "up", "twice"),
        ("hand?cards=T6&up=T&rule=S17", "rule", "unknown parameter"),
        ("hand?cards=T6&up=T&split=0.5", "split", "whole number"),
        ("hand?cards=T6&up=T&split=9", "split", "allow 3 splits"),
        ("hand?cards=T6&up=T&split=1&doubled=1", "doubled", "doubled hand"),
        ("hand?cards=TT5&up=T&split=1", "cards", "bust"),
        ("hand?cards=T6&up=T&free=maybe", "free", "true or false"),
        ("hand?cards=T6&up=T&rules=S18", "rules", "unknown rule"),
        ("hand?cards=T6&up=T&remove=A%3D99", "remove", "the shoe has 24"),
        ("edge?at-count=hi-lo", "at-count", "the cards left"),
        ("edge?shoe=T%3D2", "shoe", "too small"),
        ("edge?rules=21D", "rules", "at most 1,040 cards"),
        ("edge?rules=switch&at-count=hi-lo+1+99", "at-count", "command line"),
        ("side-bet?bet=top-3&pays=1", "pays", "3 pays"),
        ("shoe?seen=5&rules=CSM", "rules", "fresh shoe"),
        ("shoe?seen=split", "seen", "only a pair"),
        ("count/report?min=5&max=nan", "max", "an amount"),
        ("count/report?min=50&max=5", "max", "below the minimum"),
        ("count/report?min=5&max=50&risk=0.1", "risk", "needs a bankroll"),
        ("count/report?ramp=0%3D1&penetration=75", "penetration", "75%"),
        ("count/report?ramp=0%3D1&others=6&hands=1%3D2", "hands", "7 seats"),
        ("count/report?ramp=0%3D1&rules=10D", "rules", "at most 416 cards"),
        ("count/report?ramp=0%3D1&system=A-T:+-9+9+0+0+0+0+0+0+0+0", "system", "tags up to 3"),
    ],
)
def test_bad_input_is_refused_with_its_cause(get, path, field, cause):
    reply = get(f"/api/{path}")
    assert (reply.status, reply.json["field"]) == (400, field)
    assert cause in reply.json["error"]


def test_no_parameter_names_a_file(get, tmp_path):
    tags, ramp, bet, chart = (tmp_path / f"{name}.csv" for name in ("tags", "ramp", "bet", "chart"))
    tags.write_text("system,A,2,3,4,5,6,7,8,9,T\nmine,-1,1,1,1,1,1,0,0,0,-1\n")
    ramp.write_text("count,bet\n0,1\n2,4\n")
    bet.write_text("line,pay,cards,when\npair,11,player,same face\n")
    bj.Game().chart().save(chart)
    assert bj.Shoe.decks(1).at_count(str(tags), running=0, remaining=40).count
    for path, query in [
        ("count/report", {"system": tags, "ramp": "0=1"}),
        ("count/report", {"system": f"{tags}:mine from 1", "ramp": "0=1"}),
        ("count/report", {"ramp": ramp}),
        ("shoe", {"system": tags}),
        ("edge", {"at-count": f"{tags} 0 40"}),
        ("edge", {"shoe": f"1D at {tags} count 0 with 40 cards left"}),
        ("side-bet", {"bet": bet}),
    ]:
        reply = get(f"/api/{path}", **query)
        assert reply.status == 400 and "names a file" in reply.json["error"], query
    assert "strategy is one of" in get("/api/edge", strategy=chart).json["error"]
    assert "is empty" in get("/api/audit", b"", name=chart).json["error"]
    assert get("/../app.py").status == get("/%2e%2e/app.py").status == 404


def test_another_host_or_origin_is_refused(get, site):
    port = urlsplit(site).port
    for headers in [
        {"Host": f"example.test:{port}"},
        {"Host": "127.0.0.1"},
        {"Origin": "http://example.test"},
        {"Origin": f"http://127.0.0.1:{port + 1}"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ]:
        assert get("/api/presets", headers=headers).status == 403, headers
    own = {"Host": f"localhost:{port}", "Origin": f"http://localhost:{port}"}
    assert get("/api/presets", headers=own).status == 200
    linked = get("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert linked.status == 200
    assert "default-src 'none'" in linked.headers["content-security-policy"]


def test_a_request_past_a_limit_is_refused(get, monkeypatch):
    assert get("/api/shoe", seen="5" * limits.LONGEST_QUERY).status == 414
    # The refusal comes before any of the body is sent.
    assert get("/api/audit", b"", {"Content-Length": str(limits.LARGEST_BODY + 1)}).status == 413
    assert get("/api/audit", b"", {"Transfer-Encoding": "chunked"}).status == 411
    assert (get("/api/simulate").status, get("/api/audit").status) == (404, 405)
    monkeypatch.setattr("bjmath.web.guard.MOST_REQUESTS", 0)
    assert get("/api/presets").status == 429


def test_twenty_clients_each_get_their_own_answer_and_few_games_are_kept(get):
    def evs(fives):
        reply = get("/api/hand", cards="T6", up="T", remove=f"5={fives}")
        return {row["action"]: row["ev"] for row in reply.json["results"][0]["records"]}

    with ThreadPoolExecutor(20) as clients:
        for fives, found in enumerate(clients.map(evs, range(20))):
            assert found == bj.Game("", bj.Shoe.decks(6).without({5: fives})).hand("T6", "T").evs
    assert games.game_of.cache_info().currsize == limits.GAMES_KEPT


def test_other_bets_reuse_the_edges(get, monkeypatch):
    assert get("/api/count/report", **SMALL, ramp="0=1 2=4").status == 200
    monkeypatch.setattr("bjmath.web.api.CounterEdges", lambda *_: pytest.fail("again"))
    _, report = get("/api/count/report", **SMALL, ramp="0=1 2=8").json["results"]
    expected = bj.counter_report("1D SPL0", penetration=0.3, ramp="0=1 2=8")
    assert report["records"][0]["win_rate"] == expected.win_rate


def endless(stopped):
    def work(progress):
        try:
            while True:
                progress(0.25)
                time.sleep(0.005)
        finally:
            stopped.set()

    return work


def test_long_work_is_limited_and_stops_when_nobody_asks(monkeypatch):
    monkeypatch.setattr(limits, "MOST_JOBS", 1)
    queue, stopped = jobs.Jobs(), threading.Event()
    with pytest.raises(jobs.Unfinished):
        queue.result("first", endless(stopped))
    with pytest.raises(limits.Refusal, match="in progress"):
        queue.result("second", lambda progress: 2)
    monkeypatch.setattr(limits, "ABANDONED_SECONDS", 0)
    assert stopped.wait(30)


def test_long_work_has_a_deadline(monkeypatch):
    monkeypatch.setattr(limits, "LONGEST_JOB_SECONDS", 0)
    queue = jobs.Jobs()
    with pytest.raises(limits.Refusal, match="takes over"):
        for _ in range(100):
            with suppress(jobs.Unfinished):
                queue.result("work", endless(threading.Event()))


OPEN_AND_SAY = """
import signal, webbrowser
signal.signal(signal.SIGINT, signal.default_int_handler)  # A background job ignores it.
webbrowser.open = lambda address: print("opened", address, flush=True)
from bjmath.cli import main
main()
"""


def test_the_command_opens_the_page_and_serves_until_it_is_interrupted():
    command = [sys.executable, "-c", OPEN_AND_SAY, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            address = process.stdout.readline().split()[1]
            assert address.startswith("http://127.0.0.1:")
            assert process.stdout.readline().split() == ["opened", address]
            assert request(address, "/api/presets").status == 200
            process.send_signal(signal.SIGINT)
            assert process.wait(30) == 130
        finally:
            process.kill()


def test_a_port_in_use_is_named(cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        ran = cli("serve", "--no-browser", "--port", port)
    assert ran.status == 2
    assert f"cannot listen on port {port}" in ran.stderr
