//! Moves in the order most likely to cut off, generated only when they are needed.

use arrayvec::ArrayVec;
use gerenuk_chess::{MAX_MOVES, Move, MoveList, Position, Role};
use gerenuk_eval::simd::Cpu;

use crate::{
    constants::*,
    exchange,
    history::{History, Situation},
    hunches::{HunchTable, Hunches},
    prospects::Prospects,
};

/// Keys are compared this many at a time.
const LANES: usize = 8;
const INDEX_BITS: u32 = MAX_MOVES.next_power_of_two().ilog2();
const NO_KEY: i32 = i32::MIN;

/// Moves that come out best first. Few are ever asked for, so they are not sorted.
struct Ranking {
    moves: MoveList,
    /// Each move's merit above its index, so that the greatest key says where its move is. They
    /// are never changed, since a vector that is loaded just after a part was stored has to wait.
    keys: ArrayVec<i32, { MAX_MOVES + LANES }>,
    taken: usize,
    /// The key that was taken last, or else the greatest.
    key: i32,
}

impl Ranking {
    #[inline(always)]
    fn rank(&mut self, merit: impl Fn(usize, Move) -> i32) {
        self.keys.clear();
        let mut greatest = NO_KEY;
        for (index, &mv) in self.moves.iter().enumerate() {
            let key = merit(index, mv) << INDEX_BITS | index as i32;
            self.keys.push(key);
            greatest = greatest.max(key);
        }
        let _ = self.keys.try_extend_from_slice(&[NO_KEY; LANES]);
        self.keys.truncate(self.moves.len().next_multiple_of(LANES));
        (self.taken, self.key) = (0, greatest);
    }

    #[inline(always)]
    fn take_best(&mut self) -> Option<Move> {
        if self.taken == self.moves.len() {
            return None;
        }
        if self.taken > 0 {
            self.key = self.next_key();
        }
        self.taken += 1;
        Some(self.moves[self.last_index()])
    }

    /// Of the move that was taken last.
    #[inline(always)]
    fn last_index(&self) -> usize {
        self.key as usize % (1 << INDEX_BITS)
    }

    #[inline(always)]
    fn next_key(&self) -> i32 {
        let if_left = |key: i32| if key < self.key { key } else { NO_KEY };
        let mut best = [NO_KEY; LANES];
        for keys in self.keys.as_chunks::<LANES>().0 {
            best = std::array::from_fn(|lane| best[lane].max(if_left(keys[lane])));
        }
        best.into_iter().fold(NO_KEY, i32::max)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    HashMove,
    GenerateNoisy,
    Noisy,
    Killer,
    GenerateQuiet,
    Quiet,
    Losing(usize),
}

/// The legal moves of one position, each once: the hash move, captures that do not lose material,
/// the killer, other quiet moves by their history and their promise, and losing captures last.
pub struct Picker {
    stage: Stage,
    hash_move: Option<Move>,
    killer: Option<Move>,
    skips_quiets: bool,
    hunches: Option<Hunches>,
    ranking: Ranking,
    losing: MoveList,
}

impl Picker {
    /// The hash move must be legal, and the killer quiet.
    #[inline(always)]
    pub fn new(hash_move: Option<Move>, killer: Option<Move>) -> Self {
        Self {
            stage: Stage::HashMove,
            hash_move,
            killer: killer.filter(|_| killer != hash_move),
            skips_quiets: false,
            hunches: None,
            ranking: Ranking {
                moves: MoveList::new(),
                keys: ArrayVec::new(),
                taken: 0,
                key: NO_KEY,
            },
            losing: MoveList::new(),
        }
    }

    /// The policy's view of the last move. It has none of those before and after the ranked quiets.
    #[inline(always)]
    pub fn hunch(&self) -> Option<i32> {
        let hunches = self.hunches.as_ref().filter(|_| self.stage == Stage::Quiet)?;
        Some(hunches.get(self.ranking.last_index()))
    }

    #[inline(always)]
    pub fn skip_quiets(&mut self) {
        self.skips_quiets = true;
    }

    #[inline(always)]
    pub fn has_reached_losing_captures(&self) -> bool {
        matches!(self.stage, Stage::Losing(_))
    }

    /// The hash move, then every capture and promotion by its victim and its history. It is for a
    /// caller that judges exchanges itself, and wants no quiet moves.
    #[inline(always)]
    pub fn next_noisy(&mut self, position: &Position, history: &History) -> Option<Move> {
        if self.stage == Stage::HashMove {
            self.stage = Stage::GenerateNoisy;
            if self.hash_move.is_some() {
                return self.hash_move;
            }
        }
        if self.stage == Stage::GenerateNoisy {
            self.stage = Stage::Noisy;
            position.for_each_noisy_move(
                #[inline(always)]
                |mv| self.ranking.moves.push(mv),
            );
            self.ranking.rank(
                #[inline(always)]
                |_, mv| {
                    victim_order_weight() * exchange::gain(position, mv)
                        + history.noisy(position, mv)
                },
            );
        }
        self.take_unseen(None)
    }

    /// The policy, where it is given, takes the place of a glance at the board.
    #[inline(always)]
    pub fn next(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        history: &History,
        situation: &Situation,
        policy: Option<&mut HunchTable>,
    ) -> Option<Move> {
        while matches!(self.stage, Stage::HashMove | Stage::GenerateNoisy | Stage::Noisy) {
            match self.next_noisy(position, history) {
                Some(mv) if Some(mv) == self.hash_move || is_sound(position, history, mv) => {
                    return Some(mv);
                }
                Some(mv) => self.losing.push(mv),
                None => self.stage = Stage::Killer,
            }
        }
        if !self.skips_quiets
            && let Some(mv) = self.next_quiet(cpu, position, history, situation, policy)
        {
            return Some(mv);
        }
        let index = if let Stage::Losing(index) = self.stage { index } else { 0 };
        self.stage = Stage::Losing(index + 1);
        self.losing.get(index).copied()
    }

    #[inline(always)]
    fn next_quiet(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        history: &History,
        situation: &Situation,
        policy: Option<&mut HunchTable>,
    ) -> Option<Move> {
        if self.stage == Stage::Killer {
            self.stage = Stage::GenerateQuiet;
            if let Some(killer) = self.killer
                && position.is_legal(killer)
            {
                return Some(killer);
            }
        }
        if self.stage == Stage::GenerateQuiet {
            self.stage = Stage::Quiet;
            history.prefetch(cpu, situation, position.turn());
            self.ranking.moves.clear();
            position.for_each_quiet_move(
                situation.threats,
                #[inline(always)]
                |mv| self.ranking.moves.push(mv),
            );
            self.rank_quiets(cpu, position, history, situation, policy);
        }
        if self.stage == Stage::Quiet { self.take_unseen(self.killer) } else { None }
    }

    #[inline(always)]
    fn rank_quiets(
        &mut self,
        cpu: impl Cpu,
        position: &Position,
        history: &History,
        situation: &Situation,
        policy: Option<&mut HunchTable>,
    ) {
        if let Some(table) = policy {
            let hunches = self.hunches.insert(table.get(cpu, position, &self.ranking.moves));
            self.ranking.rank(
                #[inline(always)]
                |index, mv| {
                    let hunch = hunches.get(index);
                    history.quiet(situation, position.mover(mv), mv) + hunch_order_weight() * hunch
                },
            );
        } else {
            let prospects = Prospects::of(position, situation.threats);
            self.ranking.rank(
                #[inline(always)]
                |_, mv| {
                    let piece = position.mover(mv);
                    history.quiet(situation, piece, mv) + prospects.merit(piece.role(), mv)
                },
            );
        }
    }

    #[inline(always)]
    fn take_unseen(&mut self, killer: Option<Move>) -> Option<Move> {
        loop {
            let mv = Some(self.ranking.take_best()?);
            if mv != self.hash_move && mv != killer {
                return mv;
            }
        }
    }
}

/// Whether a noisy move belongs before the quiet ones. A good record excuses a small loss.
#[inline(always)]
fn is_sound(position: &Position, history: &History, mv: Move) -> bool {
    let threshold = -history.noisy(position, mv) / good_capture_history_divisor();
    matches!(mv.promotion(), None | Some(Role::Queen))
        && exchange::wins_at_least(position, mv, threshold)
}

#[cfg(test)]
mod tests {
    use gerenuk_eval::simd::Portable;

    use super::*;
    use crate::history::Context;

    #[test]
    fn every_legal_move_comes_once() {
        let history = bytemuck::zeroed_box::<History>();
        let mut table = bytemuck::zeroed_box::<HunchTable>();
        let mut random = fastrand::Rng::with_seed(2);
        let (mut position, mut killer) = (Position::default(), None);
        for _ in 0..5000 {
            let mut legal = position.legal_moves().to_vec();
            let Some(mv) = random.choice(legal.clone()).filter(|_| position.halfmove_clock() < 30)
            else {
                position = Position::chess960(random.u16(..));
                continue;
            };
            let situation =
                Situation { threats: position.threats(), earlier: [Context::NONE; 3], pawn_key: 0 };
            let mut picker = Picker::new(random.bool().then_some(mv), killer);
            let asks = random.bool();
            let next = || {
                picker.next(Portable, &position, &history, &situation, asks.then_some(&mut *table))
            };
            let mut picked: Vec<_> = std::iter::from_fn(next).collect();
            picked.sort_by_key(|mv| mv.bits());
            legal.sort_by_key(|mv| mv.bits());
            assert_eq!(picked, legal);
            if random.bool() {
                killer = random.choice(legal).filter(|mv| mv.is_quiet());
            }
            position = position.after(mv);
        }
    }
}
