// Sets of squares, with a1 as bit 0.
#pragma once

#include "warp.cuh"

using Bitboard = u64;

constexpr Bitboard ALL_SQUARES = ~0ull;
constexpr Bitboard DARK_SQUARES = 0xAA55AA55AA55AA55;
constexpr Bitboard FIRST_RANK = 0xFF;
constexpr Bitboard A_FILE = 0x0101010101010101;

DEVICE int file_of(int square) { return square & 7; }
DEVICE int rank_of(int square) { return square >> 3; }
DEVICE Bitboard bit(int square) { return 1ull << square; }
DEVICE bool contains(Bitboard squares, int square) { return squares >> square & 1; }
DEVICE Bitboard below(int square) { return bit(square) - 1; }
DEVICE Bitboard rank_through(int square) { return FIRST_RANK << (square & 56); }
DEVICE Bitboard file_through(int square) { return A_FILE << file_of(square); }
DEVICE Bitboard east_of(Bitboard squares) { return squares << 1 & ~A_FILE; }
DEVICE Bitboard west_of(Bitboard squares) { return (squares & ~A_FILE) >> 1; }
DEVICE Bitboard beside(Bitboard squares) { return east_of(squares) | west_of(squares); }

// The square that has `n` of the set below it, by bisection.
DEVICE int nth_square(Bitboard squares, int n) {
    int square = 0;
    UNROLL
    for (int step = 32; step > 0; step /= 2) {
        if (count_bits(squares & below(square + step)) <= n) square += step;
    }
    return square;
}

// In a king's steps.
DEVICE int steps_between(int a, int b) {
    return max(abs(file_of(a) - file_of(b)), abs(rank_of(a) - rank_of(b)));
}

// Towards h8, or towards a1 if `squares` is negative.
DEVICE Bitboard shifted(Bitboard pattern, int squares) {
    return squares >= 0 ? pattern << squares : pattern >> -squares;
}

// The squares numbered between two others. On a line through both, they lie between them.
DEVICE Bitboard span(int a, int b) { return below(max(a, b)) & ~below(min(a, b)) << 1; }

// A slider's attacks along one line, by hyperbola quintessence: subtracting the slider from the
// blockers flips every bit up to the first of them, and reversing the bits gives the other way.
DEVICE Bitboard slide(int square, Bitboard line, Bitboard occupied) {
    const Bitboard blockers = occupied & line & ~bit(square);
    const Bitboard up = blockers - bit(square);
    const Bitboard down = reverse_bits(reverse_bits(blockers) - reverse_bits(bit(square)));
    return (up ^ down) & line;
}

// Patterns of steps, as seen from c3.
constexpr int C3 = 18;
constexpr Bitboard KNIGHT_STEPS = 0x0A1100110A;
constexpr Bitboard KING_STEPS = 0x0E0A0E00;
constexpr Bitboard WHITE_PAWN_CAPTURES = 0x0A000000;
constexpr Bitboard BLACK_PAWN_CAPTURES = 0x0A00;

// Moves a pattern to a square, less the steps that would wrap round the board.
DEVICE Bitboard steps_from(int square, Bitboard pattern) {
    const Bitboard far_files = A_FILE * (file_of(square) < 4 ? 0xC0 : 0x03);
    return shifted(pattern, square - C3) & ~far_files;
}
