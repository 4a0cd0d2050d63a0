// A game as it is played: its moves, how it ends, and what is learned from it.
#pragma once

#include "moves.cuh"
#include "sample.cuh"
#include "table.cuh"

struct Ending {
    enum Cause : u8 { NONE, RULE, ADJUDICATION, LOPSIDED_START };

    Cause cause;
    u8 white_half_points;

    DEVICE static Ending draw(Cause cause) { return {cause, 1}; }
    DEVICE static Ending win(Cause cause, int side) { return {cause, u8(side == WHITE ? 2 : 0)}; }
};

// The host receives this, and then the plies.
struct ReportHeader {
    u32 number;
    u16 plies;
    Ending ending;
};

struct alignas(4) Ply {
    u16 move;   // As the host reads it.
    i16 score;  // For the side that made it.
};

DEVICE float expected_points(int score) { return 1 / (1 + expf(-score / float(LOG_ODDS_UNIT))); }

// A static evaluation cannot hope to know the worth of a tactic or a mate.
DEVICE bool is_calm(Move move, int score) {
    return move.exists() && move.is_quiet() && !is_decisive(score);
}

struct Record {
    Sample samples[MAX_GAME_PLIES];  // Empty where the position was not calm.
    Ply plies[MAX_GAME_PLIES];
    int length;

    DEVICE void add(const Board& board, Move move, int score) {
        const bool is_kept = !board.in_check() && is_calm(move, score);
        warp::write(samples[length], is_kept ? Sample::of(board) : Sample{});
        warp::write(plies[length], {board.to_host(move), i16(score)});
        warp::write(length, length + 1);
    }

    // Ends a game whose result both sides have agreed on for a while.
    DEVICE Ending adjudicate(int last_mover, bool is_allowed) const {
        const int age = warp::lane();
        const bool counts = is_allowed && age < length;
        const int score = counts ? (age % 2 ? -1 : 1) * plies[length - 1 - age].score : 0;
        const bool is_won = !warp::any(age < RESIGN_PLIES && !(counts && score >= RESIGN_SCORE));
        const bool is_dead = !warp::any(age < DRAW_PLIES && !(counts && abs(score) <= DRAW_SCORE));
        if (is_won) return Ending::win(Ending::ADJUDICATION, last_mover);
        const bool is_drawn = (is_dead && length >= FIRST_DRAW_PLY) || length >= MAX_GAME_PLIES;
        return is_drawn ? Ending::draw(Ending::ADJUDICATION) : Ending{};
    }

    DEVICE void report(const ReportHeader& header, u32* reports, u32& words_used) const {
        constexpr u32 HEADER_WORDS = sizeof(ReportHeader) / sizeof(u32);
        u32* const words = reports + warp::claim(words_used, HEADER_WORDS + length);
        warp::write(*reinterpret_cast<ReportHeader*>(words), header);
        ROLLED
        for (int ply = warp::lane(); ply < length; ply += 32) {
            reinterpret_cast<Ply*>(words + HEADER_WORDS)[ply] = plies[ply];
        }
    }

    // Gives each calm position its target, which leans on the scores of the next few moves, and
    // adds it to the ring. `last_points` is what the last mover got. One lane does it all.
    DEVICE void keep_samples(float last_points, float lambda, const Ring& ring,
                             u64& samples_made) const {
        u64 calm = 0;
        ROLLED
        for (int ply = 0; ply < length; ++ply) calm += samples[ply].occupied != 0;
        u64 number = atomic_add(samples_made, calm) + calm;
        float next = last_points, drift = 0;
        ROLLED
        for (int ply = length - 1; ply >= 0; --ply) {
            const float own = expected_points(plies[ply].score);
            const float most = LEAST_CHANGE + LEVEL_CHANGE * 4 * own * (1 - own);
            drift = clamp(next - own, -most, most) - lambda * drift;
            Sample sample = samples[ply];
            sample.target = clamp(own + drift, 0.0f, 1.0f);
            if (sample.occupied) ring[--number] = sample;
            next = 1 - own;
        }
    }
};
