// Lines on the board, in two tables that replace much arithmetic. Both are small enough to stay in
// the nearest cache.
#pragma once

#include "bitboard.cuh"

enum Color { WHITE, BLACK };
enum Role { PAWN, KNIGHT, BISHOP, ROOK, QUEEN, KING, NO_ROLE };

// From one square to another that is so many files and ranks away.
struct alignas(16) Way {
    Bitboard path = 0;  // The squares between, counted from the lower end.
    u64 pieces = 0;     // Those that attack along it, by Piece::index.

    Way() = default;

    DEVICE constexpr Way(int files, int ranks) {
        const int across = files < 0 ? -files : files, along = ranks < 0 ? -ranks : ranks;
        const int steps = across < along ? along : across;
        const bool is_straight = steps > 0 && across * along == 0;
        const bool is_diagonal = steps > 0 && across == along;
        const bool by_role[] = {false,       across * along == 2,        is_diagonal,
                                is_straight, is_straight || is_diagonal, steps == 1};
        for (int role = PAWN; role <= KING; ++role) pieces |= 3 * by_role[role] << 2 * role;
        if (is_diagonal && steps == 1) pieces |= 1 << (ranks > 0 ? WHITE : BLACK);
        for (int step = 1; (is_straight || is_diagonal) && step < steps; ++step) {
            const int squares = (8 * ranks + files) / steps * step;
            path |= 1ull << (squares < 0 ? -squares : squares);
        }
    }
};

struct alignas(16) Diagonals {
    Bitboard rising = 0, falling = 0;
};

struct Geometry {
    static constexpr int SAME_SQUARE = 0x77;

    Way ways[2 * SAME_SQUARE + 1];
    Diagonals diagonals[64];

    DEVICE constexpr Geometry() {
        for (int from = 0; from < 64; ++from) {
            for (int to = 0; to < 64; ++to) {
                const int files = to % 8 - from % 8, ranks = to / 8 - from / 8;
                ways[index_of(from, to)] = Way(files, ranks);
                if (files == ranks) diagonals[from].rising |= 1ull << to;
                if (files == -ranks) diagonals[from].falling |= 1ull << to;
            }
        }
    }

    // On a board of sixteen files, the difference of two squares tells how far apart they are.
    DEVICE static constexpr int index_of(int from, int to) {
        return SAME_SQUARE + to + (to & 56) - from - (from & 56);
    }
};

TABLE Geometry GEOMETRY;

// What can be seen from a square.
struct Sight {
    Bitboard diagonals, straights;

    DEVICE Sight(int square, Bitboard occupied) {
        const Diagonals lines = GEOMETRY.diagonals[square];
        diagonals = slide(square, lines.rising, occupied) | slide(square, lines.falling, occupied);
        straights = slide(square, rank_through(square), occupied) |
                    slide(square, file_through(square), occupied);
    }
};

// The whole line through two squares, which must lie on one.
DEVICE Bitboard line_through(int a, int b) {
    const Diagonals lines = GEOMETRY.diagonals[a];
    return rank_of(a) == rank_of(b)    ? rank_through(a)
           : file_of(a) == file_of(b)  ? file_through(a)
           : contains(lines.rising, b) ? lines.rising
                                       : lines.falling;
}
