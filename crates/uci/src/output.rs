//! A running search's link to the interface: signals in, and `info` and `bestmove` out.

use std::time::Duration;

use gerenuk_chess::{Move, Position};
use gerenuk_eval::{Score, WdlModel};
use gerenuk_search::{Bound, Choice, Cutoffs, Host, Line, Progress};

use crate::{Frontend, Signals, go::Go, options::Preferences};

pub struct Reporter<'a> {
    pub frontend: &'a dyn Frontend,
    pub go: &'a Go,
    pub preferences: &'a Preferences,
    pub position: &'a Position,
    pub pawn_value: u16,
}

impl Host for Reporter<'_> {
    fn elapsed(&self) -> Duration {
        self.frontend.elapsed()
    }

    fn should_stop(&self) -> bool {
        let signals = self.frontend.signals();
        let has_an_end = self.go.limits.is_finite() && !self.is_held(signals);
        signals.stop || signals.abandoned && !has_an_end
    }

    fn is_pondering(&self) -> bool {
        self.go.is_ponder && !self.frontend.signals().ponder_hit
    }

    fn report(&self, progress: &dyn Fn() -> Progress) {
        let (progress, elapsed) = (progress(), self.elapsed());
        let speed = nodes_per_second(progress.nodes, elapsed);
        let (nodes, used, time) = (progress.nodes, progress.hash_permille, elapsed.as_millis());
        let hits = progress.tablebase_hits;
        for (rank, line) in (1..).zip(&progress.lines) {
            let (depth, deepest, score) = (line.depth, line.selective_depth, self.score(line));
            let pv = if line.moves.is_empty() { "" } else { " pv " };
            self.frontend.send(&format!(
                "info depth {depth} seldepth {deepest} multipv {rank} score {score} \
                 nodes {nodes} nps {speed} hashfull {used} tbhits {hits} time {time}{pv}{}",
                self.moves(&line.moves, " "),
            ));
        }
    }
}

impl Reporter<'_> {
    /// Whether the protocol forbids an answer before `stop`, even if the search is over.
    fn is_held(&self, signals: Signals) -> bool {
        self.go.is_infinite || self.go.is_ponder && !signals.ponder_hit
    }

    pub fn answer(&self, choice: &Choice) {
        self.frontend
            .wait_until(&|signals| signals.stop || signals.abandoned || !self.is_held(signals));
        if let Some(share) = describe_cutoffs(choice.cutoffs) {
            self.frontend.send(&format!("info string {share}"));
        }
        self.frontend.send(&match &choice.line.moves[..] {
            [] => "bestmove 0000".into(),
            moves => format!("bestmove {}", self.moves(&moves[..moves.len().min(2)], " ponder ")),
        });
    }

    fn moves(&self, moves: &[Move], separator: &str) -> String {
        moves.iter().map(|mv| mv.uci(self.preferences.variant)).collect::<Vec<_>>().join(separator)
    }

    fn score(&self, line: &Line) -> String {
        let mut text = match line.score.moves_to_mate() {
            Some(moves) => format!("mate {moves}"),
            None => format!("cp {}", line.score.centipawns(self.pawn_value)),
        };
        text += match line.bound {
            Bound::Exact => "",
            Bound::Lower => " lowerbound",
            Bound::Upper => " upperbound",
        };
        if self.preferences.shows_wdl {
            let (wins, losses) = self.permille_of_wins_and_losses(line.score);
            text += &format!(" wdl {wins} {} {losses}", 1000 - wins - losses);
        }
        text
    }

    fn permille_of_wins_and_losses(&self, score: Score) -> (u32, u32) {
        if score.is_decisive()
            || self.position.has_insufficient_material()
            || self.position.legal_move_count() == 0
        {
            return (1000 * u32::from(score.is_win()), 1000 * u32::from(score.is_loss()));
        }
        let material = WdlModel::material(self.position);
        let chances = WdlModel::FITTED.chances(score.centipawns(self.pawn_value), material);
        let [wins, _, losses] = chances.map(|chance| (1000.0 * chance).round() as u32);
        (wins, losses.min(1000 - wins))
    }
}

pub fn nodes_per_second(nodes: u64, elapsed: Duration) -> u128 {
    u128::from(nodes) * 1_000_000 / elapsed.as_micros().max(1)
}

pub fn describe_cutoffs(cutoffs: Cutoffs) -> Option<String> {
    cutoffs.first_move_share().map(|share| format!("first-move cut-offs {:.1}%", 100.0 * share))
}
