// The lookout's inputs. crates/eval/src/lookout says what each one means.
#pragma once

#include "contest.cuh"
#include "exchange.cuh"

// settings.h names each kind, with its first row and the cases of its parts. A count that could
// pass its last case stops there.
template <int FIRST_ROW, int... CASES>
struct InputKind {
    template <typename... Parts>
    DEVICE static int row(Parts... parts) {
        int index = 0;
        ((index = index * CASES + min(int(parts), CASES - 1)), ...);
        return FIRST_ROW + index;
    }
};

// Some 40 for the whole board, and four for each man but the kings.
constexpr int MAX_LISTED_ROWS = 160;
using RowList = u16[MAX_LISTED_ROWS];

DEVICE int score_row(int score) {
    constexpr int FURTHEST = SCORE_STEP * SCORE_STEPS;
    return SCORES + u32(clamp(score, -FURTHEST, FURTHEST) + FURTHEST + SCORE_STEP / 2) / SCORE_STEP;
}

// Lists all of a position's rows but that of its score.
//
// Each lane tells of the attack on its own man, so "ours" below is the other colour. What holds for
// a whole side is told by the king that it attacks.
class Description : Contest {
    RowList& list;
    const Board board;
    const int square = board.man.square();
    const Sight sight = Sight(square, occupied());

public:
    int length = 0;

    DEVICE Description(const Board& board, RowList& list)
        : Contest(Contest(board).reversed()), list(list), board(board) {
        warp::sync();
        describe_material();
        describe_ground();
        describe_threats();
        describe_king();
        describe_pins();
        describe_pushes();
        UNROLL
        for (int role = KNIGHT; role <= QUEEN; ++role) describe_forks(role);
        describe_activity();
        describe_victim();
        warp::sync();
    }

private:
    DEVICE int first_row_of(int side) const {
        return SIDES + (side == board.turn ? 0 : ROWS_PER_SIDE);
    }

    DEVICE void add_for_both_sides(int row) {
        if (warp::lane() <= BLACK) list[length + warp::lane()] = first_row_of(us) + row;
        length += 2;
    }

    DEVICE void add_once(int row) {
        if (warp::lane() == !board.turn) list[length] = row;
        ++length;
    }

    DEVICE void add_if(bool yes, int row) {
        const u32 lanes = warp::ballot(yes);
        if (yes) list[length + warp::place_among(lanes)] = row;
        length += count_bits(lanes);
    }

    DEVICE Bitboard our(int role) const { return roles[role] & ours.men; }
    DEVICE Bitboard their(int role) const { return roles[role] & theirs.men; }
    DEVICE Bitboard their_officers() const { return officers() & theirs.men; }
    DEVICE Bitboard ahead(Bitboard squares) const {
        return us == WHITE ? squares << 8 : squares >> 8;
    }

    DEVICE void describe_material() {
        const int own = worth(board.man.role());
        const int lead = warp::sum_of(u32(board.man.color() == board.turn ? own : -own));
        add_once(LEADS + GREATEST_LEAD + clamp(lead, -GREATEST_LEAD, GREATEST_LEAD));
        add_once(BIAS_ROW);
        add_for_both_sides(input::Army::row(count_bits(our(KNIGHT)), count_bits(our(BISHOP)),
                                            count_bits(our(ROOK)), our(QUEEN) != 0));
    }

    DEVICE void describe_ground() {
        // As White would see them, but for left and right.
        const auto upwards = [&](Bitboard squares) {
            return us == WHITE ? squares : reverse_bits(squares);
        };
        const Bitboard backed = (ours.twice & ~theirs.twice) | ours.attacks[PAWN];
        const Bitboard held = (ours.all & ~theirs.all) | (backed & ~theirs.attacks[PAWN]);
        add_for_both_sides(input::Space::row(count_bits(u32(upwards(held) >> 32))));

        const Bitboard pawns = upwards(our(PAWN)), their_pawns = upwards(their(PAWN));
        const Bitboard steps = pawns << 8 & upwards(~occupied() & (ours.all | ~theirs.all));
        Bitboard barred = (their_pawns | beside(their_pawns)) >> 8;
        UNROLL
        for (int squares = 8; squares <= 32; squares *= 2) barred |= barred >> squares;
        const Bitboard passed = pawns & ~barred;
        const auto furthest = [](Bitboard squares) { return rank_of(highest_bit(squares | 1)); };
        add_for_both_sides(input::Pawns::row(count_bits(pawns), count_bits(steps)));
        add_for_both_sides(input::Passers::row(furthest(passed), furthest(passed << 8 & steps)));
    }

    template <typename Kind>
    DEVICE void add_booty(Bitboard squares) {
        const Bitboard victims = squares & (their_officers() | their(PAWN));
        add_for_both_sides(Kind::row(rank_worth(victims), count_bits(victims) > 1));
    }

    DEVICE void describe_threats() {
        const Bitboard pieces = their_officers();
        add_booty<input::Harried>((ours.attacks[PAWN] & pieces) | (ours.by_minors() & majors()) |
                                  (ours.attacks[ROOK] & roles[QUEEN]));
        add_booty<input::Hanging>(ours.all & ~theirs.all);
        add_booty<input::Outnumbered>(ours.twice & ~theirs.twice & ~theirs.attacks[PAWN]);
        add_for_both_sides(
            input::Targets::row(count_bits(pieces & ~theirs.all), count_bits(pieces & ours.all)));
    }

    // The nine squares around a king, kept on the board.
    DEVICE static Bitboard zone_around(int king) {
        return 0x070707ull << (8 * clamp(rank_of(king) - 1, 0, 5) + clamp(file_of(king) - 1, 0, 5));
    }

    DEVICE bool is_officer() const { return board.man.role() > PAWN && board.man.role() < KING; }

    // Where this lane's man presses on the other king.
    DEVICE Bitboard pressure() const { return attacked & zone_around(board.king(us)); }

    DEVICE void describe_king() {
        const bool has_queen = our(QUEEN) != 0, presses = pressure() != 0 && is_officer();
        const u32 white = warp::ballot(board.man.color() == WHITE);
        const u32 attackers = warp::ballot(presses) & (us == WHITE ? white : ~white);
        const Bitboard zone = zone_around(square), near = attacked;
        const Bitboard weak =
            ours.all & ~theirs.twice & (~theirs.all | near | theirs.attacks[QUEEN]);
        const Bitboard contact = near & weak & ours.twice & ours.attacks[QUEEN];
        const Bitboard flights = near & ~ours.all & ~theirs.men;
        add_for_both_sides(input::Attackers::row(has_queen, count_bits(attackers),
                                                 count_bits(zone & ours.attacks[PAWN])));
        add_for_both_sides(
            input::Weaknesses::row(has_queen, count_bits(zone & weak), contact != 0));
        add_for_both_sides(
            input::Net::row(has_queen, count_bits(zone & ours.twice), count_bits(flights)));

        const Bitboard safe = ~ours.men & (~theirs.all | (weak & ours.twice));
        const auto checks = [&](int role) { return lines_of(role) & safe & ours.attacks[role]; };
        add_for_both_sides(input::Checks::row(has_queen, checks(KNIGHT) != 0, checks(BISHOP) != 0,
                                              checks(ROOK) != 0, checks(QUEEN) != 0));

        const Bitboard home = us == WHITE ? FIRST_RANK << 56 : FIRST_RANK;
        add_for_both_sides(input::BackRank::row(contains(home, square), (flights & ~home) != 0,
                                                ((checks(ROOK) | checks(QUEEN)) & home) != 0,
                                                count_bits(their(ROOK) & home)));
    }

    // From where such a piece would attack this lane's man.
    DEVICE Bitboard lines_of(int role) const {
        return role == KNIGHT   ? steps_from(square, KNIGHT_STEPS)
               : role == BISHOP ? sight.diagonals
               : role == ROOK   ? sight.straights
                                : sight.diagonals | sight.straights;
    }

    // A veil stands alone between a slider and the other king.
    DEVICE void describe_pins() {
        const Aim aim(board.man, board.king(us));
        const Bitboard blockers = aim.path & occupied();
        Bitboard their_veils, veils;
        reversed().gather(aim.reaches && count_bits(blockers) == 1 ? blockers : 0, their_veils,
                          veils);
        const Bitboard pinned = veils & theirs.men;
        add_for_both_sides(input::Pins::row(rank_worth(pinned), (pinned & ours.twice) != 0,
                                            (veils & ours.men & officers()) != 0));
    }

    DEVICE void describe_pushes() {
        const Bitboard empty = ~occupied(), steps = ahead(our(PAWN)) & empty;
        const Bitboard third_rank = us == WHITE ? FIRST_RANK << 16 : FIRST_RANK << 40;
        const Bitboard pushes =
            (steps | (ahead(steps & third_rank) & empty)) & (ours.all | ~theirs.all);
        const Bitboard fronts = ahead(pushes), pieces = theirs.men & ~roles[PAWN];
        const Bitboard levers = beside(fronts & ahead(ours.all)) & their(PAWN);
        add_once(SIDES + input::Pushes::row(rank_worth(beside(fronts) & their_officers()),
                                            (fronts & east_of(pieces) & west_of(pieces)) != 0,
                                            levers != 0));
    }

    // Where such a piece could stand without being lost.
    DEVICE Bitboard safe_squares(int role) const {
        const Bitboard held = ~ours.men & (~theirs.all | (ours.twice & ~theirs.twice));
        return held & ~perils(theirs, role);
    }

    // What the men that are cheaper than such a piece attack.
    DEVICE static Bitboard perils(const Side& side, int role) {
        return role == QUEEN  ? side.by_minors() | side.attacks[ROOK]
               : role == ROOK ? side.by_minors()
                              : side.attacks[PAWN];
    }

    DEVICE void describe_forks(int role) {
        const Man man = board.man;
        const Bitboard reach = ours.attacks[role];
        const Bitboard dearer = role == QUEEN ? 0 : role == ROOK ? roles[QUEEN] : majors();
        const bool is_prey = man.color() != board.turn && man.role() < KING && man.role() != role &&
                             contains((dearer | ~theirs.all) & ~reach, square);
        const Bitboard posts = is_prey ? lines_of(role) & reach & safe_squares(role) : 0;
        Cover on_pieces = {};
        Bitboard on_pawns = 0, threatened = 0;
        for (u32 lanes = warp::ballot(posts != 0); lanes; lanes &= lanes - 1) {
            const Man victim = board.man_in(lowest_bit(lanes));
            const Bitboard from = warp::copy_from(lowest_bit(lanes), posts);
            threatened |= bit(victim.square());
            if (victim.role() == PAWN) {
                on_pawns |= from;
            } else {
                on_pieces.add({from, 0});
            }
        }
        const Bitboard once = on_pieces.once, checks = lines_of(role);
        add_once(SIDES + input::Forks::row(role - KNIGHT, rank_worth(threatened),
                                           on_pieces.twice ? 2 : (once & on_pawns) != 0,
                                           once & checks ? 2 : (on_pawns & checks) != 0));
    }

    // The one part that tells of a man's own attacks.
    DEVICE void describe_activity() {
        const int role = board.man.role(), first = first_row_of(!us);
        const Bitboard unsafe = perils(ours, role);
        const int moves = count_bits(attacked & ~unsafe & ~theirs.men);
        const Bitboard exposed = (officers() | roles[PAWN]) & ~ours.attacks[PAWN];
        const Bitboard prey = attacked & ours.men & exposed;
        const bool is_trapped = contains(unsafe, square) && moves < 2;
        const bool counts = is_officer();
        add_if(counts, first + input::Mobility::row(role - KNIGHT, moves));
        add_if(counts,
               first + input::Pressure::row(role - KNIGHT, is_trapped, count_bits(pressure())));
        add_if(counts,
               first + input::Prey::row(role - KNIGHT, rank_worth(prey), count_bits(prey) > 1));
    }

    DEVICE void describe_victim() {
        const int role = board.man.role();
        const auto on = [&](Bitboard squares) { return int(contains(squares, square)); };
        const Bitboard pawn_guards = theirs.attacks[PAWN];
        const int cheapness =
            on(perils(ours, KNIGHT)) + on(perils(ours, ROOK)) + on(perils(ours, QUEEN));
        const int firmness = on(theirs.all) + on(theirs.twice | pawn_guards) + on(pawn_guards);
        add_if(role < KING && on(ours.all) && !(role == PAWN && on(pawn_guards)),
               first_row_of(us) + input::Victims::row(role, cheapness, on(ours.twice), firmness));
    }
};
