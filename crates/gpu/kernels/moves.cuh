// The legal moves. Each lane finds those of its own man.
#pragma once

#include "board.cuh"

// What the other side's men forbid.
struct Dangers {
    Bitboard threats;     // Seen through our king, which cannot hide behind itself.
    Bitboard ends_check;  // Where a man other than the king may go.
    Bitboard pinned;

    DEVICE Dangers(const Board& board, Bitboard attacks, Bitboard occupied, int king) {
        const Aim aim(board.man, king);
        const bool is_theirs = board.man.belongs_to(!board.turn);
        const bool aims = is_theirs && aim.reaches;
        const Bitboard blockers = aim.path & occupied;
        threats = warp::or_of(is_theirs ? attacks : 0);
        ends_check = ~warp::or_of(aims && !blockers ? ~(aim.path | bit(board.man.square())) : 0);
        pinned = warp::or_of(aims && count_bits(blockers) == 1 ? blockers : 0);
    }
};

DEVICE Bitboard pawn_pushes(Man pawn, Bitboard occupied) {
    const int forward = pawn.color() == WHITE ? 8 : -8;
    const Bitboard third_rank = FIRST_RANK << (pawn.color() == WHITE ? 16 : 40);
    const Bitboard single = shifted(bit(pawn.square()), forward) & ~occupied;
    return single | (shifted(single & third_rank, forward) & ~occupied);
}

// In Chess960 the rook may be all that shields the king's target, and then it is pinned.
DEVICE bool may_castle(int king, int rook, Bitboard occupied, const Dangers& dangers) {
    const Castled castled(king, rook);
    const Bitboard king_path = span(king, castled.king) | bit(king) | bit(castled.king);
    const Bitboard rook_path = span(rook, castled.rook) | bit(castled.rook);
    const Bitboard others = occupied ^ bit(king) ^ bit(rook);
    return !((king_path | rook_path) & others) && !(king_path & dangers.threats) &&
           !contains(dangers.pinned, rook);
}

// The square on which this lane's pawn can take en passant. Two pawns leave a rank at once, which
// no pin foresees, so each capture is tried.
DEVICE Bitboard en_passant_target(const Board& board, Bitboard occupied, int king) {
    const u32 jumpers = warp::ballot(board.man.has(Man::JUST_JUMPED));
    if (!jumpers) return 0;
    const int victim = board.man_in(lowest_bit(jumpers)).square(), target = victim ^ 8;
    const Man man = board.man;
    const bool is_beside =
        man.belongs_to(board.turn) && man.role() == PAWN && contains(man.steps(), target);
    Bitboard result = 0;
    for (u32 takers = warp::ballot(is_beside); takers; takers &= takers - 1) {
        const int taker = lowest_bit(takers);
        const Bitboard then =
            occupied ^ bit(board.man_in(taker).square()) ^ bit(victim) ^ bit(target);
        const bool checks =
            man.belongs_to(!board.turn) && !man.is_on(victim) && Aim(man, king).attacks(then);
        if (!warp::any(checks) && warp::lane() == taker) result = bit(target);
    }
    return result;
}

enum class Wanted { ALL_MOVES, CAPTURES_AND_QUEENS };

// The squares that this lane's man may go to, with what is needed to name each move.
struct Targets {
    Bitboard squares, theirs, en_passant;
    int king;
    bool promotes;

    DEVICE Targets(const Board& board, Wanted wanted) {
        const Man man = board.man;
        const Bitboard ours = board.where(man.belongs_to(board.turn));
        theirs = board.where(man.belongs_to(!board.turn));
        king = board.king(board.turn);
        const Bitboard occupied = ours | theirs;
        const bool is_ours = man.belongs_to(board.turn), is_pawn = man.role() == PAWN;
        const Bitboard attacks = man.attacks(is_ours ? occupied : occupied ^ bit(king));
        const Dangers dangers(board, attacks, occupied, king);
        en_passant = en_passant_target(board, occupied, king);
        promotes = is_pawn && rank_of(man.square()) == (board.turn == WHITE ? 6 : 1);

        squares = attacks & theirs;
        if (wanted == Wanted::ALL_MOVES || warp::any(is_ours && promotes)) {
            const Bitboard others = is_pawn ? pawn_pushes(man, occupied) : attacks & ~occupied;
            if (wanted == Wanted::ALL_MOVES || promotes) squares |= others;
        }
        squares &= man.role() == KING ? ~dangers.threats : dangers.ends_check;
        if ((dangers.pinned & ours) && contains(dangers.pinned, man.square())) {
            squares &= line_through(king, man.square());
        }
        if (wanted == Wanted::ALL_MOVES && is_ours && man.has(Man::MAY_CASTLE) &&
            may_castle(king, man.square(), occupied, dangers)) {
            squares |= bit(king);
        }
        squares = is_ours ? squares | en_passant : 0;
    }

    DEVICE Move move_to(int to, int new_role) const {
        const int capture = contains(theirs, to) ? Move::CAPTURE : 0;
        const int kind = promotes  ? Move::PROMOTION | capture | (new_role - KNIGHT)
                         : capture ? capture
                         : contains(en_passant, to) ? int(Move::EN_PASSANT)
                         : to == king               ? int(Move::CASTLING)
                                                    : int(Move::QUIET);
        return Move::of(warp::lane(), to, kind);
    }
};

// A move, and above it how soon to try it, so that the greatest is the soonest.
struct ListedMove {
    u32 bits;

    DEVICE static ListedMove of(Move move, int priority) {
        return {u32(priority) << 16 | move.bits};
    }

    DEVICE Move move() const { return {bits & 0xFFFF}; }
    DEVICE int priority() const { return bits >> 16; }
};

using MoveList = ListedMove[MAX_MOVES];

// Fills the list, and returns its length. In each round, every lane with a move left adds one.
DEVICE int list_moves(const Board& board, Wanted wanted, ListedMove* list) {
    const Targets targets(board, wanted);
    const int last_role = targets.promotes && wanted == Wanted::ALL_MOVES ? KNIGHT : QUEEN;
    Bitboard left = targets.squares;
    int length = 0, new_role = QUEEN;
    warp::sync();
    while (const u32 lanes = warp::ballot(left != 0)) {
        if (left) {
            list[length + warp::place_among(lanes)] = {
                targets.move_to(lowest_bit(left), new_role).bits};
            if (new_role-- == last_role) left &= left - 1, new_role = QUEEN;
        }
        length += count_bits(lanes);
    }
    warp::sync();
    return length;
}
