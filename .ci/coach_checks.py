"""Measure the coach on outside data: coach_checks.py ENGINE DATA CHECK [COUNT] [--develop]

CHECK is motifs, replies, claims, labels, imitation or lowest. The data has two halves: changes are
tried on the one that --develop chooses, and figures come from the other.
"""

import csv
import gzip
import io
import json
import math
import random
import re
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

import chess
import chess.pgn
from chess.engine import Limit, SimpleEngine
from claims import false_statements, lead

ENGINE, DATA, CHECK = sys.argv[1], Path(sys.argv[2]), sys.argv[3]
COUNT = next((int(word) for word in sys.argv[4:] if word.isdigit()), 10_000)
HALF = int("--develop" in sys.argv)
STOCKFISH = "/usr/games/stockfish"
THEMES = [
    *("mate", "backRankMate", "fork", "pin", "skewer", "discoveredAttack"),
    *("hangingPiece", "trappedPiece", "promotion", "sacrifice"),
]
TACTIC_WORDS = {
    "fork": "fork",
    "pin": "pin",
    "skewer": "skewer",
    "discoveredAttack": "discovered",
    "hangingPiece": "undefended",
    "trappedPiece": "trap",
}
Json = dict[str, Any]


def ask(command: str, text: str, *flags: str) -> list[Json]:
    arguments = [ENGINE, command, "-", "--json", *flags]
    output = subprocess.run(arguments, input=text, capture_output=True, text=True, check=True)
    return [json.loads(line) for line in output.stdout.splitlines()]


def held_out_games() -> Iterator[chess.pgn.Game]:
    """Games that the move model is not trained on, less bullet."""
    stream = io.StringIO(gzip.decompress(next(DATA.glob("human/*2013*")).read_bytes()).decode())
    for index in range(sys.maxsize):
        if index % 20 != 10 * HALF:
            if not chess.pgn.skip_game(stream):
                return
        elif (game := chess.pgn.read_game(stream)) and "Bullet" not in game.headers["Event"]:
            yield game


def reviewed_moves(skipped: int = 0) -> tuple[list[tuple[chess.Board, Json]], float]:
    """The first COUNT plies or so, each with its board, and the core-seconds for 80 plies."""
    games: list[chess.pgn.Game] = []
    plies = 0
    for game in islice(held_out_games(), skipped, None):
        games.append(game)
        if (plies := plies + game.end().ply()) >= COUNT:
            break
    start = time.monotonic()
    reviews = ask("review", "\n\n".join(map(str, games)), "--threads", "1")
    seconds = 80 * (time.monotonic() - start) / plies
    pairs = (zip(g.mainline(), r["moves"], strict=True) for g, r in zip(games, reviews))
    return [(node.parent.board(), entry) for pair in pairs for node, entry in pair], seconds


def puzzles() -> list[tuple[chess.Board, list[str], list[str]]]:
    """Each after its blunder, with its solution and themes."""
    found = []
    with (DATA / "puzzles/lichess_puzzles.csv").open() as rows:
        for row in islice(csv.DictReader(rows), HALF, 2 * COUNT, 2):
            board, (blunder, *line) = chess.Board(row["FEN"]), row["Moves"].split()
            board.push_uci(blunder)
            found.append((board.copy(stack=False), line, row["Themes"].split()))
    return found


def check_motifs() -> bool:
    cases = puzzles()
    answers = ask("explain", "\n".join(f"{b.fen()} moves {' '.join(m)}" for b, m, _ in cases))
    tally = Counter(
        (theme, theme in answer["motifs"], theme in themes)
        for (_, _, themes), answer in zip(cases, answers, strict=True)
        for theme in THEMES
    )
    precision = recall = 0.0
    for theme in THEMES:
        hits = tally[theme, True, True]
        shares = [hits / max(1, hits + tally[theme, ours, not ours]) for ours in (True, False)]
        print(f"  {theme:17} precision {shares[0]:6.1%}  recall {shares[1]:6.1%}")
        precision, recall = precision + shares[0] / len(THEMES), recall + shares[1] / len(THEMES)
    print(f"{len(cases)} puzzles: mean precision {precision:.1%}, mean recall {recall:.1%}")
    is_true = report_falsehoods([(b, answer) for (b, _, _), answer in zip(cases, answers)])
    return is_true and precision >= 0.85 and recall >= 0.75


def check_replies() -> bool:
    """A puzzle begins with a real blunder. The coach gets the position alone, and searches."""
    cases, named, judged = puzzles(), 0, 0
    answers = ask("explain", "\n".join(board.fen() for board, _, _ in cases))
    for (board, line, themes), answer in zip(cases, answers, strict=True):
        end = board.copy()
        for move in line:
            end.push_uci(move)
        if not end.is_checkmate() and lead(end, board.turn) <= lead(board, board.turn):
            continue
        caption = answer["caption"].lower()
        words = [word for theme, word in TACTIC_WORDS.items() if theme in themes]
        has_motif = end.is_checkmate() or not words or any(word in caption for word in words)
        has_outcome = re.search("mate" if end.is_checkmate() else "wins|mate|promote", caption)
        judged, named = judged + 1, named + bool(has_motif and has_outcome)
        if HALF and not (has_motif and has_outcome):
            print("  ", board.fen(), board.variation_san(map(chess.Move.from_uci, line)), words)
            print("    ", caption, " ".join(answer["line"]))
    print(f"{named / judged:.1%} of {judged} replies to a blunder name the gain and the motif")
    is_true = report_falsehoods([(b, answer) for (b, _, _), answer in zip(cases, answers)])
    return is_true and named >= 0.8 * judged


def report_falsehoods(entries: list[tuple[chess.Board, Json]]) -> bool:
    faults = 0
    for board, entry in entries:
        for fault in false_statements(board, entry):
            faults += 1
            print(f"  false: {fault}: {entry['caption']} {board.fen()} {' '.join(entry['line'])}")
    claims = sum(len(entry["claims"]) for _, entry in entries)
    print(f"{faults} false statements in {len(entries)} captions, which make {claims} claims")
    return faults == 0


def check_claims() -> bool:
    moves, seconds = reviewed_moves()
    print(f"{seconds:.2f} core-seconds for a game of 40 moves")
    return report_falsehoods(moves)


def chances(score: chess.engine.Score) -> float:
    centipawns = max(-1000, min(1000, score.score(mate_score=100_000)))
    return 100 / (1 + math.exp(-0.00368208 * centipawns))


def stockfish_severity(best: chess.engine.Score, played: chess.engine.Score) -> int:
    """0 for a good move, up to 3 for a blunder."""
    if played <= chess.engine.Mate(-999) < best:
        margin = -best.score(mate_score=100_000)
    elif played < chess.engine.Mate(999) <= best:
        margin = played.score(mate_score=100_000)
    else:
        return min(3, max(0, int((chances(best) - chances(played)) / 5)))
    return 1 if margin > 999 else 2 if margin > 700 else 3


def check_labels() -> bool:
    # The first hundred games of both halves served to choose the depth of a review.
    moves, _ = reviewed_moves(skipped=100)
    tally: Counter[tuple[int, int]] = Counter()
    with SimpleEngine.popen_uci(STOCKFISH) as stockfish:
        seen: dict[str, chess.engine.InfoDict] = {}

        def look(board: chess.Board) -> chess.engine.InfoDict:
            if board.fen() not in seen:
                seen[board.fen()] = stockfish.analyse(board, Limit(nodes=200_000))
            return seen[board.fen()]

        for board, entry in moves:
            side, best = board.turn, look(board)
            move = board.push_uci(entry["move"])
            scores = best["score"].pov(side), look(board)["score"].pov(side)
            theirs = 0 if best["pv"][0] == move else stockfish_severity(*scores)
            tally[theirs, {"inaccuracy": 1, "mistake": 2, "blunder": 3}.get(entry["label"], 0)] += 1
    their_blunders = sum(tally[3, ours] for ours in range(4))
    our_blunders = sum(tally[theirs, 3] for theirs in range(4))
    found = (tally[3, 2] + tally[3, 3]) / their_blunders
    upheld = (tally[2, 3] + tally[3, 3]) / our_blunders
    print(f"{len(moves)} moves: {found:.1%} of Stockfish's {their_blunders} blunders are found,")
    print(f"and {upheld:.1%} of our {our_blunders} are upheld")
    return found >= 0.85 and upheld >= 0.9


def check_imitation() -> bool:
    def positions() -> Iterator[tuple[chess.pgn.ChildNode, int]]:
        for game in held_out_games():
            for node in islice(game.mainline(), 10, None, 7):
                rating = game.headers.get("BlackElo" if node.turn() else "WhiteElo", "")
                if rating.isdigit() and 1000 <= int(rating) <= 2200:
                    yield node, int(rating)

    matched = tried = 0
    with SimpleEngine.popen_uci(ENGINE) as engine:
        for node, rating in islice(positions(), COUNT):
            engine.configure({"UCI_LimitStrength": True, "UCI_Elo": rating, "Variety": 0})
            matched += engine.play(node.parent.board(), Limit(time=1)).move == node.move
            tried += 1
    print(f"{matched / tried:.1%} of {tried} moves are the one that the person played")
    return matched >= 0.44 * tried


def check_lowest() -> bool:
    def points(reply: Callable[[chess.Board], chess.Move | None], number: int) -> float:
        board, side = chess.Board(), number % 2 == 0
        while not (outcome := board.outcome()) and not board.is_repetition():
            move = engine.play(board, Limit(time=1)).move if board.turn == side else reply(board)
            board.push(move or chess.Move.null())
        return 0.5 if not outcome or outcome.winner is None else outcome.winner == side

    with SimpleEngine.popen_uci(ENGINE) as engine, SimpleEngine.popen_uci(STOCKFISH) as stockfish:
        engine.configure({"UCI_LimitStrength": True, "UCI_Elo": 600})
        stockfish.configure({"UCI_LimitStrength": True, "UCI_Elo": 1350})
        replies: list[Callable[[chess.Board], chess.Move | None]] = [
            lambda board: stockfish.play(board, Limit(time=0.01)).move,
            lambda board: random.choice(list(board.legal_moves)),
        ]
        limited, blind = (sum(points(r, n) for n in range(COUNT)) / COUNT for r in replies)
    print(
        f"{COUNT} games each: {limited:.1%} against Stockfish at 1350, {blind:.1%} against chance"
    )
    return limited < 0.2 and blind > 0.9


CHECKS: dict[str, Callable[[], bool]] = {
    "motifs": check_motifs,
    "replies": check_replies,
    "claims": check_claims,
    "labels": check_labels,
    "imitation": check_imitation,
    "lowest": check_lowest,
}

if __name__ == "__main__":
    sys.exit(0 if CHECKS[CHECK]() else 1)
