// The engine's reward for driving a bare king towards mate, which it adds to every network.
#pragma once

#include "exchange.cuh"

// For the side to move; negative if its own king is the bare one.
DEVICE int king_hunt(const Board& board) {
    const Man man = board.man;
    const bool is_armed = man.exists() && man.role() != KING;
    const u32 armed_sides = warp::or_of(is_armed ? 1u << man.color() : 0);
    if (count_bits(armed_sides) != 1) return 0;

    const int hunter = lowest_bit(armed_sides);
    const int force = warp::sum_of(u32(is_armed && man.role() != PAWN ? worth(man.role()) : 0));
    const bool has_knights_only = !warp::any(is_armed && man.role() != KNIGHT);
    if (force < 5 || (force == 6 && has_knights_only)) return 0;

    const int prey = board.king(!hunter), king = board.king(hunter);
    const int file = file_of(prey), rank = rank_of(prey);
    const int distance = max(abs(file - file_of(king)), abs(rank - rank_of(king)));
    const Bitboard bishops = board.where(man.role() == BISHOP);
    // Bishop and knight mate only in a corner of the bishop's colour.
    const int cornered =
        force == 6 && count_bits(bishops) == 1
            ? RIGHT_CORNER_BONUS * abs((bishops & DARK_SQUARES ? 7 - file : file) - rank)
            : EDGE_BONUS * (abs(2 * file - 7) + abs(2 * rank - 7)) / 2;
    const int reward = APPROACH_BONUS * (7 - distance) + cornered;
    return hunter == board.turn ? reward : -reward;
}
