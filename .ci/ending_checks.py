"""Whether an engine without tablebases gets what random endings are worth, against one with them.

ending_checks.py ENGINE SYZYGY SECONDS COUNT ENDING...     an ending is named as KRvKP is
"""

import random
import sys

import chess
import chess.syzygy
from chess.engine import Limit, SimpleEngine
from playing import play_out

WIN, DRAW = 2, 0
# The tables choose the defender's move, and this search only breaks their ties.
DEFENCE = Limit(nodes=2000)


def random_start(ending: str, tables: chess.syzygy.Tablebase) -> chess.Board:
    """White moves first and is not lost. Nothing is attacked, and a mate is still possible."""
    white, black = ending.split("v")
    men = [chess.Piece.from_symbol(symbol) for symbol in white + black.lower()]
    while True:
        placed = dict(zip(random.sample(chess.SQUARES, len(men)), men))
        board = chess.Board(None)
        board.set_piece_map(placed)
        is_calm = not any(board.attackers(not man.color, at) for at, man in placed.items())
        is_playable = board.is_valid() and not board.is_game_over()
        if is_calm and is_playable and tables.probe_wdl(board) in (WIN, DRAW):
            return board


def check(program: str, folder: str, limit: Limit, count: int, ending: str) -> bool:
    with (
        chess.syzygy.open_tablebase(folder) as tables,
        SimpleEngine.popen_uci(program) as white,
        SimpleEngine.popen_uci(program) as black,
    ):
        black.configure({"SyzygyPath": folder})
        due, kept, longest = {WIN: 0, DRAW: 0}, {WIN: 0, DRAW: 0}, 0
        for _ in range(count):
            board = random_start(ending, tables)
            worth = tables.probe_wdl(board)
            result = play_out(board, (white, limit), (black, DEFENCE))
            due[worth] += 1
            kept[worth] += result == ("1-0" if worth == WIN else "1/2-1/2")
            longest = max(longest, board.fullmove_number if result == "1-0" else 0)
    wins = f"won {kept[WIN]} of {due[WIN]}, in at most {longest} moves"
    print(f"{ending}: {wins}; held {kept[DRAW]} of {due[DRAW]} draws", flush=True)
    return kept == due


if __name__ == "__main__":
    random.seed(1)
    match sys.argv[1:]:
        case [program, folder, seconds, count, *endings] if endings:
            limit = Limit(float(seconds))
            are_kept = [check(program, folder, limit, int(count), ending) for ending in endings]
            sys.exit(0 if all(are_kept) else "an ending was spoiled")
        case _:
            sys.exit(__doc__)
