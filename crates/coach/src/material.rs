//! Material as players count it, and which men are safe.

use gerenuk_chess::{Bitboard, Color, Move, Position, Role, Square, attacks};

/// A piece or a pawn where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Man {
    pub role: Role,
    pub square: Square,
}

impl Man {
    pub fn at(position: &Position, square: Square) -> Option<Self> {
        position.piece_at(square).map(|piece| Self { role: piece.role(), square })
    }

    pub fn all(position: &Position, squares: Bitboard) -> impl Iterator<Item = Self> {
        squares.into_iter().filter_map(|square| Self::at(position, square))
    }

    /// In pawns. The king outranks all the rest together.
    pub fn points(self) -> i32 {
        points(self.role)
    }

    pub fn is_slider(self) -> bool {
        matches!(self.role, Role::Bishop | Role::Rook | Role::Queen)
    }

    pub fn attacks(self, position: &Position) -> Bitboard {
        attacks::of(self.color(position), self.role, self.square, position.occupied())
    }

    /// The other side's men that it attacks.
    pub fn targets(self, position: &Position) -> impl Iterator<Item = Self> {
        Self::all(position, self.attacks(position) & position.side(!self.color(position)))
    }

    pub fn attackers(self, position: &Position) -> Bitboard {
        position.attackers(self.square, position.occupied()) & position.side(!self.color(position))
    }

    /// Whether a friend covers its square, directly or from behind an attacker.
    pub fn is_defended(self, position: &Position) -> bool {
        let friends = position.side(self.color(position));
        let covers = |occupied| (position.attackers(self.square, occupied) & friends).any();
        covers(position.occupied())
            || self.attackers(position).into_iter().any(|at| covers(position.occupied() ^ at.bit()))
    }

    /// Whether it is attacked, and either by a lesser man or with no defender.
    pub fn is_exposed(self, position: &Position) -> bool {
        Self::all(position, self.attackers(position)).any(|man| self.is_prey_to(man, position))
    }

    /// Whether taking it would pay that attacker.
    pub fn is_prey_to(self, attacker: Self, position: &Position) -> bool {
        self.points() > attacker.points() || !self.is_defended(position)
    }

    fn color(self, position: &Position) -> Color {
        if position.side(Color::White).contains(self.square) { Color::White } else { Color::Black }
    }
}

pub fn points(role: Role) -> i32 {
    [1, 3, 3, 5, 9, 100][role.index()]
}

/// How many points a side is ahead.
pub fn lead(position: &Position, side: Color) -> i32 {
    let signed = |color: Color| color.sign() * side.sign();
    position.men().map(|(piece, _)| signed(piece.color()) * points(piece.role())).sum()
}

/// The man that has just made a move; for castling, the rook.
pub fn moved(after: &Position, mv: Move) -> Man {
    let square = if mv.is_castling() { mv.castled_squares().1 } else { mv.to() };
    Man::at(after, square).expect("a move ends on a man")
}

pub fn victim(before: &Position, mv: Move) -> Option<Man> {
    before.victim(mv).map(|piece| Man { role: piece.role(), square: mv.victim_square() })
}

/// What a move wins if both sides go on taking on its square while that pays. Unlike the search's
/// estimate, it uses only legal moves.
pub fn exchange(position: &Position, mv: Move) -> i32 {
    let gain = victim(position, mv).map_or(0, Man::points)
        + mv.promotion().map_or(0, |role| points(role) - 1);
    let after = position.after(mv);
    let replies = noisy_moves(&after).into_iter().filter(|reply| reply.to() == mv.to());
    let cheapest = replies.filter(|reply| reply.is_capture()).min_by_key(|&reply| {
        (points(after.mover(reply).role()), reply.promotion().map(|role| -points(role)))
    });
    gain - cheapest.map_or(0, |reply| exchange(&after, reply).max(0))
}

/// The capture or promotion that wins most for the side to move, and its points, if any wins.
pub fn best_exchange(position: &Position) -> Option<(Move, i32)> {
    let gains = noisy_moves(position).into_iter().map(|mv| (mv, exchange(position, mv)));
    gains.filter(|&(_, gain)| gain > 0).max_by_key(|&(_, gain)| gain)
}

/// The points of [`best_exchange`], or none.
pub fn loose_points(position: &Position) -> i32 {
    best_exchange(position).map_or(0, |(_, gain)| gain)
}

fn noisy_moves(position: &Position) -> Vec<Move> {
    position.legal_moves().into_iter().filter(|mv| !mv.is_quiet()).collect()
}

/// The squares strictly between two on a line; none if they share no line.
pub fn between(one: Square, other: Square) -> Bitboard {
    let along = |slide: fn(Square, Bitboard) -> Bitboard| {
        let from_one = slide(one, other.bit());
        if from_one.contains(other) { from_one & slide(other, one.bit()) } else { Bitboard::EMPTY }
    };
    along(attacks::bishop) | along(attacks::rook)
}

pub fn is_passed(position: &Position, side: Color, pawn: Square) -> bool {
    let ranks = pawn.relative_to(side).rank() + 1..8;
    let ahead = ranks.fold(Bitboard::EMPTY, |ahead, rank| ahead | Bitboard::rank(side, rank));
    let file = Bitboard::file(pawn.file());
    (ahead & (file | file.beside()) & position.pieces(!side, Role::Pawn)).is_empty()
}

/// Both sides' knights, bishops, rooks and queens.
pub fn officer_count(position: &Position) -> u32 {
    (position.officers(Color::White) | position.officers(Color::Black)).count()
}
