// A position, spread over a warp: each lane holds one man, from the start of a game to its end.
#pragma once

#include "geometry.cuh"

// A piece on a square, or nothing. src/layout.rs makes the same bits.
struct Man {
    static constexpr u32 MAY_CASTLE = 1 << 10;   // A rook.
    static constexpr u32 JUST_JUMPED = 1 << 11;  // A pawn that the last move pushed two squares.

    u32 bits;

    DEVICE static Man of(int role, int color, int square) {
        return {u32(role << 7 | color << 6 | square)};
    }
    DEVICE static Man none() { return of(NO_ROLE, WHITE, 0); }

    DEVICE int square() const { return bits & 63; }
    DEVICE int color() const { return bits >> 6 & 1; }
    DEVICE int role() const { return bits >> 7 & 7; }
    DEVICE int piece() const { return bits >> 6 & 15; }  // As Piece::index.
    DEVICE int place() const { return bits & 1023; }     // The piece and its square.
    DEVICE bool has(u32 flag) const { return bits & flag; }
    DEVICE Man without(u32 flags) const { return {bits & ~flags}; }

    DEVICE bool exists() const { return role() != NO_ROLE; }
    DEVICE bool belongs_to(int side) const { return exists() && color() == side; }
    DEVICE bool is_on(int place) const { return exists() && square() == place; }
    DEVICE bool slides_straight() const { return role() == ROOK || role() == QUEEN; }
    DEVICE bool slides_diagonally() const { return role() == BISHOP || role() == QUEEN; }

    // What it attacks without sliding.
    DEVICE Bitboard steps() const {
        const Bitboard captures = color() == WHITE ? WHITE_PAWN_CAPTURES : BLACK_PAWN_CAPTURES;
        return steps_from(square(), role() == PAWN     ? captures
                                    : role() == KNIGHT ? KNIGHT_STEPS
                                    : role() == KING   ? KING_STEPS
                                                       : 0);
    }

    DEVICE Bitboard attacks(Bitboard occupied) const {
        const Sight sight(square(), occupied);
        return steps() | (slides_straight() ? sight.straights : 0) |
               (slides_diagonally() ? sight.diagonals : 0);
    }
};

// How a man bears on one square.
struct Aim {
    bool reaches;   // On an empty board.
    Bitboard path;  // What must be empty for that.

    DEVICE Aim(Man man, int target) {
        const Way way = GEOMETRY.ways[Geometry::index_of(man.square(), target)];
        reaches = u32(way.pieces) >> man.piece() & 1;
        path = way.path << min(man.square(), target);
    }

    DEVICE bool attacks(Bitboard occupied) const { return reaches && !(path & occupied); }
};

// A lane's man going to a square. The target and the kind are as in the Rust Move, but castling is
// the rook moving onto its king, so that no two quiet moves share a lane and a target.
struct Move {
    enum Kind { QUIET = 1, CASTLING = 2, CAPTURE = 4, EN_PASSANT = 5, PROMOTION = 8 };

    u32 bits;  // Sixteen of them. Zero is no move.

    DEVICE static Move of(int lane, int to, int kind) { return {u32(kind << 12 | to << 6 | lane)}; }

    DEVICE int lane() const { return bits & 31; }
    DEVICE int to() const { return bits >> 6 & 63; }
    DEVICE int kind() const { return bits >> 12; }
    DEVICE bool exists() const { return bits != 0; }
    DEVICE bool is_quiet() const { return !(kind() & (CAPTURE | PROMOTION)); }
    DEVICE bool is_capture() const { return kind() & CAPTURE; }
    DEVICE bool is_promotion() const { return kind() & PROMOTION; }
    DEVICE int new_role() const { return KNIGHT + (kind() & 3); }
    DEVICE int victim_square() const { return kind() == EN_PASSANT ? to() ^ 8 : to(); }
};

// Where castling puts the king and the rook.
struct Castled {
    int king, rook;

    DEVICE Castled(int king_from, int rook_from) {
        const int corner = 8 * rank_of(king_from);
        king = corner + (rook_from > king_from ? 6 : 2);
        rook = corner + (rook_from > king_from ? 5 : 3);
    }
};

// A board in memory. White's king is in lane 0, and Black's in lane 1.
struct Placement {
    u16 men[32];
    u16 turn, clock;
};

struct Board {
    Man man;  // This lane's.
    int turn;
    int clock;  // Plies since a capture or a pawn's move.

    DEVICE static Board load(const Placement& placement) {
        return {{placement.men[warp::lane()]}, placement.turn, placement.clock};
    }

    DEVICE void store(Placement& placement) const {
        warp::sync();
        placement.men[warp::lane()] = man.bits;
        if (warp::lane() == 0) placement.turn = turn, placement.clock = clock;
        warp::sync();
    }

    DEVICE Man man_in(int lane) const { return warp::copy_from(lane, man); }
    DEVICE int king(int side) const { return man_in(side).square(); }

    // The squares of the men whose lanes say yes.
    DEVICE Bitboard where(bool yes) const { return warp::or_of(yes ? bit(man.square()) : 0); }
    DEVICE Bitboard occupied() const { return where(man.exists()); }
    DEVICE int count(bool yes) const { return count_bits(warp::ballot(yes)); }

    DEVICE bool in_check() const {
        const Aim aim(man, king(turn));
        const Bitboard blockers = occupied();
        return warp::any(man.belongs_to(!turn) && aim.attacks(blockers));
    }

    // A lone minor piece, or bishops of one colour.
    DEVICE bool has_insufficient_material() const {
        if (warp::any(man.role() == PAWN || man.slides_straight())) return false;
        const int knights = count(man.role() == KNIGHT);
        const Bitboard bishops = where(man.role() == BISHOP);
        const bool is_one_shade = !(bishops & DARK_SQUARES) || !(bishops & ~DARK_SQUARES);
        return knights + count_bits(bishops) <= 1 || (knights == 0 && is_one_shade);
    }

    // A hash of all that counts for repetition. A man's own key is two scramblings of its bits.
    DEVICE u64 key() const {
        u32 seed = (man.bits + 1) * 0x9E3779B1;
        seed = man.exists() ? seed ^ seed >> 15 : 0;
        const u32 low = seed * 0x85EBCA77, high = seed * 0xC2B2AE3D;
        const u64 key = u64(high ^ high >> 13) << 32 | (low ^ low >> 16);
        return warp::xor_of(key) ^ (turn == BLACK ? ~0ull : 0);
    }

    DEVICE Board after(Move move) const {
        const Man mover = man_in(move.lane());
        const bool is_pawn = mover.role() == PAWN, is_castling = move.kind() == Move::CASTLING;
        Man moved = Man::of(mover.role(), turn, move.to()), struck = Man::none();
        if (is_castling) {
            const Castled castled(move.to(), mover.square());
            moved = Man::of(ROOK, turn, castled.rook), struck = Man::of(KING, turn, castled.king);
        } else if (is_pawn) {
            if (move.is_promotion()) moved = Man::of(move.new_role(), turn, move.to());
            if ((move.to() ^ mover.square()) == 16) moved.bits |= Man::JUST_JUMPED;
        }
        // With no branch on a lane's own man, the compiler can see that the clock is the same in
        // all of them. Otherwise it guards every later call of the warp.
        const bool ends_castling = (is_castling | (mover.role() == KING)) & (man.color() == turn);
        Man next = man.without(Man::JUST_JUMPED | (ends_castling ? Man::MAY_CASTLE : 0));
        if (warp::lane() == move.lane()) next = moved;
        if (man.is_on(move.victim_square())) next = struck;
        return {next, !turn, move.is_capture() | is_pawn ? 0 : clock + 1};
    }

    // No position before a pass counts as repeated after it, so the clock starts again.
    DEVICE Board after_pass() const { return {man.without(Man::JUST_JUMPED), !turn, 0}; }

    // The same move as Move::bits in Rust.
    DEVICE u16 to_host(Move move) const {
        const int from = man_in(move.lane()).square();
        const bool is_castling = move.kind() == Move::CASTLING;
        return move.kind() << 12 | (is_castling ? from << 6 | move.to() : move.to() << 6 | from);
    }
};

// How often the position at `ply` has stood before, given the keys of each ply so far.
DEVICE int count_repeats(const u64* keys, int ply, int clock) {
    const int reach = min(ply, clock);
    int repeats = 0;
    ROLLED
    for (int nearest = 4; nearest <= reach; nearest += 2 * 32) {
        const int distance = nearest + 2 * warp::lane();
        repeats += count_bits(warp::ballot(distance <= reach && keys[ply - distance] == keys[ply]));
    }
    return repeats;
}
