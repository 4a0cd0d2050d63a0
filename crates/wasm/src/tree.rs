//! A game with its variations as a flat list, which JSON carries at any depth.

use gerenuk_chess::{
    Color, Game, Outcome, Position,
    pgn::{Line, MAX_VARIATION_DEPTH, Pgn, Ply},
};
use serde::{Deserialize, Serialize};

use crate::rules::{PASS, read_fen, read_move};

#[derive(Deserialize, Serialize)]
pub struct Tree {
    tags: Vec<(String, String)>,
    result: String,
    /// The first is the start. A node follows its parent, and a main line its variations' elder.
    nodes: Vec<Node>,
}

#[derive(Default, Deserialize, Serialize)]
struct Node {
    parent: usize,
    uci: String,
    san: String,
    fen: String,
    nags: Vec<u8>,
    /// What is said before the first move of a line.
    preface: Vec<String>,
    comments: Vec<String>,
}

impl Tree {
    pub fn new(pgn: &Pgn) -> Self {
        let root = Node {
            fen: pgn.start.fen(),
            comments: pgn.main_line.comments.clone(),
            ..Node::default()
        };
        let result = pgn.outcome.map_or("*".into(), |outcome| outcome.to_string());
        let mut tree = Self { tags: pgn.tags.clone(), result, nodes: vec![root] };
        tree.add(&pgn.main_line.plies, &[], 0, pgn.start.clone());
        tree
    }

    fn add(
        &mut self,
        plies: &[Ply],
        mut preface: &[String],
        mut parent: usize,
        mut position: Position,
    ) {
        for ply in plies {
            let (index, after) = (self.nodes.len(), ply.after(&position));
            self.nodes.push(Node {
                parent,
                uci: ply.mv.map_or(PASS.into(), |mv| mv.uci(position.variant())),
                san: ply.mv.map_or("--".into(), |mv| position.san(mv)),
                fen: after.fen(),
                nags: ply.nags.clone(),
                preface: std::mem::take(&mut preface).into(),
                comments: ply.comments.clone(),
            });
            for variation in &ply.variations {
                if variation.plies.is_empty() {
                    self.nodes[index].comments.extend_from_slice(&variation.comments);
                }
                self.add(&variation.plies, &variation.comments, parent, position.clone());
            }
            (parent, position) = (index, after);
        }
    }

    pub fn to_pgn(&self) -> Result<Pgn, String> {
        let root = self.nodes.first().ok_or("a tree needs a root")?;
        let mut children = vec![Vec::new(); self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().skip(1) {
            children[..index]
                .get_mut(node.parent)
                .ok_or("a node comes before its parent")?
                .push(index);
        }
        let outcomes = [Outcome::Win(Color::White), Outcome::Win(Color::Black), Outcome::Draw];
        let outcome = outcomes.into_iter().find(|outcome| outcome.to_string() == self.result);
        let mut pgn = Pgn::new(&Game::new(read_fen(&root.fen)?), outcome);
        self.tags.iter().for_each(|(name, value)| pgn.set_tag(name, value));
        pgn.main_line = self.line(&children, &children[0], pgn.start.clone(), 0)?;
        pgn.main_line.comments.splice(..0, root.comments.iter().cloned());
        Ok(pgn)
    }

    /// The line that begins with the first of `choices`, with the others as its variations.
    fn line<'a>(
        &self,
        children: &'a [Vec<usize>],
        mut choices: &'a [usize],
        mut position: Position,
        depth: usize,
    ) -> Result<Line, String> {
        if depth > MAX_VARIATION_DEPTH {
            return Err(format!("variations go deeper than the limit of {MAX_VARIATION_DEPTH}"));
        }
        let mut line = Line::default();
        while let [chosen, others @ ..] = choices {
            let (node, mut ply) = (&self.nodes[*chosen], Ply::default());
            let before =
                line.plies.last_mut().map_or(&mut line.comments, |last| &mut last.comments);
            before.extend_from_slice(&node.preface);
            (ply.mv, ply.nags, ply.comments) =
                (read_move(&position, &node.uci)?, node.nags.clone(), node.comments.clone());
            for other in others.chunks(1) {
                ply.variations.push(self.line(children, other, position.clone(), depth + 1)?);
            }
            (position, choices) = (ply.after(&position), &children[*chosen]);
            line.plies.push(ply);
        }
        Ok(line)
    }
}

#[cfg(test)]
mod tests {
    use gerenuk_chess::pgn::Reader;

    use super::*;

    #[test]
    fn a_game_comes_back_from_its_tree() {
        let text =
            "{a} 1. e4 $1 {b} ({c} 1. d4 d5 (1... -- 2. c4)) (1. c4 {d}) e5 2. Nf3 (2. f4) 1-0";
        let pgn = Reader::new(text.as_bytes()).next().unwrap().unwrap();
        let again = Tree::new(&pgn).to_pgn().unwrap();
        assert_eq!((again.main_line, again.outcome), (pgn.main_line, pgn.outcome));
    }
}
