//! The main search. Each step that it names has its reason in the module that holds it.

use arrayvec::ArrayVec;
use gerenuk_chess::{Move, Position};
use gerenuk_eval::{Evaluator, MAX_PLY, Score, compiled_for, simd::Cpu};

use crate::{
    Bound,
    constants::improving_lead,
    move_depth::Extension,
    node::{Candidate, Kind, Node, Pv, Scout, Window},
    picker::Picker,
    searcher::{Searched, Searcher},
    table::Entry,
};

/// What the moves of a node have come to so far.
pub struct Tally {
    pub score: Score,
    /// The move that raised alpha last.
    pub best: Option<Move>,
    /// The first few moves that were searched and did not raise it.
    pub failures: ArrayVec<Move, 32>,
    pub searched: i32,
}

impl Tally {
    #[inline(always)]
    pub fn bound(&self, window: Window) -> Bound {
        match self.best {
            None => Bound::Upper,
            Some(_) if self.score >= window.beta => Bound::Lower,
            Some(_) => Bound::Exact,
        }
    }
}

impl<C: Cpu, E: Evaluator> Searcher<'_, C, E> {
    /// The score of a position, or a bound on it that lies outside the window.
    #[inline(always)]
    pub fn search<K: Kind>(
        &mut self,
        position: &Position,
        window: Window,
        depth: i32,
        is_cut: bool,
    ) -> Searched<Score> {
        if depth <= 0 {
            return self.quiesce::<K>(position, window);
        }
        let depth = depth.min(MAX_PLY as i32);
        compiled_for!(self.cpu, self.search_node::<K>(position, window, depth, is_cut))
    }

    /// The score of the move that was just made, for the side that made it.
    #[inline(always)]
    pub fn search_reply<K: Kind>(
        &mut self,
        next: &Position,
        window: Window,
        depth: i32,
        is_cut: bool,
    ) -> Searched<Score> {
        Ok(-self.search::<K>(next, window.flipped(), depth, is_cut)?)
    }

    #[inline(always)]
    fn search_node<K: Kind>(
        &mut self,
        position: &Position,
        mut window: Window,
        depth: i32,
        is_cut: bool,
    ) -> Searched<Score> {
        if K::IS_PV {
            self.clear_line();
        }
        if !K::IS_ROOT
            && let Some(score) = self.settled_score(position, &mut window)
        {
            return Ok(score);
        }
        let mut node = self.look_up::<K>(position, window, depth, is_cut);
        if !K::IS_PV
            && let Some(score) = node.hash_cutoff()
        {
            return Ok(score);
        }
        if !K::IS_ROOT
            && let Some(score) = self.tablebase_cutoff(&node)
        {
            return Ok(score);
        }
        self.size_up::<K>(&mut node);
        if !K::IS_PV
            && let Some(score) = self.forward_cutoff(&node)?
        {
            return Ok(score);
        }
        if !K::IS_ROOT {
            node.reduce_if_unguided::<K>();
        }
        self.search_moves::<K>(&mut node)
    }

    #[inline(always)]
    fn search_moves<K: Kind>(&mut self, node: &mut Node) -> Searched<Score> {
        let hash_move_extension = match self.singular_extension::<K>(node)? {
            Extension::Plies(plies) => plies,
            Extension::MultiCut(score) => return Ok(score),
        };
        let asks_policy = node.deserves_policy();
        if asks_policy {
            self.memory.hunches.prefetch(self.cpu, node.position);
        }
        self.survey(node.position);
        let situation = self.situation(0);
        let mut picker = Picker::new(node.hash_move, self.frame().killer);
        let mut tally =
            Tally { score: -Score::INFINITE, best: None, failures: ArrayVec::new(), searched: 0 };
        let mut number = 0;
        let may_prune = !K::IS_ROOT && !self.is_exhaustive(node.depth);

        while let Some(mv) = picker.next(
            self.cpu,
            node.position,
            &self.memory.history,
            &situation,
            asks_policy.then_some(&mut self.memory.hunches),
        ) {
            if Some(mv) == node.excluded || K::IS_ROOT && !self.root_moves.is_open(mv) {
                continue;
            }
            number += 1;
            let candidate = self.candidate(node, &situation, mv, number, picker.hunch());
            if may_prune
                && !tally.score.is_loss()
                && node.prunes(&candidate, situation.threats, &mut picker)
            {
                continue;
            }
            self.expect(node.position, mv);
            let extension = if Some(mv) == node.hash_move { hash_move_extension } else { 0 };
            let nodes_before = self.nodes;
            let score = self.search_move::<K>(node, &candidate, extension, tally.score)?;
            if K::IS_ROOT {
                let nodes = self.nodes - nodes_before;
                self.record_root_move(mv, number == 1, score, node.window, nodes);
            }

            tally.searched += 1;
            tally.score = tally.score.max(score);
            if score <= node.window.alpha {
                let _ = tally.failures.try_push(mv);
                continue;
            }
            tally.best = Some(mv);
            if K::IS_PV {
                self.extend_line(mv);
            }
            if score >= node.window.beta {
                break;
            }
            node.window.alpha = score;
            if !K::IS_ROOT {
                node.reduce_if_contented();
            }
        }
        Ok(if number == 0 {
            self.score_without_moves(node)
        } else {
            self.conclude::<K>(node, &tally)
        })
    }

    /// Principal variation search: after the first move, it is cheaper to prove that a move is no
    /// better, and to search again the few that are.
    #[inline(always)]
    fn search_move<K: Kind>(
        &mut self,
        node: &Node,
        candidate: &Candidate,
        extension: i32,
        best: Score,
    ) -> Searched<Score> {
        let mut next = node.position.clone();
        self.make(&mut next, candidate.mv)?;
        let mut depth = node.depth - 1 + extension + self.check_extension(node, &next);
        let beats_alpha = Window::reaching(node.window.alpha + 1);
        let is_first = candidate.number == 1;

        let mut score = Score::INFINITE;
        if !is_first && node.depth > 1 {
            (score, depth) = self.search_late_move::<K>(node, candidate, &next, depth, best)?;
        } else if !is_first || !K::IS_PV {
            score = self.search_reply::<Scout>(&next, beats_alpha, depth, !node.is_cut)?;
        }
        if K::IS_PV && score > node.window.alpha {
            score = self.search_reply::<Pv>(&next, node.window, depth, false)?;
        }
        self.unmake();
        Ok(score)
    }

    #[inline(always)]
    pub fn look_up<'p, K: Kind>(
        &mut self,
        position: &'p Position,
        window: Window,
        depth: i32,
        is_cut: bool,
    ) -> Node<'p> {
        let entry = self.table.probe(position.key(), self.ply);
        Node {
            position,
            window,
            depth,
            is_cut,
            excluded: self.frame().excluded,
            entry,
            hash_move: None,
            was_pv: K::IS_PV || entry.was_pv,
            appraisal: None,
            is_improving: false,
        }
    }

    /// Fills in what a node needs once the hash table has not settled it.
    #[inline(always)]
    fn size_up<K: Kind>(&mut self, node: &mut Node) {
        let position = node.position;
        node.hash_move =
            if K::IS_ROOT { self.root_moves.favourite() } else { None }.or(node.entry.mv);
        if node.hash_move.is_some_and(
            #[inline(always)]
            |mv| !position.is_legal(mv),
        ) {
            node.hash_move = None;
        }
        if let Some(mv) = node.hash_move {
            self.expect(position, mv);
        }
        node.appraisal = self.appraise(position, &node.entry);
        self.frame().evaluation = node.appraisal.map(|appraisal| appraisal.corrected);
        self.frames[self.ply + 1].killer = None;
        self.frames[self.ply + 2].cutoffs = 0;

        let Some(appraisal) = node.appraisal else { return };
        if node.entry.evaluation.is_none() {
            let entry =
                Entry { evaluation: Some(appraisal.raw), was_pv: node.was_pv, ..Entry::NONE };
            self.table.store(position.key(), self.ply, entry);
        }
        let earlier = self.ancestor(2).evaluation.or(self.ancestor(4).evaluation);
        node.is_improving = earlier.is_none_or(|earlier| appraisal.corrected > earlier)
            || appraisal.corrected >= node.window.beta + improving_lead();
        if node.excluded.is_none()
            && let Some(parents) = self.ancestor(1).evaluation
        {
            let swing = appraisal.corrected - -parents;
            self.learn_from_swing(swing);
            if !K::IS_PV {
                node.depth += self.hindsight(node, swing);
            }
        }
    }

    #[inline(always)]
    pub fn score_without_moves(&self, node: &Node) -> Score {
        match (node.excluded, node.position.in_check()) {
            (Some(_), _) => node.window.alpha,
            (None, true) => Score::mated_in(self.ply),
            (None, false) => Score::DRAW,
        }
    }

    /// Learns from a finished node, and stores it.
    #[inline(always)]
    fn conclude<K: Kind>(&mut self, node: &Node, tally: &Tally) -> Score {
        let bound = tally.bound(node.window);
        self.learn_from_moves(node, tally, bound);
        // A search with moves left out says nothing of the position.
        if node.excluded.is_some() || K::IS_ROOT && self.root_moves.is_restricted() {
            return tally.score;
        }
        self.learn_from_score(node, tally, bound);
        let score = if K::IS_ROOT { tally.score } else { node.tempered(tally.score) };
        let entry = Entry {
            mv: tally.best,
            evaluation: node.appraisal.map(|appraisal| appraisal.raw),
            score,
            bound: Some(bound),
            depth: node.depth,
            was_pv: node.was_pv,
        };
        self.table.store(node.position.key(), self.ply, entry);
        score
    }
}
