//! Legal move generation.

use arrayvec::ArrayVec;

use crate::{Bitboard, Move, Position, Role, Square, attacks, moves::kind};

/// More legal moves than any valid position has, composed ones included: a piece has at most 27,
/// and the more pieces there are, the fewer squares are left for them.
pub const MAX_MOVES: usize = 512;

/// The moves of one position, with no allocation.
pub type MoveList = ArrayVec<Move, MAX_MOVES>;

/// Takes moves a set at a time, so that counting them needs no loop.
trait Sink {
    /// One move to each of `targets`, from the square that `origin` gives for it.
    fn take(&mut self, targets: Bitboard, origin: impl Fn(Square) -> Square, kind: u16);
}

struct Count(u32);

impl Sink for Count {
    #[inline(always)]
    fn take(&mut self, targets: Bitboard, _: impl Fn(Square) -> Square, _: u16) {
        self.0 += targets.count();
    }
}

struct Visit<F>(F);

impl<F: FnMut(Move)> Sink for Visit<F> {
    #[inline(always)]
    fn take(&mut self, targets: Bitboard, origin: impl Fn(Square) -> Square, kind: u16) {
        for to in targets {
            self.0(Move::new(origin(to), to, kind));
        }
    }
}

impl Position {
    /// Every legal move, captures and promotions first.
    #[inline(always)]
    pub fn legal_moves(&self) -> MoveList {
        let mut moves = MoveList::new();
        self.for_each_noisy_move(|mv| moves.push(mv));
        self.for_each_quiet_move(self.threats(), |mv| moves.push(mv));
        moves
    }

    /// How many legal moves there are; faster than listing them.
    #[inline(always)]
    pub fn legal_move_count(&self) -> u32 {
        let mut count = Count(0);
        self.noisy_pawn_moves(&mut count);
        self.quiet_pawn_moves(&mut count);
        self.officer_moves(!self.side(self.turn), kind::QUIET, &mut count);
        self.king_moves(!self.side(self.turn), self.threats(), &mut count);
        count.0
    }

    /// Visits the legal captures and promotions.
    #[inline(always)]
    pub fn for_each_noisy_move(&self, visit: impl FnMut(Move)) {
        let mut sink = Visit(visit);
        let (king, theirs) = (self.king(self.turn), self.side(!self.turn));
        self.noisy_pawn_moves(&mut sink);
        self.officer_moves(theirs, kind::CAPTURE, &mut sink);
        for to in attacks::king(king) & theirs {
            if self.is_safe_for_king(to) {
                sink.0(Move::new(king, to, kind::CAPTURE));
            }
        }
    }

    /// Visits the other legal moves. `threats` must be [`Position::threats`], which a search
    /// already has.
    #[inline(always)]
    pub fn for_each_quiet_move(&self, threats: Bitboard, visit: impl FnMut(Move)) {
        debug_assert_eq!(threats, self.threats());
        let mut sink = Visit(visit);
        self.quiet_pawn_moves(&mut sink);
        self.officer_moves(!self.occupied(), kind::QUIET, &mut sink);
        self.king_moves(!self.occupied(), threats, &mut sink);
    }

    #[inline(always)]
    fn noisy_pawn_moves(&self, sink: &mut impl Sink) {
        let (us, forward) = (self.turn, 8 * self.turn.sign());
        let (allowed, last_rank) = (self.check_mask(), Bitboard::rank(us, 7));
        let victims = self.side(!us) & allowed;
        let west = self.pawns_free_to_step(forward - 1).ahead(us).west() & victims;
        let east = self.pawns_free_to_step(forward + 1).ahead(us).east() & victims;
        sink.take(west & !last_rank, |to| to.offset(1 - forward), kind::CAPTURE);
        sink.take(east & !last_rank, |to| to.offset(-1 - forward), kind::CAPTURE);

        if (self.pieces(us, Role::Pawn) & Bitboard::rank(us, 6)).any() {
            let pushes = self.pawn_pushes(self.pawns_free_to_step(forward)).0 & allowed;
            for (targets, step) in [(west, forward - 1), (east, forward + 1), (pushes, forward)] {
                for role in [Role::Queen, Role::Knight, Role::Rook, Role::Bishop] {
                    let kind = kind::promotion(role, step != forward);
                    sink.take(targets & last_rank, |to| to.offset(-step), kind);
                }
            }
        }
        if let Some(target) = self.en_passant {
            for from in self.en_passant_capturers(target) {
                sink.take(target.bit(), |_| from, kind::EN_PASSANT);
            }
        }
    }

    #[inline(always)]
    fn quiet_pawn_moves(&self, sink: &mut impl Sink) {
        let forward = 8 * self.turn.sign();
        let allowed = self.check_mask() & !Bitboard::rank(self.turn, 7);
        let (single, double) = self.pawn_pushes(self.pawns_free_to_step(forward));
        sink.take(single & allowed, |to| to.offset(-forward), kind::QUIET);
        sink.take(double & allowed, |to| to.offset(-2 * forward), kind::QUIET);
    }

    /// Our pawns that no pin keeps from moving by `step` squares.
    #[inline(always)]
    fn pawns_free_to_step(&self, step: i32) -> Bitboard {
        let mut pawns = self.pieces(self.turn, Role::Pawn);
        for from in pawns & self.pinned {
            if !self.pin_mask(from).contains(from.offset(step)) {
                pawns ^= from.bit();
            }
        }
        pawns
    }

    #[inline(always)]
    fn officer_moves(&self, targets: Bitboard, kind: u16, sink: &mut impl Sink) {
        let (ours, occupied) = (self.side(self.turn), self.occupied());
        let targets = targets & self.check_mask();
        for from in self.role(Role::Knight) & ours & !self.pinned {
            sink.take(attacks::knight(from) & targets, |_| from, kind);
        }
        for from in self.diagonal_sliders() & ours {
            let reach = attacks::bishop(from, occupied) & self.pin_mask(from);
            sink.take(reach & targets, |_| from, kind);
        }
        for from in self.straight_sliders() & ours {
            let reach = attacks::rook(from, occupied) & self.pin_mask(from);
            sink.take(reach & targets, |_| from, kind);
        }
    }

    #[inline(always)]
    fn king_moves(&self, targets: Bitboard, threats: Bitboard, sink: &mut impl Sink) {
        let king = self.king(self.turn);
        sink.take(attacks::king(king) & targets & !threats, |_| king, kind::QUIET);
        for rook in self.castling_rooks & self.side(self.turn) {
            if self.castling_with(rook, threats).is_some() {
                sink.take(rook.bit(), |_| king, kind::CASTLING);
            }
        }
    }
}
