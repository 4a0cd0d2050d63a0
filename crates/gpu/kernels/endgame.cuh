// What the engine knows of simple endings, and adds to every network.
#pragma once

#include "exchange.cuh"

// Too little to mate with, or rook pawns that cannot promote past the king in their corner.
DEVICE bool cannot_win(const Board& board, int leader) {
    const Man man = board.man;
    const bool is_ours = man.belongs_to(leader);
    const bool is_officer = man.exists() && man.role() != PAWN && man.role() != KING;
    const int officers = board.count(is_ours && is_officer);
    if (officers > 2 || warp::any(is_ours && man.slides_straight())) return false;

    const Bitboard pawns = board.where(is_ours && man.role() == PAWN);
    const Bitboard bishops = board.where(is_ours && man.role() == BISHOP);
    if (!pawns) return officers < 2 || !bishops;
    if (officers > (bishops != 0) || board.count(!is_ours && is_officer) > 1) return false;

    const int file = pawns & A_FILE ? 0 : 7, corner = (leader == WHITE ? 56 : 0) + file;
    const Bitboard shade = contains(DARK_SQUARES, corner) ? DARK_SQUARES : ~DARK_SQUARES;
    return !(pawns & ~(A_FILE << file)) && !(bishops & shade) &&
           steps_between(board.king(!leader), corner) <= 1;
}

// The reward for driving a bare king towards mate; negative if it is that of the side to move.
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
    const Bitboard bishops = board.where(man.role() == BISHOP);
    // Bishop and knight mate only in a corner of the bishop's colour.
    const int cornered =
        force == 6 && count_bits(bishops) == 1
            ? RIGHT_CORNER_BONUS * abs((bishops & DARK_SQUARES ? 7 - file : file) - rank)
            : EDGE_BONUS * (abs(2 * file - 7) + abs(2 * rank - 7)) / 2;
    const int reward = APPROACH_BONUS * (7 - steps_between(prey, king)) + cornered;
    return hunter == board.turn ? reward : -reward;
}

// Both scores are for the side to move.
DEVICE int amend(const Board& board, int score) {
    const u32 heavy_sides = warp::or_of(u32(board.man.slides_straight()) << board.man.color());
    if (heavy_sides == (1 << WHITE | 1 << BLACK)) return score;
    const bool is_dead = cannot_win(board, score > 0 ? board.turn : !board.turn);
    return (is_dead ? score / DEAD_LEAD_DIVISOR : score) + king_hunt(board);
}
