// The hash table of one player in one game. Each search is tiny, so it always replaces.
#pragma once

#include "board.cuh"

constexpr int TABLE_ENTRIES = 8192;

enum Bound { NO_BOUND, AT_LEAST, AT_MOST, EXACTLY };

DEVICE bool is_decisive(int score) { return abs(score) > MAX_ESTIMATE; }

// What an earlier search found.
struct Finding {
    Move move;
    int score, depth, bound;

    DEVICE bool settles(int wanted_depth, int beta) const {
        return depth >= wanted_depth && (bound & (score >= beta ? AT_LEAST : AT_MOST));
    }
};

class Table {
    struct alignas(8) Entry {
        u32 tag;  // 24 bits of the key, 6 of the depth and 2 of the bound.
        Move move;
        i16 score;
    };

    Entry entries[TABLE_ENTRIES];

    // A mate is kept as its distance from the position, to hold wherever that is met again.
    DEVICE static int mate_sign(int score) { return is_decisive(score) ? (score > 0 ? 1 : -1) : 0; }

public:
    DEVICE Finding probe(u64 key, int ply) const {
        const Entry entry = entries[key % TABLE_ENTRIES];
        if (entry.tag >> 8 != key >> 40) return {};
        return {entry.move, entry.score - mate_sign(entry.score) * ply, int(entry.tag >> 2 & 63),
                int(entry.tag & 3)};
    }

    DEVICE void store(u64 key, int ply, const Finding& finding) {
        const u32 tag = u32(key >> 40) << 8 | finding.depth << 2 | finding.bound;
        const i16 score = finding.score + mate_sign(finding.score) * ply;
        warp::write(entries[key % TABLE_ENTRIES], {tag, finding.move, score});
    }
};
