//! The move network learns to foresee what a search will choose.

use gerenuk_chess::{Move, Position};
use gerenuk_eval::{
    dispatch,
    giraffe::{
        MoveNetwork,
        internals::{
            Features, MoveInputs, MoveWeights, Prospect, SQUARES, UNIT, add_scaled, rank_input,
            ranks,
        },
    },
    simd::Simd,
};
use gerenuk_search::internals::wins_at_least;
use rayon::prelude::*;

use super::{
    Course, Pool, inside,
    optimiser::{Example, Optimiser, Schedule, numbers_mut, randomise},
};
use crate::play::random_for;

const FIRST_WEIGHTS: f32 = 0.1;
const RATE: f32 = 0.004;
const PASSES: u32 = 2;
/// A pair of engines searches this many trees before they are cleared.
const TREES_TOGETHER: u32 = 32;
/// No round of training has this number.
const TEST_ROUND: u64 = u64::MAX;

/// A position whose best move is known.
struct Puzzle {
    features: Features,
    moves: Vec<MoveInputs>,
    best: usize,
    simd: Simd,
}

impl Puzzle {
    fn new((position, best): &(Position, Move)) -> Self {
        let (features, legal) = (Features::of(position), position.legal_moves());
        Self {
            features,
            moves: legal.iter().map(|&mv| MoveInputs::of(position, &features, mv)).collect(),
            best: legal.iter().position(|mv| mv == best).expect("a search finds a legal move"),
            simd: Simd::best(),
        }
    }

    /// The cross-entropy of one scoring of the moves. Adds each move's slopes to `slopes`.
    #[inline(always)]
    fn add_scoring(
        &self,
        (weights, gradient): (&MoveWeights, &mut MoveWeights),
        (prospects, slopes): (&[Prospect], &mut [Prospect]),
        ranks: &[usize],
    ) -> f32 {
        let chances = weights.chances(prospects, |index| ranks[index]);
        let sum: f32 = chances.iter().sum();
        for (index, prospect) in prospects.iter().enumerate() {
            let (hidden, chance) = weights.judge(prospect, ranks[index]);
            let slope = (1.0 - chance) * (chance / sum - f32::from(u8::from(index == self.best)));
            add_scaled(&mut gradient.output, slope, &hidden);
            let mut back = weights.output;
            for (back, &activation) in back.iter_mut().zip(&hidden) {
                *back = if activation > 0.0 { *back } else { 0.0 };
            }
            add_scaled(&mut gradient.inputs[rank_input(ranks[index])], slope, &back);
            add_scaled(&mut slopes[index], slope, &back);
        }
        -(chances[self.best] / sum).ln()
    }

    /// Both scorings learn, since the first gives the ranks of the second.
    #[inline(always)]
    fn backpropagate(&self, weights: &MoveWeights, gradient: &mut MoveWeights) -> f32 {
        let prospects = weights.prospects(&self.features, &self.moves);
        let (blank, mut loss): (Prospect, _) = (bytemuck::Zeroable::zeroed(), 0.0);
        let mut slopes = vec![blank; prospects.len()];
        for ranks in [vec![0; prospects.len()], ranks(&weights.chances(&prospects, |_| 0))] {
            loss += self.add_scoring((weights, gradient), (&prospects, &mut slopes), &ranks);
        }
        let mut shared = blank;
        for (MoveInputs(inputs), slopes) in self.moves.iter().zip(&slopes) {
            add_scaled(&mut shared, 1.0, slopes);
            for &input in inputs {
                add_scaled(&mut gradient.inputs[usize::from(input)], 1.0, slopes);
            }
        }
        self.features.for_each_change(
            &bytemuck::Zeroable::zeroed(),
            0..SQUARES.end,
            #[inline(always)]
            |index, value| add_scaled(&mut gradient.features[index], UNIT * value, &shared),
        );
        loss
    }
}

impl Example<MoveWeights> for Puzzle {
    fn add_gradient(&self, weights: &MoveWeights, gradient: &mut MoveWeights) -> f32 {
        dispatch!(self.simd, |cpu| self.backpropagate(weights, gradient))
    }
}

/// How often the best move was ranked well.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Accuracy {
    /// The positions that were tried.
    pub positions: u64,
    /// Those in which it came first.
    pub first: u64,
    /// Those in which it came among the first three.
    pub top_three: u64,
}

/// A move network in training.
pub struct MoveTraining<'a> {
    pool: &'a Pool,
    rounds: u32,
    trees: u32,
    nodes: u64,
    seed: u64,
    optimiser: Optimiser<MoveWeights>,
}

impl<'a> MoveTraining<'a> {
    /// Each of the `rounds` takes positions from `trees` searches, and labels each with a search
    /// whose soft limit is `nodes`.
    pub fn new(pool: &'a Pool, rounds: u32, trees: u32, nodes: u64, seed: u64) -> Self {
        let mut weights = bytemuck::zeroed_box();
        randomise(numbers_mut(&mut *weights), FIRST_WEIGHTS, &mut random_for(&[seed]));
        let identity = vec![rounds.into(), trees.into(), nodes, seed, pool.fingerprint()];
        Self { pool, rounds, trees, nodes, seed, optimiser: Optimiser::new(weights, identity) }
    }

    fn positions(&self, round: u64, trees: u32, nodes: u64) -> Vec<(Position, Move)> {
        let of_group = |group: u32| {
            let trees = TREES_TOGETHER.min(trees - group * TREES_TOGETHER);
            let mut random = random_for(&[self.seed, round, group.into()]);
            inside::labelled_positions(self.pool, trees, nodes, &mut random)
        };
        (0..trees.div_ceil(TREES_TOGETHER)).into_par_iter().flat_map_iter(of_group).collect()
    }

    /// Tries the network on positions from new trees: on all, and on those whose best move is not a
    /// capture that wins material.
    pub fn test(&self, trees: u32, nodes: u64) -> [Accuracy; 2] {
        let network = MoveNetwork::new(&self.optimiser.weights);
        let mut accuracies = [Accuracy::default(); 2];
        for (position, best) in self.positions(TEST_ROUND, trees, nodes) {
            let rank =
                network.probabilities(&position).iter().take_while(|mv| mv.0 != best).count();
            let is_winning_capture = best.is_capture() && wins_at_least(&position, best, 1);
            for accuracy in &mut accuracies[..if is_winning_capture { 1 } else { 2 }] {
                accuracy.positions += 1;
                accuracy.first += u64::from(rank == 0);
                accuracy.top_three += u64::from(rank < 3);
            }
        }
        accuracies
    }
}

impl Course for MoveTraining<'_> {
    fn rounds_done(&self) -> u32 {
        self.optimiser.rounds_done
    }

    fn run_round(&mut self) -> f32 {
        let round = self.rounds_done().into();
        let positions = self.positions(round, self.trees, self.nodes);
        let mut puzzles: Vec<_> = positions.par_iter().map(Puzzle::new).collect();
        let schedule = Schedule { rate: RATE, passes: PASSES, rounds: self.rounds };
        let mut random = random_for(&[self.seed, round]);
        let both_scorings = self.optimiser.learn_with_adam(&mut puzzles, schedule, &mut random);
        self.optimiser.rounds_done += 1;
        both_scorings / 2.0
    }

    fn network_file(&self) -> Vec<u8> {
        MoveNetwork::new(&self.optimiser.weights).to_bytes()
    }

    fn checkpoint(&self) -> Vec<u8> {
        self.optimiser.checkpoint()
    }

    fn resume(&mut self, checkpoint: &[u8]) -> Result<(), &'static str> {
        self.optimiser.resume(checkpoint)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::giraffe::optimiser::check_gradient;

    #[test]
    fn slopes_agree_with_differences() {
        let position: Position = "4k3/8/2n5/8/8/8/1p6/R6K b".parse().unwrap();
        let best = position.parse_san("bxa1=Q+").unwrap();
        let mut weights = bytemuck::zeroed_box::<MoveWeights>();
        randomise(numbers_mut(&mut *weights), 0.4, &mut fastrand::Rng::with_seed(1));
        check_gradient(&mut *weights, &Puzzle::new(&(position, best)));
    }
}
