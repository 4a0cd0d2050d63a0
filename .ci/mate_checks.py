"""The mates in 8 or fewer that each engine announces: mate_checks.py SECONDS EPD ENGINE..."""

import re
import sys
from pathlib import Path

import chess
from chess.engine import Limit, SimpleEngine

LONGEST_MATE = 8


def problems(path: Path) -> list[tuple[chess.Board, int]]:
    found = re.findall(r"^(.+?) bm #(-?\d+);", path.read_text(), re.MULTILINE)
    return [(chess.Board(fen), int(mate)) for fen, mate in found if abs(int(mate)) <= LONGEST_MATE]


def check_suite(limit: Limit, path: Path, program: str) -> bool:
    """Whether no announced mate is shorter than is possible."""
    suite, shortest, longer, false = problems(path), 0, 0, 0
    assert suite, f"{path} has no mate in {LONGEST_MATE} or fewer"
    with SimpleEngine.popen_uci(program) as engine:
        for board, expected in suite:
            mate = engine.analyse(board, limit, game=object())["score"].relative.mate()
            if mate is not None:
                shortest += mate == expected
                longer += mate / expected > 1
                if mate / expected < 1:
                    false += 1
                    print(f"{program} announces {mate}, not {expected}, in {board.fen()}")
    print(f"{program}, of {len(suite)}: {shortest} shortest, {longer} longer, {false} false")
    return false == 0


if __name__ == "__main__":
    match sys.argv[1:]:
        case [seconds, epd, *programs] if programs:
            are_sound = [check_suite(Limit(float(seconds)), Path(epd), name) for name in programs]
            sys.exit(0 if all(are_sound) else "a mate was shorter than is possible")
        case _:
            sys.exit(__doc__)
