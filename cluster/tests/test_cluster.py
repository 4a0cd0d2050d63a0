"""A real scheduler and two workers on loopback. gerenuk-lab and gerenuk must be on the path."""

import contextlib
import json
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest
from distributed import Client

ENGINE = shutil.which("gerenuk")
MATCH = f"match {ENGINE} {ENGINE} --second-option Evaluator=classical --option Hash=1 --adjudicate"


def wait_for(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


class Cluster:
    def __init__(self, folder, stack):
        self.folder, self.stack = folder, stack
        file = folder / "scheduler.json"
        listen = "--host 127.0.0.1 --no-dashboard --dashboard-address 127.0.0.1:0"
        self.start("scheduler", f"{listen} --port 0 --scheduler-file {file}")
        wait_for(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.flags = f"{self.address} {listen} --nthreads 1 --no-nanny --local-directory ."
        self.workers = [self.start("worker", self.flags) for _ in range(2)]
        self.client = stack.enter_context(Client(self.address))
        self.client.wait_for_workers(2)

    def start(self, kind, flags):
        command = [sys.executable, "-m", f"distributed.cli.dask_{kind}", *flags.split()]
        process = subprocess.Popen(command, cwd=self.folder, stderr=subprocess.DEVNULL)
        self.stack.callback(process.wait)
        self.stack.callback(process.kill)
        return process

    def command(self, arguments):
        return f"gerenuk-cluster {arguments} --scheduler {self.address}"

    def jobs(self):
        return [job for worker in self.workers for job in psutil.Process(worker.pid).children()]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with contextlib.ExitStack() as stack:
        yield Cluster(tmp_path_factory.mktemp("workers"), stack)


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(command, status=0):
    done = subprocess.run(command.split(), check=False, capture_output=True, text=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done.stderr if status else done.stdout


def files(folder):
    paths = (path for path in Path(folder).rglob("*") if path.is_file())
    return {path.relative_to(folder): path.read_bytes() for path in paths if path.stem != "effort"}


def test_evolve_gives_the_same_games_networks_and_tallies(cluster):
    evolve = "evolve --generations 2 --games 6 --nodes 20 --width 64 --epochs 1 --device cpu"
    evolve += " --test-pairs 3 --test-nodes 20 --threads 1 --out"
    run(f"gerenuk-lab {evolve} here")
    run(cluster.command(f"{evolve} there"))
    assert files("there") == files("here") and len(files("here")) > 5


@pytest.mark.parametrize(
    "arguments",
    [
        f"{MATCH} --nodes 200 --games 12 --chess960 --shard-pairs 2",
        f"spsa {ENGINE} --tune MultiPV --nodes 100 --games 8 --batch 2 --rate 1 --adjudicate",
    ],
)
def test_games_at_fixed_nodes_end_the_same(cluster, arguments):
    assert run(cluster.command(arguments)) == run(f"gerenuk-lab {arguments}")
    assert files(".") == {}


def test_an_sprt_stops_where_it_would_here_and_leaves_nothing_running(cluster):
    test = f"{MATCH} --nodes 100 --games 9999 --sprt=-400,0"
    result = run(cluster.command(test))
    assert "passed" in result and result == run(f"gerenuk-lab {test}")
    wait_for(lambda: not cluster.jobs() and not any(cluster.client.processing().values()))


def test_a_killed_worker_and_then_a_killed_driver_lose_and_double_nothing(cluster):
    selfplay = "selfplay --seed 3 --shards 30 --games 8 --nodes 60 --device cpu --out"
    driver = subprocess.Popen(cluster.command(f"{selfplay} there").split())

    def done():
        return len(list(Path("there").glob("*.shard")))

    wait_for(lambda: done() >= 2 and psutil.Process(cluster.workers[0].pid).children())
    cluster.workers.pop(0).kill()
    before = done()
    wait_for(lambda: done() >= before + 7)
    driver.kill()
    assert driver.wait() == -signal.SIGKILL and done() < 30
    cluster.workers.append(cluster.start("worker", cluster.flags))
    kept = {path: path.stat().st_mtime_ns for path in Path("there").glob("*.shard")}
    run(cluster.command(f"{selfplay} there"))
    run(f"gerenuk-lab {selfplay} here")
    assert files("there") == files("here")
    assert kept == {path: path.stat().st_mtime_ns for path in kept}


def test_a_killed_match_carries_on_with_each_game_once(cluster):
    match, pgn = f"{MATCH} --nodes 300 --games 40 --shard-pairs 1", Path("games.pgn")
    driver = subprocess.Popen(cluster.command(f"{match} --pgn {pgn}").split())
    wait_for(lambda: pgn.exists() and pgn.read_text().count("[Event ") >= 4)
    driver.kill()
    assert driver.wait() == -signal.SIGKILL
    assert run(cluster.command(f"{match} --pgn {pgn}")) == run(f"gerenuk-lab {match}")
    rounds = [line for line in pgn.read_text().splitlines() if line.startswith("[Round ")]
    assert rounds == [f'[Round "{1 + game // 2}"]' for game in range(40)]


def test_a_workers_fault_is_named(cluster):
    assert 'has no option named "Nope"' in run(cluster.command(f"{MATCH} --option Nope=1"), 1)


def test_with_no_address_it_starts_a_cluster_and_a_device_may_play():
    selfplay = "selfplay --shards 2 --games 1 --nodes 1 --device emulated --out"
    run(f"gerenuk-cluster {selfplay} there")
    run(f"gerenuk-lab {selfplay} here")
    assert files("there") == files("here") and len(files("here")) == 2
