// The engine's lookout, in the engine's integers. Each lane ends up with one neuron.
#pragma once

#include "description.cuh"

static_assert(LOOKOUT_WIDTH == 32);

struct Lookout {
    // A word is low + 65536 × high, with both signed, so that one addition sums both.
    struct alignas(16) Quarter {
        u32 words[4];
    };

    Quarter rows[LOOKOUT_ROWS][4];

    // This lane's.
    DEVICE static int neuron() { return warp::lane() % 4 * 8 + warp::lane() / 4; }

    DEVICE int weight(int row) const {
        return half_of(rows[row][warp::lane() % 4].words[warp::lane() / 8]);
    }

    // Four lanes read a row, so the warp takes eight at a time.
    DEVICE int sum(const RowList& list, int length) const {
        Quarter sums = {};
        for (int index = warp::lane() / 4; index < length; index += 8) {
            add(sums, rows[list[index]][warp::lane() % 4]);
        }
        UNROLL
        for (int distance = 4; distance < 32; distance *= 2) {
            add(sums, warp::copy_from(warp::lane() ^ distance, sums));
        }
        const int word = warp::lane() / 8;
        return half_of(word == 0   ? sums.words[0]
                       : word == 1 ? sums.words[1]
                       : word == 2 ? sums.words[2]
                                   : sums.words[3]);
    }

    // What to add to the first network's score.
    DEVICE int correction(const Board& board, int score) const {
        constexpr int UNIT = ONE * ONE * LOOKOUT_OUTPUT_SCALE / LOG_ODDS_UNIT;
        RowList& list = warp::scratch<RowList>();
        const int length = Description(board, list).length;
        const int value = clamp(sum(list, length) + weight(score_row(score)), 0, ONE);
        const int fitted = int(warp::sum_of(u32(value * value * weight(OUTPUT_ROW)))) / UNIT;
        return fitted * EMPHASIS_SIXTEENTHS / 16;
    }

private:
    DEVICE static int half_of(u32 word) { return i16(neuron() % 2 ? (word + 0x8000) >> 16 : word); }

    DEVICE static void add(Quarter& sums, const Quarter more) {
        UNROLL
        for (int word = 0; word < 4; ++word) sums.words[word] += more.words[word];
    }
};
