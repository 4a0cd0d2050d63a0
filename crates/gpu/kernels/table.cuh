// The hash table of one player in one game. Each search is tiny, so it always replaces.
#pragma once

#include "board.cuh"

constexpr int TABLE_ENTRIES = 8192;

enum Bound { NO_BOUND, AT_LEAST, AT_MOST, EXACTLY };

DEVICE bool is_decisive(int score) { return abs(score) > MAX_ESTIMATE; }

constexpr int NO_EVAL = -0x8000;

// What an earlier search found.
struct Finding {
    Move move = {};
    int score = 0, depth = 0, bound = NO_BOUND, eval = NO_EVAL;

    DEVICE bool settles(int wanted_depth, int beta) const {
        return depth >= wanted_depth && (bound & (score >= beta ? AT_LEAST : AT_MOST));
    }
};

class Table {
    // In whole words, so that it is read and written at once.
    struct alignas(16) Entry {
        u32 tag;     // The upper half of the key.
        u32 advice;  // The move, and above it two bits of the bound, and the depth.
        int score, eval;
    };

    Entry entries[TABLE_ENTRIES];

    // A mate is kept as its distance from the position, to hold wherever that is met again.
    DEVICE static int mate_sign(int score) { return is_decisive(score) ? (score > 0 ? 1 : -1) : 0; }

public:
    DEVICE Finding probe(u64 key, int ply) const {
        const Entry entry = entries[key % TABLE_ENTRIES];
        if (entry.tag != key >> 32) return {};
        return {{entry.advice & 0xFFFF},
                entry.score - mate_sign(entry.score) * ply,
                int(entry.advice >> 18),
                int(entry.advice >> 16 & 3),
                entry.eval};
    }

    DEVICE void store(u64 key, int ply, const Finding& finding) {
        const u32 advice = finding.depth << 18 | finding.bound << 16 | finding.move.bits;
        const int score = finding.score + mate_sign(finding.score) * ply;
        warp::write(entries[key % TABLE_ENTRIES], {u32(key >> 32), advice, score, finding.eval});
    }
};
