"""Replays the claims of a caption with python-chess. It shares no code with the coach."""

import re
from collections.abc import Iterator
from typing import Any

import chess
from chess import Board, Move

POINTS = {"pawn": 1, "knight": 3, "bishop": 3, "rook": 5, "queen": 9, "king": 0}
CENTRE = [chess.D4, chess.E4, chess.D5, chess.E5]
Json = dict[str, Any]


def name_at(board: Board, square: chess.Square) -> str | None:
    role = board.piece_type_at(square)
    return chess.piece_name(role) if role else None


def points_at(board: Board, square: chess.Square) -> int:
    return POINTS.get(name_at(board, square) or "", 0)


def lead(board: Board, side: chess.Color) -> int:
    men = board.piece_map().items()
    return sum(points_at(board, at) * (1 if man.color == side else -1) for at, man in men)


def played(board: Board, move: Move) -> Board:
    after = board.copy()
    after.push(move)
    return after


def prize(board: Board, move: Move) -> str | None:
    if not board.is_capture(move):
        return None
    return "pawn" if board.is_en_passant(move) else name_at(board, move.to_square)


def mating_moves(board: Board) -> list[Move]:
    return [move for move in board.legal_moves if played(board, move).is_checkmate()]


def can_win_on(board: Board, square: chess.Square) -> int:
    """The points that the side to move wins by the best run of captures on one square."""
    captures = [m for m in board.legal_moves if m.to_square == square and board.is_capture(m)]
    gains = (points_at(board, square) - can_win_on(played(board, m), square) for m in captures)
    return max([0, *gains])


class Replay:
    """One claim in its line. Each public method is named for a kind, and says if it holds."""

    def __init__(self, root: Board, line: list[str], claim: Json) -> None:
        self.boards, self.moves = [root], []
        for text in line:
            self.moves.append(self.boards[-1].parse_uci(text))
            self.boards.append(played(self.boards[-1], self.moves[-1]))
        self.claim, self.ply = claim, claim["ply"]
        self.before, self.after = self.boards[self.ply : self.ply + 2]
        self.move, self.side, self.end = self.moves[self.ply], self.before.turn, self.boards[-1]
        self.squares = [chess.parse_square(name) for name in claim["squares"]]
        self.pieces = claim["pieces"]

    def _holds(self) -> bool:
        kind = self.claim["kind"]
        is_of_victims = kind in ("takes", "takesUndefended", "recaptures", "trades")
        board = self.before if is_of_victims else self.after
        men = list(zip(self.squares, self.pieces))[kind == "trades" :]
        are_there = kind == "saves" or all(name_at(board, at) == name for at, name in men)
        is_side = self.claim["side"] == chess.COLOR_NAMES[self.side]
        return are_there and is_side and bool(getattr(self, kind)())

    def _hits(self, targets: list[chess.Square]) -> bool:
        by = self.squares[0]
        return self.after.color_at(by) == self.side and all(
            at in self.after.attacks(by) and self.after.color_at(at) != self.side for at in targets
        )

    def _next_prize(self, later: int) -> str | None:
        ply = self.ply + later
        return prize(self.boards[ply], self.moves[ply]) if ply < len(self.moves) else None

    def _is_passed(self, board: Board, pawn: chess.Square) -> bool:
        forward = 1 if self.side else -1
        return not any(
            abs(at % 8 - pawn % 8) <= 1 and forward * (at // 8 - pawn // 8) > 0
            for at in board.pieces(chess.PAWN, not self.side)
        )

    def _last_prize(self) -> str | None:
        if not self.before.move_stack:
            return None
        earlier = self.before.copy()
        return prize(earlier, earlier.pop())

    def mates(self) -> bool:
        return self.after.is_checkmate() and self._hits(self.squares[1:])

    def matesOnBackRank(self) -> bool:
        return self.mates() and {at // 8 for at in self.squares} == {7 if self.side else 0}

    def forks(self) -> bool:
        return len(self.squares) > 2 and self.attacks()

    def pins(self) -> bool:
        by, pinned, _ = self.squares
        return self.after.is_pinned(not self.side, pinned) and (
            by in self.after.pin(not self.side, pinned) and self._hits([pinned])
        )

    def skewers(self) -> bool:
        by, front, behind = self.squares
        is_taken = self.moves[self.ply + 2].to_square == behind
        return self._hits([front]) and front in chess.SquareSet.between(by, behind) and is_taken

    def uncovers(self) -> bool:
        by, target = self.squares
        was_blocked = self.move.from_square in chess.SquareSet.between(by, target)
        return self._hits([target]) and was_blocked and by != self.move.to_square

    def takes(self) -> bool:
        return bool(self._next_prize(0) == self.pieces[-1])

    def takesUndefended(self) -> bool:
        return self.takes() and not self.after.attackers(not self.side, self.move.to_square)

    def recaptures(self) -> bool:
        is_same_square = self.before.peek().to_square == self.move.to_square
        return self.takes() and is_same_square and self._last_prize() is not None

    def trades(self) -> bool:
        settled = self.boards[self.ply + 2]
        pawns = settled.pieces(chess.PAWN, not self.side) & chess.BB_FILES[self.move.to_square % 8]
        bishops = [
            len(board.pieces(chess.BISHOP, not self.side)) for board in (self.before, settled)
        ]
        benefits = {
            None: True,
            "lead": lead(settled, self.side) > 0,
            "doubledPawns": len(pawns) > 1,
            "bishopPair": bishops == [2, 1],
        }
        is_even = POINTS[self.pieces[0]] == POINTS[self.pieces[1]]
        is_answered = self._next_prize(1) == self.pieces[0]
        return self.takes() and is_even and is_answered and benefits[self.claim["benefit"]]

    def traps(self) -> bool:
        def is_lost(move: Move) -> bool:
            fled = played(self.after, move)
            is_attacked = fled.is_attacked_by(self.side, move.to_square)
            return is_attacked and points_at(self.after, move.to_square) < POINTS[self.pieces[0]]

        escapes = [m for m in self.after.legal_moves if m.from_square == self.squares[0]]
        return all(map(is_lost, escapes)) and self._next_prize(2) == self.pieces[0]

    def promotes(self) -> bool:
        return self.move.promotion is not None and self.move.to_square == self.squares[0]

    def sacrifices(self) -> bool:
        start = self.boards[self.ply % 2]
        deficits = (
            lead(start, self.side) - lead(b, self.side) for b in self.boards[self.ply + 3 :: 2]
        )
        return self._next_prize(1) == self.pieces[0] and max(deficits) >= 2

    def wins(self) -> bool:
        later = range(len(self.moves) - self.ply)
        ours, theirs = ([self._next_prize(n) for n in later[start::2]] for start in (0, 1))
        debt = POINTS.get(self._last_prize() or "", 0)
        gain = lead(self.end, self.side) - lead(self.before, self.side) - debt
        taken, given = self.claim["taken"], self.claim["given"]
        stated = sum(POINTS[name] for name in taken) - sum(POINTS[name] for name in given)
        if any(move.promotion for move in self.moves[self.ply :]):
            return gain > 0 and stated > 0
        theirs.append(self._last_prize())
        are_taken = all(taken.count(name) <= ours.count(name) for name in taken)
        return are_taken and all(name in theirs for name in given) and gain == stated > 0

    def draws(self) -> bool:
        return {
            "stalemate": self.after.is_stalemate(),
            "insufficientMaterial": self.after.is_insufficient_material(),
            "fiftyMoves": self.after.is_fifty_moves(),
            "repetition": self.after.is_repetition(),
        }[self.claim["by"]]

    def saves(self) -> bool:
        at, passed = self.squares[0], played(self.before, Move.null())
        now = self.move.to_square if at == self.move.from_square else at
        takers = [m for m in passed.legal_moves if m.to_square == at]
        was_in_danger = can_win_on(passed, at) > 0 or any(move.promotion for move in takers)
        is_there = name_at(passed, at) == self.pieces[0]
        means = {
            "flight": self.after.piece_at(at) != passed.piece_at(at),
            "defence": len(self.after.attackers(self.side, at)) > 0,
            "other": True,
        }[self.claim["by"]]
        return is_there and was_in_danger and means and can_win_on(self.after, now) == 0

    def frees(self) -> bool:
        return len(self.after.attacks(self.squares[0])) > len(self.before.attacks(self.squares[0]))

    def stopsMate(self) -> bool:
        threats = [move.to_square for move in mating_moves(played(self.before, Move.null()))]
        return self.squares[0] in threats and not mating_moves(self.after)

    def castles(self) -> bool:
        return self.before.is_castling(self.move)

    def develops(self) -> bool:
        home = 0 if self.side else 7
        return self.move.from_square // 8 == home != self.squares[0] // 8

    def passesPawn(self) -> bool:
        was_passed = self._is_passed(self.before, self.move.from_square)
        return self._is_passed(self.after, self.squares[0]) and was_passed != self.claim["is_new"]

    def takesFile(self) -> bool:
        pawns = self.after.pawns & chess.BB_FILES[self.squares[0] % 8]
        has_own = pawns & self.after.occupied_co[self.side]
        return not has_own and (not pawns) == self.claim["is_fully_open"]

    def attacks(self) -> bool:
        return self._hits(self.squares[1:])

    def checks(self) -> bool:
        return self.after.is_check() and self.attacks()

    def occupiesCentre(self) -> bool:
        return self.move.to_square in CENTRE

    def centralisesKing(self) -> bool:
        old, new = (
            min(chess.square_distance(at, middle) for middle in CENTRE)
            for at in (self.move.from_square, self.move.to_square)
        )
        return new < old

    def activates(self) -> bool:
        old = self.before.attacks(self.move.from_square) & ~self.before.occupied_co[self.side]
        new = self.after.attacks(self.move.to_square) & ~self.after.occupied_co[self.side]
        return len(new) > len(old)

    def leavesCheck(self) -> bool:
        return self.before.is_check()

    def isOnlyMove(self) -> bool:
        return self.before.legal_moves.count() == 1


def false_statements(board: Board, entry: Json) -> Iterator[str]:
    """The claims that do not hold, and the words of the caption that no claim supports."""
    caption, claims = entry["caption"], entry["claims"]
    replays = [Replay(board, entry[claim["line"]], claim) for claim in claims]
    yield from (replay.claim["kind"] for replay in replays if not replay._holds())

    boards = [position for replay in replays for position in replay.boards]
    for name, square in re.findall(rf"\b({'|'.join(POINTS)}) (?:on|to) ([a-h][1-8])", caption):
        if not any(name_at(position, chess.parse_square(square)) == name for position in boards):
            yield f"no {name} on {square}"
    kinds = " ".join(claim["kind"] for claim in claims).lower()
    for word in ("win", "fork", "pin", "skewer", "trap", "promot", "sacrific", "mate", "draw"):
        if re.search(rf"\b{word}(?!rial)", caption.lower()) and word not in kinds:
            yield f"{word} has no claim"
    if distance := re.search(r"mate in (\d+)", caption):
        first = int(entry["stance"] in ("allows", "endures"))
        if int(distance[1]) != (claims[-1]["ply"] - first) // 2 + 1:
            yield "the mate's length"
    is_criticised = entry.get("label") in ("inaccuracy", "mistake", "blunder")
    if is_criticised and not caption.startswith(("Allows", "Misses")):
        yield "a criticised move is praised"
