"""`bjmath serve` in a process of its own, asked at this machine's own address."""

import json
import os
import random
import statistics
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from time import perf_counter
from urllib.parse import urlencode, urlsplit

import pytest

import bjmath as bj

SHOES = int(os.environ.get("BJMATH_SERVER_SHOES", 10_000))
CLIENTS = 20
RULES = "6D H17"


@pytest.fixture(scope="module")
def server():
    """The server's process and its host."""
    command = [sys.executable, "-m", "bjmath", "serve", "--port", "0", "--no-browser"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        yield process, urlsplit(process.stdout.readline().split()[1]).netloc
        process.terminate()


def shoes(number, seed):
    """Different shoes, as text: six decks less up to 12 cards of each rank."""
    draw, found = random.Random(seed), {}
    while len(found) < number:
        counts = (str(full - draw.randint(0, 12)) for full in bj.Shoe.decks(6).counts)
        found["A-T: " + " ".join(counts)] = None
    return list(found)


def served(connection, shoe):
    query = urlencode({"rules": RULES, "shoe": shoe, "cards": "T6", "up": "T"})
    connection.request("GET", f"/api/hand?{query}")
    (result,) = json.load(connection.getresponse())["results"]
    return {row["action"]: row["ev"] for row in result["records"]}


def direct(shoe):
    return bj.Game(RULES, bj.Shoe.parse(shoe)).hand("T6", "T").evs


def seconds(function, *arguments):
    start = perf_counter()
    function(*arguments)
    return perf_counter() - start


def megabytes(process):
    return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(process.pid)])) / 1024


def test_a_hand_on_a_new_shoe(server, figure):
    connection = HTTPConnection(server[1])
    warming, *new = shoes(SHOES // 20 + 1, seed=1)
    assert direct(warming) == served(connection, warming)
    times = [(seconds(served, connection, shoe), seconds(direct, shoe)) for shoe in new]
    figure("A hand on a new shoe, served", 1000 * statistics.median(t for t, _ in times), "ms")
    extra = statistics.median(through - alone for through, alone in times)
    figure("  more than the library takes", 1000 * extra, "ms", "at most 10")


def test_many_clients_at_once(server, figure):
    def client(own):
        connection = HTTPConnection(server[1])
        return {shoe: served(connection, shoe) for shoe in own}

    expected = {shoe: direct(shoe) for shoe in shoes(SHOES // 5, seed=2)}
    start = perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        answers = list(pool.map(client, (list(expected)[n::CLIENTS] for n in range(CLIENTS))))
    rate = len(expected) / (perf_counter() - start)
    assert {shoe: evs for each in answers for shoe, evs in each.items()} == expected
    figure(f"Hands a second for {CLIENTS} clients at once, all right", rate)


def test_memory_over_many_shoes(server, figure):
    process, host = server
    connection, sizes = HTTPConnection(host), []
    for number, shoe in enumerate(shoes(SHOES, seed=3), 1):
        served(connection, shoe)
        if number in (SHOES // 10, SHOES):
            sizes.append(megabytes(process))
    figure(f"The server's memory after {SHOES // 10:,} shoes", sizes[0], "MB")
    figure(f"  after {SHOES:,}", sizes[1], "MB", "the same")
    assert sizes[1] < 1.1 * sizes[0]
