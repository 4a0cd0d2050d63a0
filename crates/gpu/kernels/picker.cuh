// The order of moves. Once a list is made, each lane looks after every 32nd move of it.
#pragma once

#include "exchange.cuh"
#include "moves.cuh"

constexpr int MAX_HISTORY = 0x2000;

enum Priority {
    TRIED = 0,
    LOSING_CAPTURE = 0x1000,
    QUIET_MOVE = 0x6000,  // Give or take its history.
    CAPTURE_OR_QUEEN = 0xC000,
    HASH_MOVE = 0xFFFF,
};

// How well each quiet move has done, by its target and lane.
struct History {
    i16 scores[64][32];

    DEVICE int of(Move move) const { return scores[move.to()][move.lane()]; }

    // The nearer a score is to its limit, the less it moves towards it.
    DEVICE void reward(Move move, int bonus) {
        scores[move.to()][move.lane()] += bonus - of(move) * abs(bonus) / MAX_HISTORY;
    }
};

// The role on every square, as three bits, so that each lane can ask about a different one.
struct Roles {
    Bitboard planes[3];

    DEVICE explicit Roles(const Board& board) {
        UNROLL
        for (int plane = 0; plane < 3; ++plane) {
            planes[plane] = board.where(board.man.exists() && (board.man.role() >> plane & 1));
        }
    }

    DEVICE int on(int square) const {
        return contains(planes[0], square) | contains(planes[1], square) << 1 |
               contains(planes[2], square) << 2;
    }
};

struct Picker {
    MoveList& list;
    int length;

    // Captures go by the most valuable victim, and then by the least valuable attacker.
    DEVICE void prioritise(const Board& board, Move hash_move, const History& history) {
        const Roles roles(board);
        for (int first = 0; first < length; first += 32) {
            const int index = first + warp::lane();
            const Move move = index < length ? list[index].move : Move{};
            const int mover = board.man_in(move.lane()).role();
            if (!move.exists()) continue;
            const int victim = move.is_capture() ? worth(roles.on(move.to())) : 0;
            const int prize = victim + (move.is_promotion() ? worth(move.new_role()) : 0);
            const bool underpromotes = move.is_promotion() && move.new_role() != QUEEN;
            list[index].priority = move.bits == hash_move.bits ? int(HASH_MOVE)
                                   : move.is_quiet()           ? QUIET_MOVE + history.of(move)
                                   : underpromotes ? int(LOSING_CAPTURE)
                                                   : CAPTURE_OR_QUEEN + 8 * prize - mover;
        }
    }

    // The most promising move that is left, or none. A capture's exchange is worked out only when
    // its turn comes, and if it loses it goes to the back.
    DEVICE ListedMove next(const Board& board) {
        for (;;) {
            u32 own_best = 0;
            int own_index = 0;
            for (int index = warp::lane(); index < length; index += 32) {
                const u32 key = u32(list[index].priority) << 16 | list[index].move.bits;
                if (key > own_best) own_best = key, own_index = index;
            }
            const u32 best = warp::max_of(own_best);
            const ListedMove picked = {{u16(best)}, u16(best >> 16)};
            if (picked.priority == TRIED) return {};
            const bool is_unchecked =
                picked.priority > QUIET_MOVE + MAX_HISTORY && picked.priority != HASH_MOVE;
            const bool loses = is_unchecked && !exchange_wins(board, picked.move, 0);
            if (own_best == best) {
                list[own_index].priority =
                    loses ? picked.priority - CAPTURE_OR_QUEEN + LOSING_CAPTURE : int(TRIED);
            }
            if (!loses) return picked;
        }
    }

    // Credits the quiet move that cut off, and blames those that were tried before it.
    DEVICE void learn(History& history, Move best, int bonus) const {
        warp::sync();
        for (int index = warp::lane(); index < length; index += 32) {
            const ListedMove listed = list[index];
            if (listed.priority == TRIED && listed.move.is_quiet()) {
                history.reward(listed.move, listed.move.bits == best.bits ? bonus : -bonus);
            }
        }
        warp::sync();
    }
};
