// Static exchange evaluation: what a move wins if both sides go on capturing on its square, each
// with its cheapest man, for as long as that pays.
#pragma once

#include "board.cuh"

// In pawns, a hexadecimal digit for each role. No exchange can afford a king.
DEVICE int worth(int role) { return role == KING ? 100 : 0x95331 >> 4 * role & 15; }

// Whether the move wins at least `pawns`. Pins and promotions are ignored.
DEVICE bool exchange_wins(const Board& board, Move move, int pawns) {
    if (move.kind() == Move::CASTLING) return pawns <= 0;
    const Man man = board.man, mover = board.man_in(move.lane());
    const int victim = warp::max_of(man.is_on(move.victim_square()) ? worth(man.role()) : 0);
    if (victim < pawns) return false;
    // What the side that is next to capture gains by it, beyond what it needs to come out ahead.
    int surplus = worth(mover.role()) - (victim - pawns) - 1;
    if (surplus < 0) return true;

    const Aim aim(man, move.to());
    Bitboard occupied = board.occupied() ^ bit(mover.square());
    for (int side = !board.turn;; side = !side) {
        const bool can_take =
            man.belongs_to(side) && contains(occupied, man.square()) && aim.attacks(occupied);
        const Man taker = {warp::min_of(
            can_take ? man.without(Man::MAY_CASTLE | Man::JUST_JUMPED).bits : Man::none().bits)};
        if (!taker.exists()) return side != board.turn;
        surplus = worth(taker.role()) - surplus - 1;
        if (surplus < 0) return side == board.turn;
        occupied ^= bit(taker.square());
    }
}
