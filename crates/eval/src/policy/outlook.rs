//! Who attacks what in a position, as far as the policy is told of it.

use gerenuk_chess::{Bitboard, Color, Position, Role, Square, attacks};

use crate::{nnue::View, simd::Cpu, worth::Worths};

/// The squares that one side attacks.
pub struct Reach {
    pub all: Bitboard,
    pub twice: Bitboard,
    /// For each role, those attacked by a cheaper man.
    pub cheaply: [Bitboard; 6],
}

impl Reach {
    #[inline(always)]
    pub fn of(position: &Position, side: Color) -> Self {
        let ahead = position.pieces(side, Role::Pawn).ahead(side);
        let (pawns, none) = (ahead.beside(), Bitboard::EMPTY);
        let mut reach = Self { all: pawns, twice: ahead.east() & ahead.west(), cheaply: [none; 6] };
        reach.add(position, side, Role::Knight);
        let minors = reach.add(position, side, Role::Bishop);
        let rooks = reach.add(position, side, Role::Rook);
        reach.add(position, side, Role::Queen);
        reach.add(position, side, Role::King);
        Self { cheaply: [none, pawns, pawns, minors, rooks, none], ..reach }
    }

    /// Returns all that is attacked so far.
    #[inline(always)]
    fn add(&mut self, position: &Position, side: Color, role: Role) -> Bitboard {
        for from in position.pieces(side, role) {
            let squares = attacks::of(side, role, from, position.occupied());
            self.twice |= self.all & squares;
            self.all |= squares;
        }
        self.all
    }
}

/// What turns the index of a square into the view of the side to move.
#[inline(always)]
pub fn flip(position: &Position) -> usize {
    View::flip_for(position.turn(), position.king(position.turn()), true)
}

/// A position as its side to move sees it.
pub struct Outlook<'a, C> {
    pub position: &'a Position,
    pub worths: Worths<C>,
    pub flip: usize,
    /// The opponent's.
    pub king: Square,
    /// Of each square from that king.
    pub distances: [u8; 64],
    /// The squares that have none of our men, and are not attacked.
    pub safe: Bitboard,
    pub ours: Reach,
    pub theirs: Reach,
    /// For each role, the opponent's men that it would threaten to win.
    pub prey: [Bitboard; 6],
    /// Our men that the opponent threatens to win.
    pub endangered: Bitboard,
    /// The worth of those.
    pub at_stake: usize,
    /// Our men that are attacked, and have at most one guard.
    pub dependent: Bitboard,
    /// Our men that stand between one of our sliders and its prey, and the opponent's king.
    pub veils: [Bitboard; 2],
}

impl<'a, C: Cpu> Outlook<'a, C> {
    #[inline(always)]
    pub fn new(cpu: C, position: &'a Position) -> Self {
        let (us, them) = (position.turn(), !position.turn());
        let (ours, theirs) = (Reach::of(position, us), Reach::of(position, them));
        let king = position.king(them);
        let mortal = !position.role(Role::King);

        let loose = position.side(them) & mortal & !theirs.all;
        let queens = loose | position.pieces(them, Role::Queen);
        let majors = queens | position.pieces(them, Role::Rook);
        let prey = [loose | position.officers(them), majors, majors, queens, loose, loose];

        let attacked = position.side(us) & mortal & theirs.all;
        let mut exposed = !ours.all | theirs.twice & !ours.twice & position.role(Role::Pawn);
        for role in Role::ALL {
            exposed |= theirs.cheaply[role.index()] & position.role(role);
        }
        let worths = Worths::new(cpu, position);
        let mut outlook = Self {
            position,
            worths,
            flip: flip(position),
            king,
            distances: [0; 64],
            safe: !position.side(us) & !theirs.all,
            endangered: attacked & exposed,
            at_stake: worths.of(attacked & exposed),
            dependent: attacked & !ours.twice,
            veils: [Bitboard::EMPTY; 2],
            ours,
            theirs,
            prey,
        };
        for (index, distance) in outlook.distances.iter_mut().enumerate() {
            *distance = Square::from_index(index).distance(king);
        }
        outlook.find_veils(Role::Bishop, position.diagonal_sliders());
        outlook.find_veils(Role::Rook, position.straight_sliders());
        outlook
    }

    /// Looks through our own men, for the sliders that move like `line`.
    #[inline(always)]
    fn find_veils(&mut self, line: Role, sliders: Bitboard) {
        let (position, us) = (self.position, self.position.turn());
        let sight = |from: Square, occupied| attacks::of(us, line, from, occupied);
        let king = self.king;
        for from in sliders & position.side(us) {
            let role = if position.role(line).contains(from) { line } else { Role::Queen };
            let seen = sight(from, position.occupied());
            let veils = seen & position.side(us);
            let beyond = sight(from, position.occupied() ^ veils) & !seen;
            for target in beyond & (self.prey[role.index()] | king.bit()) {
                self.veils[usize::from(target == king)] |=
                    veils & sight(target, position.occupied());
            }
        }
    }
}
