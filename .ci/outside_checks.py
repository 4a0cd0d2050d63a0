"""Hold the engine to python-chess on outside data: outside_checks.py ENGINE DATA [GAMES]"""

import gzip
import io
import json
import random
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path

import chess
import chess.engine
import chess.pgn
import chess.polyglot
from chess.engine import Limit, SimpleEngine
from playing import play_out

GAMES_PER_FILE = int(sys.argv[3]) if len(sys.argv) > 3 else 2000


def run(*arguments: str, text: bytes | None = None) -> bytes:
    return subprocess.run(arguments, input=text, capture_output=True, check=False).stdout


def oracles_games(path: Path) -> Iterator[chess.pgn.Game]:
    data = gzip.decompress(path.read_bytes()) if path.suffix == ".gz" else path.read_bytes()
    stream = io.StringIO(data.decode("utf-8-sig"))
    while (game := chess.pgn.read_game(stream)) is not None:
        yield game


def check_games(program: str, data: Path) -> str:
    compared = 0
    for path in sorted([*data.glob("pgn/**/*.pgn"), *data.glob("human/*.gz")]):
        ours = run(program, "pgn", str(path), "--json").splitlines()
        theirs = islice(oracles_games(path), GAMES_PER_FILE)
        for line, game in zip(ours[:GAMES_PER_FILE], theirs, strict=True):
            board, found = game.end().board(), json.loads(line)
            if board.uci_variant != "chess":
                assert game.headers["Variant"] in found["error"], (path, found)
                continue
            ended = chess.Board(found["fen"], chess960=board.chess960)
            assert ended.fen() == board.fen(), (path, found)
            compared += 1
        clean = run(program, "pgn", str(path))
        assert run(program, "pgn", "-", text=clean) == clean, path
        if clean:
            sound = [line for line in ours if not line.startswith(b'{"error"')]
            assert run(program, "pgn", "-", "--json", text=clean).splitlines() == sound, path
    assert compared > 0
    return f"{compared} games end as in python-chess, and read back"


def check_endings(program: str, data: Path) -> str:
    lines = (data / "syzygy/expected/endgame.epd").read_text().splitlines()
    with SimpleEngine.popen_uci(program) as engine:
        engine.configure({"SyzygyPath": f"{data}/syzygy:{data}/syzygy/5man"})
        for line in lines:
            board, operations = chess.Board.from_epd(line)
            expected = {2: 1, -2: -1}.get(int(str(operations["wdl"])), 0)
            score = engine.analyse(board, Limit(depth=1))["score"].relative.score(mate_score=30000)
            assert round(score / 25000) == expected and (expected != 0 or score == 0), (line, score)
            result = ["1/2-1/2", "1-0", "0-1"][expected if board.turn else -expected]
            player = (engine, Limit(depth=1))
            assert play_out(board, player, player) == result, line
    assert lines
    return f"{len(lines)} endings have their score, and their result at depth 1"


def check_book(program: str, data: Path) -> str:
    path, moves = data / "openings/performance.bin", 0
    with SimpleEngine.popen_uci(program) as engine, chess.polyglot.open_reader(path) as book:
        engine.configure({"OwnBook": True, "BookFile": str(path)})
        for _ in range(50):
            board = chess.Board()
            while allowed := [entry.move for entry in book.find_all(board)]:
                played = engine.play(board, Limit(depth=1), info=chess.engine.INFO_ALL)
                assert played.move in allowed and "depth" not in played.info, board.fen()
                board.push(random.choice(allowed))
                moves += 1
    assert moves > 0
    return f"{moves} moves come from a Polyglot book"


def check_client(program: str, _data: Path) -> str:
    clock = Limit(white_clock=0.2, black_clock=0.2, white_inc=0.005, black_inc=0.005)
    with SimpleEngine.popen_uci(program) as first, SimpleEngine.popen_uci(program) as second:
        for board in [chess.Board(), chess.Board.from_chess960_pos(7)]:
            while not board.is_game_over(claim_draw=True):
                engine = first if board.turn else second
                move = engine.play(board, clock, ponder=True).move
                assert move is not None
                board.push(move)
    return "python-chess plays whole games of chess and Chess960, with pondering"


if __name__ == "__main__":
    random.seed(1)
    checks: list[Callable[[str, Path], str]] = [
        check_games,
        check_endings,
        check_book,
        check_client,
    ]
    for check in checks:
        print("ok:", check(sys.argv[1], Path(sys.argv[2])), flush=True)
