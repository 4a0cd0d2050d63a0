"""Games between engines, with python-chess as the referee."""

import chess
from chess.engine import Limit, SimpleEngine

Player = tuple[SimpleEngine, Limit]


def play_out(board: chess.Board, white: Player, black: Player) -> str:
    """Plays on to the end, and returns the result."""
    game = object()
    while not (board.is_game_over() or board.is_fifty_moves() or board.is_repetition()):
        engine, limit = white if board.turn else black
        move = engine.play(board, limit, game=game).move
        assert move is not None
        board.push(move)
    return board.result(claim_draw=True)
