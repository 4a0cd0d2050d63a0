"""Carries the lab's jobs to Dask's workers, and their results back.

It reads requests on standard input and writes replies on standard output, as docs/cluster.md
describes. It keeps nothing: the lab knows what is done, and Dask runs a lost worker's jobs again.
"""

import hashlib
import json
import logging
import os
import signal
import sys
import threading
import time
import uuid
from pathlib import Path
from typing import Any, BinaryIO

import cloudpickle
import dask.config
from dask.system import CPU_COUNT
from distributed import Client, Future, LocalCluster

from . import worker

SECONDS_BETWEEN_CENSUSES = 2.0
SECONDS_TO_CLOSE = 10.0
SETTINGS = {
    # The programs and networks travel inside tasks, so that no lost worker can take them along.
    "distributed.admin.large-graph-warning-threshold": "1GB",
    # Only a local cluster heeds this. Its workers wait for programs, so there is little to profile.
    "distributed.worker.profile.enabled": False,
}


class Dispatcher:
    def __init__(self, client: Client, replies: BinaryIO) -> None:
        self.client = client
        self.replies = replies
        self.lock = threading.Lock()
        self.run_id = uuid.uuid4().hex
        self.files: dict[tuple[str, int, int], Future[Any]] = {}
        self.running: dict[int, Future[Any]] = {}

    def reply(self, heading: dict[str, object], body: bytes = b"") -> None:
        with self.lock:
            try:
                self.replies.write(json.dumps(heading).encode() + b"\n" + body)
                self.replies.flush()
            except BrokenPipeError:
                pass  # The lab has gone, and the end of its requests will say so.

    def report_slots(self) -> None:
        """Tells the lab how many jobs can run at once, whenever that changes."""
        known = None
        while True:
            try:
                slots = sum(self.client.nthreads().values())
            except (OSError, RuntimeError) as cause:
                return self.reply({"error": f"the scheduler is lost: {cause}"})
            if slots != known:
                self.reply({"slots": slots})
                if slots == 0:
                    print("waiting for workers", file=sys.stderr)
            known = slots
            time.sleep(SECONDS_BETWEEN_CENSUSES)

    def file(self, path: str) -> Future[Any]:
        """A file's contents, which go to each worker once, under their hash."""
        status = os.stat(path)
        version = (path, status.st_mtime_ns, status.st_size)
        if version not in self.files:
            contents = Path(path).read_bytes()
            digest = hashlib.sha256(contents).hexdigest()
            self.files[version] = self.client.submit(
                worker.File, digest, contents, key=f"file-{digest}"
            )
        return self.files[version]

    def submit(self, request: dict[str, Any]) -> None:
        number = request["id"]
        self.running[number] = self.client.submit(
            worker.run,
            self.file(request["program"]),
            {name: self.file(path) for name, path in request["files"].items()},
            request["job"].encode(),
            key=f"job-{self.run_id}-{number}",
            # An SPRT counts its games in order, so the earliest are the most urgent.
            priority=-number,
        )
        self.running[number].add_done_callback(lambda _: self.finish(number))

    def finish(self, number: int) -> None:
        try:
            result, seconds = self.running.pop(number).result()
        except BaseException as cause:  # noqa: BLE001 - else the lab would wait for ever
            self.reply({"error": f"job {number} failed: {str(cause) or type(cause).__name__}"})
        else:
            self.reply({"id": number, "bytes": len(result), "seconds": seconds}, result)


def connect(scheduler: str, threads: int) -> Client:
    if scheduler:
        return Client(scheduler, timeout=15)
    # The work is done by other programs, so one worker with many threads will do.
    cluster = LocalCluster(
        host="127.0.0.1",
        n_workers=1,
        threads_per_worker=threads or CPU_COUNT,
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        silence_logs=logging.CRITICAL,
    )
    return Client(cluster)


def main(scheduler: str, threads: str) -> None:
    # Ctrl-C ends the lab, and so the requests. Nothing else may write among the replies.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    replies = os.fdopen(os.dup(sys.stdout.fileno()), "wb")
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # So that workers need only Dask, and not this package.
    cloudpickle.register_pickle_by_value(worker)
    dask.config.set(SETTINGS)
    try:
        client = connect(scheduler, int(threads))
    except (OSError, ValueError) as cause:
        sys.exit(f"error: cannot reach the scheduler {scheduler}: {cause}")
    dispatcher = Dispatcher(client, replies)
    threading.Thread(target=dispatcher.report_slots, daemon=True).start()
    try:
        for line in sys.stdin:
            dispatcher.submit(json.loads(line))
    except OSError as cause:
        dispatcher.reply({"error": str(cause)})
    finally:
        leave(client)


def leave(client: Client) -> None:
    """Closing cancels the jobs. A thread that waits for one of them would hold up a plain exit."""
    logging.disable()
    threading.Timer(SECONDS_TO_CLOSE, os._exit, [0]).start()
    try:
        cluster = client.cluster
        client.close()
        if cluster is not None:
            cluster.close()
    finally:
        os._exit(0)


if __name__ == "__main__":
    main(*sys.argv[1:])
