//! Iterative deepening: each pass orders the moves of the next, and suggests its score.

use gerenuk_chess::{Color, Move, Position};
use gerenuk_eval::{Evaluator, MAX_PLY, Score, simd::Cpu};

use crate::{
    Bound, Line, Method,
    constants::*,
    node::{Root, Window},
    searcher::{Searched, Searcher},
    time::Confidence,
};

/// Reductions hide a mate for some passes after its own depth. `go mate` allows this many.
const MATE_SEARCH_SLACK: u32 = 16;
/// Even a forced move gets this depth, for a score and a move to ponder.
const FORCED_MOVE_DEPTH: i32 = 4;

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    /// Runs passes until a limit is reached. Afterwards the root moves stand best first.
    pub fn deepen(&mut self, position: &Position) -> Searched<()> {
        let limits = self.team.limits;
        let mate_depth =
            limits.mate.map(|moves| moves.saturating_mul(2).saturating_add(MATE_SEARCH_SLACK));
        let deepest = self.team.method.last_pass().min(MAX_PLY as u32 - 1);
        let last_depth = limits.depth.into_iter().chain(mate_depth).fold(deepest, u32::min);
        let mut trend = Trend::default();
        let mut attacks = Color::ALL.map(|side| self.attack_by(side, position));
        for depth in 1..=last_depth.max(1) {
            self.pass_depth = depth as i32;
            let last_line = self.root_moves.best().line.clone();
            self.run_pass(position).inspect_err(|_| self.root_moves.break_off(last_line))?;
            attacks.iter_mut().try_for_each(|attack| self.pursue(attack, position))?;
            if self.thread == 0 {
                self.report();
                if !self.wants_another_pass(&mut trend) {
                    break;
                }
            }
        }
        Ok(())
    }

    pub fn line_count(&self) -> usize {
        self.team.limits.lines.clamp(1, self.root_moves.count())
    }

    fn report(&self) {
        self.team.publish(self.thread, self.nodes);
        self.team.report(&|| self.root_moves.lines(self.line_count()), self.cutoffs);
    }

    fn run_pass(&mut self, position: &Position) -> Searched<()> {
        for settled in 0..self.line_count() {
            self.deepest_ply = 0;
            self.aspire(position, settled)?;
            self.root_moves.sort_settled();
        }
        Ok(())
    }

    /// Aspiration: a narrow window round the last score cuts off more, and is widened on a miss.
    fn aspire(&mut self, position: &Position, settled: usize) -> Searched<()> {
        self.root_moves.open_from(settled);
        let guess = self.root_moves.favourites_line().map(|line| line.score);
        let guess = guess.filter(|_| self.pass_depth >= aspiration_depth());
        let size = guess.map_or(0, |guess| guess.value().abs());
        self.hunter = self.choose_hunter(position, guess.unwrap_or(Score::DRAW));
        let mut margin = aspiration_window() + size / aspiration_score_divisor();
        let below = |score: Score, margin: i32| (score - margin).max(-Score::INFINITE);
        let above = |score: Score, margin: i32| (score + margin).min(Score::INFINITE);
        let mut window = guess.map_or(Window::open(), |guess| Window {
            alpha: below(guess, margin),
            beta: above(guess, margin),
        });
        let mut depth = self.pass_depth;
        loop {
            let score = match self.team.method {
                Method::Depth => self.search::<Root>(position, window, depth, false)?,
                method => {
                    let budget = method.budget_of_pass(self.pass_depth);
                    self.search_plainly(position, window, budget)?
                }
            };
            self.root_moves.sort_open();
            if score <= window.alpha {
                window = Window {
                    alpha: below(score, margin),
                    beta: window.beta.halfway_to(window.alpha),
                };
                depth = self.pass_depth;
            } else if score >= window.beta {
                window.beta = above(score, margin);
                // A move that is better than hoped needs less proof, unless it claims a mate.
                depth = (depth - i32::from(!score.is_decisive())).max(1);
            } else {
                return Ok(());
            }
            margin += margin * aspiration_growth_percent() / 100;
            self.root_moves.open_from(settled);
        }
    }

    /// Keeps what the search of one root move found.
    pub fn record_root_move(
        &mut self,
        mv: Move,
        is_first: bool,
        score: Score,
        window: Window,
        nodes: u64,
    ) {
        let root_move = self.root_moves.find(mv);
        root_move.nodes += nodes;
        if !is_first && score <= window.alpha {
            return;
        }
        let (score, bound) = match score {
            score if score <= window.alpha => (window.alpha, Bound::Upper),
            score if score >= window.beta => (window.beta, Bound::Lower),
            score => (score, Bound::Exact),
        };
        // Outside the window a search finds no line, so the old one is the best there is.
        let old = root_move.line.take().filter(|_| bound != Bound::Exact);
        let new = || [&[mv], &self.lines[1][..]].concat();
        root_move.rank = Some(score + i32::from(bound != Bound::Upper));
        root_move.line = Some(Line {
            moves: old.map_or_else(new, |line| line.moves),
            score,
            bound,
            depth: self.pass_depth as u32,
            selective_depth: self.deepest_ply as u32,
        });
    }

    fn wants_another_pass(&self, trend: &mut Trend) -> bool {
        let (limits, best) = (self.team.limits, self.root_moves.best());
        let Some(line) = self.root_moves.best_line() else { return true };
        let mate = line.score.moves_to_mate();
        if limits.soft_nodes.is_some_and(|nodes| self.nodes >= nodes)
            || limits.mate.zip(mate).is_some_and(|(most, mate)| mate > 0 && mate as u32 <= most)
        {
            return false;
        }
        let score_drop = trend.follow(line);
        let is_forced = self.root_moves.count() == 1 && self.pass_depth >= FORCED_MOVE_DEPTH;
        let is_proven = |mate: i32| self.pass_depth >= 2 * mate.abs() + MATE_SEARCH_SLACK as i32;
        self.team.has_time_for_another_pass(Confidence {
            stable_passes: trend.stable_passes,
            effort: (100 * best.nodes / self.nodes.max(1)) as i32,
            score_drop,
            is_settled: is_forced || mate.is_some_and(is_proven),
        })
    }
}

/// How the best line has changed from pass to pass.
#[derive(Default)]
struct Trend {
    /// The last best move, and a running average of the scores.
    last: Option<(Move, Score)>,
    stable_passes: i32,
}

impl Trend {
    /// Takes in a pass, and returns how far its score lies below the average.
    fn follow(&mut self, line: &Line) -> i32 {
        let (mv, average) = self.last.unwrap_or((line.moves[0], line.score));
        self.stable_passes = if mv == line.moves[0] { self.stable_passes + 1 } else { 0 };
        self.last = Some((line.moves[0], line.score.halfway_to(average)));
        average - line.score
    }
}
