// What both sides have and attack, as the lookout counts it.
#pragma once

#include "board.cuh"

// The squares that are in at least one of some sets, and in at least two.
struct Cover {
    Bitboard once, twice;

    DEVICE void add(const Cover& other) {
        twice |= other.twice | (once & other.once);
        once |= other.once;
    }
};

struct Side {
    Bitboard men;
    Bitboard attacks[KING];  // By role.
    Bitboard all, twice;     // These count the king's too.

    DEVICE Bitboard by_minors() const { return attacks[PAWN] | attacks[KNIGHT] | attacks[BISHOP]; }
};

// Each lane sees it in its own way: "ours" is the colour of its man, until it is reversed.
struct Contest {
    int us;
    Side ours, theirs;
    Bitboard roles[KING];
    Bitboard attacked;  // By this lane's man. A slider sees through those that it can back up.

    DEVICE explicit Contest(const Board& board) : us(board.man.color()) {
        const Man man = board.man;
        gather(man.exists() ? bit(man.square()) : 0, ours.men, theirs.men);
        UNROLL
        for (int role = PAWN; role < KING; ++role) roles[role] = board.where(man.role() == role);
        const Bitboard battery = man.role() == BISHOP ? roles[QUEEN]
                                 : man.role() == ROOK ? majors()
                                                      : 0;
        attacked = man.attacks(occupied() ^ (battery & ours.men));
        UNROLL
        for (int role = PAWN; role < KING; ++role) {
            gather(man.role() == role ? attacked : 0, ours.attacks[role], theirs.attacks[role]);
        }
        count_attacks();
    }

    DEVICE Contest reversed() const {
        Contest other = *this;
        other.us = !us, other.ours = theirs, other.theirs = ours;
        return other;
    }

    DEVICE Bitboard occupied() const { return ours.men | theirs.men; }
    DEVICE Bitboard majors() const { return roles[ROOK] | roles[QUEEN]; }
    DEVICE Bitboard officers() const { return roles[KNIGHT] | roles[BISHOP] | majors(); }

    // That of the dearest: nothing, a pawn, a minor piece, a rook or a queen. None is a king.
    DEVICE int rank_worth(Bitboard men) const {
        return men & roles[QUEEN] ? 4 : men & roles[ROOK] ? 3 : men & ~roles[PAWN] ? 2 : men != 0;
    }

    // Joins the squares of each colour's lanes.
    DEVICE void gather(Bitboard squares, Bitboard& own, Bitboard& other) const {
        const Bitboard white = warp::or_of(us == WHITE ? squares : 0);
        const Bitboard black = warp::or_of(us == WHITE ? 0 : squares);
        own = us == WHITE ? white : black, other = us == WHITE ? black : white;
    }

private:
    // No reduction finds what is attacked twice, so the even lanes merge White's attacks in a tree
    // while the odd ones merge Black's.
    DEVICE void count_attacks() {
        const bool is_in_place = us == warp::lane() % 2;
        Cover cover = {is_in_place ? attacked : 0, 0};
        cover.add({warp::copy_from(warp::lane() ^ 1, is_in_place ? 0 : attacked), 0});
        UNROLL
        for (int distance = 2; distance < 32; distance *= 2) {
            cover.add(warp::copy_from(warp::lane() ^ distance, cover));
        }
        const Cover own = warp::copy_from(us, cover), other = warp::copy_from(!us, cover);
        ours.all = own.once, ours.twice = own.twice;
        theirs.all = other.once, theirs.twice = other.twice;
    }
};
