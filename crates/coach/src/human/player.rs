//! Choosing a move at a level: the model proposes, and the search may refuse.

use gerenuk_chess::{Game, Move};
use gerenuk_search::{Choice, Engine, Host, Limits};

use super::{Level, MoveModel, features::Observer};
use crate::{Worth, passes::Passes, review::label};

/// After refusing this many proposals, the search has its own way.
const MOST_PROPOSALS: usize = 8;
/// Chances hardly change in a game that is decided. There this many centipawns count as a point.
const CENTIPAWNS_PER_POINT: f64 = 40.0;

/// Plays at any [`Level`].
#[derive(Default)]
pub struct Player {
    /// Made when it is first needed, since the plain engine has no use for it.
    observer: Option<Observer>,
}

impl Player {
    /// As [`Engine::search`], at a level. The same seed gives the same proposals.
    pub fn choose(
        &mut self,
        level: Level,
        seed: u64,
        engine: &mut Engine,
        game: &Game,
        limits: &Limits,
        host: &dyn Host,
    ) -> Choice {
        if level.is_top() || game.position().legal_move_count() <= 1 {
            return engine.search(game, limits, host);
        }
        let (manner, proposals) = (level.manner(), self.proposals(level, seed, game));
        let limits = limits.clone().lines(1).soft_nodes(10f64.powf(manner.log_nodes) as u64);
        let mut best = engine.search(game, &limits, host);
        let best_worth = Worth::new(engine.model(), best.line.score);

        let limits = limits.depth(best.line.depth.max(1));
        let is_not_best = |mv: &Move| *mv != best.line.moves[0];
        for mv in proposals.into_iter().take(MOST_PROPOSALS).take_while(is_not_best) {
            let passes = Passes::new(host);
            let mut choice = engine.search(game, &limits.clone().root_moves(vec![mv]), &passes);
            best.nodes += choice.nodes;
            let worth = Worth::new(engine.model(), choice.line.score);
            let lead_lost = f64::from(best_worth.centipawns() - worth.centipawns());
            if label::loss(best_worth, worth).max(lead_lost / CENTIPAWNS_PER_POINT)
                <= manner.allowed_loss
            {
                // The last that the host hears is of the move that is played.
                if let Some(mut last) = passes.into_reports().pop() {
                    (last.nodes, last.cutoffs) = (best.nodes, best.cutoffs);
                    host.report(&|| last.clone());
                }
                (choice.nodes, choice.cutoffs) = (best.nodes, best.cutoffs);
                return choice;
            }
        }
        best
    }

    /// Every move, in an order drawn by the model's odds: adding Gumbel noise to logits does that.
    fn proposals(&mut self, level: Level, seed: u64, game: &Game) -> Vec<Move> {
        let situation = self.observer.get_or_insert_default().observe(game);
        let logits = MoveModel::built_in().logits(&situation, level.imitated_rating());
        let (mut random, temperature) =
            (fastrand::Rng::with_seed(seed), level.manner().temperature);
        let mut noise = || -(-random.f64().max(f64::MIN_POSITIVE).ln()).ln();
        let mut drawn: Vec<_> = (situation.moves.into_iter().zip(logits))
            .map(|(mv, logit)| (mv, f64::from(logit) + temperature * noise()))
            .collect();
        drawn.sort_by(|one, other| other.1.total_cmp(&one.1));
        drawn.into_iter().map(|(mv, _)| mv).collect()
    }
}
