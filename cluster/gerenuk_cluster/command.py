"""`gerenuk-cluster`: becomes gerenuk-lab, with a dispatcher that reaches Dask."""

import argparse
import os
import shlex
import shutil
import subprocess
import sys

DESCRIPTION = """\
Run a command of gerenuk-lab on a cluster. The games of selfplay, match, tournament,
spsa, duel and evolve go to the workers; all else happens here. After an interruption,
the same command carries on."""

EXAMPLES = """\
Examples:
  gerenuk-cluster selfplay --seed 1 --shards 1000 --games 2000 --out games
  gerenuk-cluster match ./new ./old --sprt 0,5 --games 99000 --scheduler tcp://HOST:8786

`gerenuk-lab --help` lists the commands."""


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError("expected a whole number from 1")
    return int(text)


def parser() -> argparse.ArgumentParser:
    own = argparse.ArgumentParser(
        prog="gerenuk-cluster",
        usage="%(prog)s COMMAND [ITS ARGUMENTS] [--scheduler ADDRESS]",
        description=DESCRIPTION,
        epilog=EXAMPLES,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        add_help=False,
    )
    own.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="a Dask scheduler [default: start a cluster on this machine, on loopback]",
    )
    own.add_argument(
        "--threads",
        metavar="N",
        type=count,
        help="cores to use on this machine [default: all]",
    )
    return own


def main() -> None:
    own, lab_arguments = parser().parse_known_args()
    if lab_arguments in ([], ["-h"], ["--help"]):
        parser().print_help(sys.stdout if lab_arguments else sys.stderr)
        sys.exit(0 if lab_arguments else 2)
    lab = shutil.which("gerenuk-lab")
    if lab is None:
        sys.exit("error: gerenuk-lab is not on the path; build it with `cargo build --release`")

    dispatcher = [sys.executable, "-m", "gerenuk_cluster.dispatcher"]
    dispatcher += [own.scheduler or "", str(own.threads or 0)]
    command = [lab, f"--dispatcher={shlex.join(dispatcher)}"]
    command += [f"--threads={own.threads}"] if own.threads else []
    if os.name == "posix":
        # One process is then the whole driver: when it ends, however, so does its dispatcher.
        os.execv(lab, command + lab_arguments)
    sys.exit(subprocess.call(command + lab_arguments))
