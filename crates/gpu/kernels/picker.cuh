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
    ListedMove* list;
    int length;

    // Captures go by the most valuable victim, and then by the least valuable attacker.
    DEVICE void prioritise(const Board& board, Move hash_move, const History& history) {
        const Roles roles(board);
        ROLLED
        for (int first = 0; first < length; first += 32) {
            const int index = first + warp::lane();
            const Move move = index < length ? list[index].move() : Move{};
            const int mover = board.man_in(move.lane()).role();
            if (!move.exists()) continue;
            const int victim = move.is_capture() ? worth(roles.on(move.to())) : 0;
            const int prize = victim + (move.is_promotion() ? worth(move.new_role()) : 0);
            const bool underpromotes = move.is_promotion() && move.new_role() != QUEEN;
            const int priority = move.bits == hash_move.bits ? int(HASH_MOVE)
                                 : move.is_quiet()           ? QUIET_MOVE + history.of(move)
                                 : underpromotes             ? int(LOSING_CAPTURE)
                                                             : CAPTURE_OR_QUEEN + 8 * prize - mover;
            list[index] = ListedMove::of(move, priority);
        }
    }

    // The most promising move that is left, or none. A capture's exchange is worked out only when
    // its turn comes, and if it loses it goes to the back.
    DEVICE ListedMove next(const Board& board) {
        for (;;) {
            u32 own_best = 0;
            int own_index = 0;
            ROLLED
            for (int index = warp::lane(); index < length; index += 32) {
                if (list[index].bits > own_best) own_best = list[index].bits, own_index = index;
            }
            const ListedMove picked = {warp::max_of(own_best)};
            const int priority = picked.priority();
            if (priority == TRIED) return {};
            const bool is_unchecked = priority > QUIET_MOVE + MAX_HISTORY && priority != HASH_MOVE;
            const bool loses = is_unchecked && !exchange_wins(board, picked.move(), 0);
            const int then = loses ? priority - CAPTURE_OR_QUEEN + LOSING_CAPTURE : int(TRIED);
            if (own_best == picked.bits) list[own_index] = ListedMove::of(picked.move(), then);
            if (!loses) return picked;
        }
    }

    // Credits the quiet move that cut off, and blames those that were tried before it.
    DEVICE void learn(History& history, Move best, int bonus) const {
        warp::sync();
        ROLLED
        for (int index = warp::lane(); index < length; index += 32) {
            const Move move = list[index].move();
            if (list[index].priority() == TRIED && move.is_quiet()) {
                history.reward(move, move.bits == best.bits ? bonus : -bonus);
            }
        }
        warp::sync();
    }
};
