"""Whether an engine finds and plays out mates.

mate_checks.py suite SECONDS EPD ENGINE...   the mates in 8 or fewer that each engine announces
mate_checks.py basic SECONDS COUNT ENGINE    random basic endings, against itself
"""

import random
import re
import sys
from pathlib import Path

import chess
from chess.engine import Limit, SimpleEngine

LONGEST_MATE = 8
BASIC_FORCES = ["Q", "R", "BB", "BN"]


def problems(path: Path) -> list[tuple[chess.Board, int]]:
    found = re.findall(r"^(.+?) bm #(-?\d+);", path.read_text(), re.MULTILINE)
    return [(chess.Board(fen), int(mate)) for fen, mate in found if abs(int(mate)) <= LONGEST_MATE]


def check_suite(limit: Limit, path: Path, program: str) -> None:
    suite, shortest, longer, false = problems(path), 0, 0, 0
    with SimpleEngine.popen_uci(program) as engine:
        for board, expected in suite:
            mate = engine.analyse(board, limit, game=object())["score"].relative.mate()
            if mate is not None:
                shortest += mate == expected
                longer += mate / expected > 1
                false += mate / expected < 1
    print(f"{program}, of {len(suite)}: {shortest} shortest, {longer} longer, {false} false")


def basic_ending(force: str) -> chess.Board:
    """White moves first, with nothing attacked and any two bishops on both colours."""
    while True:
        squares = random.sample(chess.SQUARES, len(force) + 2)
        board = chess.Board(None)
        board.set_piece_map(dict(zip(squares, map(chess.Piece.from_symbol, force + "Kk"))))
        is_attacked = any(board.is_attacked_by(chess.BLACK, square) for square in squares)
        if board.is_valid() and not is_attacked and not board.is_insufficient_material():
            return board


def check_basic(limit: Limit, count: int, program: str) -> None:
    with SimpleEngine.popen_uci(program) as engine:
        for force in BASIC_FORCES:
            longest = 0
            for _ in range(count):
                board, game = basic_ending(force), object()
                while not board.is_game_over() and not board.is_fifty_moves():
                    move = engine.play(board, limit, game=game).move
                    assert move is not None
                    board.push(move)
                assert board.is_checkmate(), board.root().fen()
                longest = max(longest, board.fullmove_number)
            print(f"K{force} against K: {count} mates, in at most {longest} moves", flush=True)


if __name__ == "__main__":
    random.seed(1)
    match sys.argv[1:]:
        case ["suite", seconds, epd, *programs]:
            for program in programs:
                check_suite(Limit(time=float(seconds)), Path(epd), program)
        case ["basic", seconds, count, program]:
            check_basic(Limit(time=float(seconds)), int(count), program)
        case _:
            sys.exit(__doc__)
