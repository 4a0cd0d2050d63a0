//! What the classical evaluation counts, as inputs for a network in training.

use gerenuk_chess::{Color, Position, Role};

use super::{
    count_all,
    terms::{Term, WEIGHT_COUNT},
};
use crate::endgame::{FULL_SCALE, winning_chances};

/// Each count up to this is a fact of its own.
const COUNTS: usize = 8;
const COUNTED_FACTS: usize = (WEIGHT_COUNT - Term::Placement.length()) * COUNTS;
/// Up to four minor pieces, two rooks and a queen, in any mix.
const ARMIES: usize = 5 * 3 * 2;
/// How many different facts there are about one side.
pub const FACTS: usize = COUNTED_FACTS + ARMIES + FULL_SCALE as usize + 1;

/// Tells of each fact about each side, as a number below [`FACTS`]. Where the men stand is left
/// out, since a network has that already.
#[inline(always)]
pub fn list_facts(position: &Position, mut on_fact: impl FnMut(Color, usize)) {
    count_all(position, &mut |color, term: Term, index: usize, count: u32| {
        if count > 0 && term != Term::Placement {
            let is_later = term.offset() > Term::Placement.offset();
            let case = term.offset() + index - usize::from(is_later) * Term::Placement.length();
            on_fact(color, case * COUNTS + (count as usize).min(COUNTS) - 1);
        }
    });
    for color in Color::ALL {
        let count = |role| position.pieces(color, role).count() as usize;
        let minors = (count(Role::Knight) + count(Role::Bishop)).min(4);
        let army = (minors * 3 + count(Role::Rook).min(2)) * 2 + count(Role::Queen).min(1);
        on_fact(color, COUNTED_FACTS + army);
        on_fact(color, COUNTED_FACTS + ARMIES + winning_chances(position, color) as usize);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn facts(fen: &str) -> [Vec<usize>; 2] {
        let mut facts = [Vec::new(), Vec::new()];
        list_facts(&fen.parse().unwrap(), |color, fact| facts[color.index()].push(fact));
        facts.iter_mut().for_each(|facts| facts.sort());
        facts
    }

    #[test]
    fn facts_are_in_range_and_change_sides_with_the_colours() {
        let [white, black] = facts("6k1/5pp1/8/QQQ5/QQQ5/QQQ3n1/7P/6K1 w");
        assert!(white != black && white.iter().chain(&black).all(|&fact| fact < FACTS));
        assert_eq!(facts("6k1/7p/qqq3N1/qqq5/qqq5/8/5PP1/6K1 b"), [black, white]);
    }
}
