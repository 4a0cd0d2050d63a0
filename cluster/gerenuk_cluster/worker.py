"""What runs on a worker: one `gerenuk-lab work`, in a folder of its own."""

import errno
import os
import shutil
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from distributed import get_worker

SECONDS_BETWEEN_LOOKS = 0.5
MAX_ERROR_CHARACTERS = 2000
STARTING_ATTEMPTS = 50


@dataclass(frozen=True)
class File:
    digest: str
    contents: bytes

    def stored_in(self, folder: Path) -> Path:
        path = folder / self.digest
        if not path.exists():
            descriptor, draft = tempfile.mkstemp(dir=folder)
            with os.fdopen(descriptor, "wb") as out:
                out.write(self.contents)
            os.chmod(draft, 0o700)
            os.replace(draft, path)
        return path


def run(program: File, files: dict[str, File], job: bytes) -> tuple[bytes, float]:
    """Returns the job's result, and the seconds that it took."""
    begun = time.monotonic()
    store = Path(get_worker().local_directory, "gerenuk")
    store.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=store) as folder:
        for name, file in files.items():
            path = Path(folder, name)
            path.parent.mkdir(exist_ok=True)
            try:
                path.symlink_to(file.stored_in(store))
            except OSError:
                shutil.copy(file.stored_in(store), path)
        command = [str(program.stored_in(store)), "--threads=1", "work", f"--gpu-lock={gpu_lock()}"]
        with tempfile.TemporaryFile(dir=store) as out, tempfile.TemporaryFile(dir=store) as errors:
            status = converse(start(command, folder, out, errors), job)
            if status != 0:
                errors.seek(max(0, errors.seek(0, os.SEEK_END) - MAX_ERROR_CHARACTERS))
                said = errors.read().decode(errors="replace").strip().removeprefix("error: ")
                raise RuntimeError(f"on {get_worker().address}: {said or f'status {status}'}")
            out.seek(0)
            return out.read(), time.monotonic() - begun


def gpu_lock() -> Path:
    """The workers of one machine that see the same GPU share it."""
    visible = os.environ.get("CUDA_VISIBLE_DEVICES", "all").encode().hex()[:64]
    return Path(get_worker().local_directory).parent / f"gerenuk-gpu-{visible}.lock"


def start(
    command: list[str], folder: str, out: IO[bytes], errors: IO[bytes]
) -> subprocess.Popen[bytes]:
    for _ in range(STARTING_ATTEMPTS):
        try:
            return subprocess.Popen(
                command, cwd=folder, stdin=subprocess.PIPE, stdout=out, stderr=errors, bufsize=0
            )
        except OSError as cause:
            # Another thread's child may hold a program open for a moment after it was written.
            if cause.errno != errno.ETXTBSY:
                raise
            time.sleep(0.1)
    raise RuntimeError("the program stays busy")


def converse(process: subprocess.Popen[bytes], job: bytes) -> int:
    """The lab gives up when its input closes, as it does if the job is cancelled or we die."""
    assert process.stdin is not None
    worker = get_worker()
    task = worker.state.tasks[worker.get_current_task()]
    # Waiting with a timeout would poll, and leave the core idle after each short job.
    waiter = threading.Thread(target=process.wait)
    waiter.start()
    with process.stdin as requests:
        try:
            unsent = memoryview(job + b"\n")
            while unsent:
                unsent = unsent[requests.write(unsent) :]
        except BrokenPipeError:
            pass  # Its status will say why.
        while waiter.is_alive() and task.state != "cancelled" and worker.status.name != "closing":
            waiter.join(SECONDS_BETWEEN_LOOKS)
    return process.wait()
