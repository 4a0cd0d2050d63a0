// One position to learn from, in the 32 bytes of the Rust Sample.
#pragma once

#include "board.cuh"

struct alignas(16) Sample {
    Bitboard occupied;
    u64 pieces[2];  // Four bits for each occupied square, in order.
    float target;   // The points that the side to move should expect.
    u8 kings[2];
    u8 turn;
    bool is_glimpse;

    DEVICE static Sample of(const Board& board) {
        const Man man = board.man;
        Sample sample = {};
        sample.occupied = board.occupied();
        const int place = count_bits(sample.occupied & below(man.square()));
        const u64 code = man.exists() ? u64(man.piece()) << 4 * (place % 16) : 0;
        sample.pieces[0] = warp::or_of(place < 16 ? code : 0);
        sample.pieces[1] = warp::or_of(place < 16 ? 0 : code);
        sample.kings[WHITE] = board.king(WHITE);
        sample.kings[BLACK] = board.king(BLACK);
        sample.turn = board.turn;
        return sample;
    }

    DEVICE int king(int side) const { return side == WHITE ? kings[WHITE] : kings[BLACK]; }

    // As Piece::index, or −1 for an empty square.
    DEVICE int piece_on(int square) const {
        const int place = count_bits(occupied & below(square));
        const int piece = (place < 16 ? pieces[0] : pieces[1]) >> 4 * (place % 16) & 15;
        return contains(occupied, square) ? piece : -1;
    }

    // With no rights to castle or to take en passant.
    DEVICE Board board() const {
        const int lane = warp::lane();
        const Bitboard others = occupied & ~bit(king(WHITE)) & ~bit(king(BLACK));
        const int square = lane <= BLACK ? king(lane) : nth_square(others, lane - 2);
        const bool exists = lane - 2 < count_bits(others);
        return {exists ? Man{u32(piece_on(square) << 6 | square)} : Man::none(), turn, 0};
    }
};

// The latest samples. The one numbered N is in place N modulo the capacity.
struct Ring {
    Sample* samples;
    u64 capacity;

    DEVICE Sample& operator[](u64 number) const { return samples[number % capacity]; }
};
