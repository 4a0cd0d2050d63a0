//! What the move model sees: the look of each move on the board, and what shallow searches make of it.

use gerenuk_chess::{Game, MAX_MOVES, Move, Position, Role, Square};
use gerenuk_eval::Model;
use gerenuk_search::{Engine, Limits, Line, Unattended};

use crate::{
    Worth,
    material::{self, Man},
    passes::Passes,
};

/// Every move is searched to each depth up to this.
const DEPTH: u32 = 4;
/// A wild position could take minutes at that depth.
const MOST_NODES: u64 = 20_000;
/// The inputs of the position and of one move together are fewer than this.
pub const INPUTS: usize = 2560;

const CENTIPAWN_STEPS: [i32; 17] =
    [1, 8, 16, 26, 38, 52, 70, 95, 130, 175, 230, 300, 400, 550, 800, 1200, 2200];
const LEAD_STEPS: [i32; 12] = [-3000, -700, -400, -200, -100, -30, 30, 100, 200, 400, 700, 3001];
const RANK_STEPS: [i32; 7] = [1, 2, 3, 5, 8, 12, 20];
const POINT_STEPS: [i32; 10] = [-7, -4, -2, -1, 0, 1, 2, 3, 4, 7];
const MOVE_NUMBER_STEPS: [i32; 9] = [2, 3, 4, 6, 9, 13, 20, 30, 45];

/// The inputs that are on in one position.
#[derive(Clone, Debug)]
pub struct Situation {
    /// For every move alike.
    pub shared: Vec<u16>,
    pub moves: Vec<Move>,
    /// Each move's own, in runs of equal length.
    pub inputs: Vec<u16>,
}

impl Situation {
    pub fn inputs_by_move(&self) -> impl Iterator<Item = &[u16]> {
        self.inputs.chunks_exact(self.inputs.len() / self.moves.len())
    }
}

/// Switches on one input from each group, and lays the groups end to end.
struct Inputs<'a> {
    on: &'a mut Vec<u16>,
    next_group: usize,
}

impl Inputs<'_> {
    /// A group with an input for each combination of values. A pair is a value and its number of kinds.
    fn add<const N: usize>(&mut self, values: [(usize, usize); N]) {
        let index =
            values.iter().fold(0, |index, &(value, kinds)| index * kinds + value.min(kinds - 1));
        self.on.push((self.next_group + index) as u16);
        self.next_group += values.iter().map(|&(_, kinds)| kinds).product::<usize>();
        debug_assert!(self.next_group <= INPUTS, "{} inputs are needed", self.next_group);
    }
}

fn flag(is_so: bool) -> (usize, usize) {
    (is_so.into(), 2)
}

fn step(value: i32, steps: &[i32]) -> (usize, usize) {
    (steps.partition_point(|&step| step <= value), steps.len() + 1)
}

fn role_of(man: Option<Man>) -> (usize, usize) {
    (man.map_or(6, |man| man.role.index()), 7)
}

/// Distances from 0 to 4 or more, and a last kind for none.
fn distance(from: Square, to: Option<Square>) -> (usize, usize) {
    (to.map_or(5, |to| usize::from(from.distance(to)).min(4)), 6)
}

/// Looks at positions for the model. What it sees does not depend on what it saw before.
pub struct Observer {
    engine: Engine,
}

impl Default for Observer {
    fn default() -> Self {
        let mut engine = Engine::new(Model::nnue());
        engine.set_hash_size(1).expect("a small table fits");
        Self { engine }
    }
}

impl Observer {
    /// There must be a legal move.
    pub fn observe(&mut self, game: &Game) -> Situation {
        let passes = Passes::new(&Unattended);
        let limits = Limits::default().depth(DEPTH).lines(MAX_MOVES).nodes(MOST_NODES);
        self.engine.clear();
        self.engine.search(game, &limits, &passes);
        let passes = passes.into_reports();
        let pass = |depth: usize| &passes[depth.min(passes.len()) - 1].lines[..];
        let (position, model) = (game.position(), self.engine.model());
        let mut earlier = game.moves().iter().rev().copied();
        let scene = Scene {
            position,
            model,
            last: earlier.next(),
            own_last: earlier.next(),
            passes: [pass(1), pass(2), pass(DEPTH as usize)],
            threat: if position.in_check() {
                0
            } else {
                material::loose_points(&position.after_pass())
            },
        };

        let (mut shared, mut inputs, moves) =
            (Vec::new(), Vec::new(), position.legal_moves().to_vec());
        let mut groups = Inputs { on: &mut shared, next_group: 0 };
        scene.describe_position(&mut groups);
        let next_group = groups.next_group;
        for &mv in &moves {
            let (inputs, after) = (&mut Inputs { on: &mut inputs, next_group }, position.after(mv));
            scene.describe_shape(mv, &after, inputs);
            scene.describe_contact(mv, &after, inputs);
            scene.describe_history(mv, &after, inputs);
            scene.describe_scores(mv, &after, inputs);
        }
        Situation { shared, moves, inputs }
    }
}

struct Scene<'a> {
    position: &'a Position,
    model: &'a Model,
    last: Option<Move>,
    own_last: Option<Move>,
    /// Every move's line, best first, at three depths.
    passes: [&'a [Line]; 3],
    /// The points that the opponent would win if the mover passed.
    threat: i32,
}

impl Scene<'_> {
    fn square(&self, square: Square) -> (usize, usize) {
        (square.relative_to(self.position.turn()).index(), 64)
    }

    fn role(&self, mv: Move) -> (usize, usize) {
        (self.position.mover(mv).role().index(), 6)
    }

    fn centipawns(&self, line: &Line) -> i32 {
        Worth::new(self.model, line.score).centipawns()
    }

    fn describe_position(&self, inputs: &mut Inputs) {
        let (position, us) = (self.position, self.position.turn());
        inputs.add([(material::officer_count(position) as usize, 15)]);
        inputs.add([step(position.move_number().into(), &MOVE_NUMBER_STEPS), (us.index(), 2)]);
        inputs.add([step(self.centipawns(&self.passes[2][0]), &LEAD_STEPS)]);
        inputs.add([step(material::lead(position, us), &POINT_STEPS)]);
        inputs.add([step(self.threat, &POINT_STEPS[5..]), flag(position.in_check())]);
        inputs.add([self.square(position.king(us))]);
        inputs.add([self.square(position.king(!us))]);
    }

    fn describe_shape(&self, mv: Move, after: &Position, inputs: &mut Inputs) {
        let (role, us) = (self.role(mv), self.position.turn());
        let advance =
            i32::from(mv.to().relative_to(us).rank()) - i32::from(mv.from().relative_to(us).rank());
        let (king, length) = (after.king(!us), usize::from(mv.from().distance(mv.to())));
        inputs.add([role, self.square(mv.from())]);
        inputs.add([role, self.square(mv.to())]);
        inputs.add([role, step(advance, &[0, 1]), (length.saturating_sub(1), 5)]);
        inputs.add([
            role,
            (mv.to().distance(king).into(), 8),
            flag(mv.to().distance(king) < mv.from().distance(king)),
        ]);
        let is_passer = role.0 == Role::Pawn.index() && material::is_passed(after, us, mv.to());
        let special = mv
            .promotion()
            .map_or(usize::from(is_passer), |role| 2 + usize::from(role == Role::Queen));
        inputs.add([(if mv.is_castling() { 4 } else { special }, 5)]);
    }

    fn describe_contact(&self, mv: Move, after: &Position, inputs: &mut Inputs) {
        let (before, role, moved) = (self.position, self.role(mv), material::moved(after, mv));
        let mover = Man { role: before.mover(mv).role(), square: mv.from() };
        for (position, man) in [(before, mover), (after, moved)] {
            let least = Man::all(position, man.attackers(position)).min_by_key(|man| man.points());
            inputs.add([role, role_of(least), flag(man.is_defended(position))]);
        }
        inputs.add([role, role_of(material::victim(before, mv))]);
        inputs.add([
            step(material::exchange(before, mv), &POINT_STEPS),
            flag(mv.is_capture()),
            flag(after.in_check()),
        ]);
        inputs.add([
            step(self.threat, &POINT_STEPS[5..]),
            step(material::loose_points(after), &POINT_STEPS[5..]),
        ]);

        let newly = moved.attacks(after) & !mover.attacks(before);
        let targets = || moved.targets(after).filter(|man| newly.contains(man.square));
        let prey = || targets().filter(|man| man.is_prey_to(moved, after));
        inputs.add([role, role_of(targets().max_by_key(|man| man.points()))]);
        inputs.add([role_of(prey().max_by_key(|man| man.points())), (prey().count(), 3)]);
        let guarded = Man::all(after, newly & after.side(before.turn()));
        inputs.add([role_of(
            guarded.filter(|man| man.role != Role::King).find(|man| man.attackers(after).any()),
        )]);
        let own_threat =
            if after.in_check() { 0 } else { material::loose_points(&after.after_pass()) };
        let zone = gerenuk_chess::attacks::king(after.king(after.turn()));
        inputs.add([step(own_threat, &POINT_STEPS[5..]), ((newly & zone).count() as usize, 3)]);
        inputs.add([
            role,
            flag(after.in_check()),
            step(after.legal_move_count() as i32, &[1, 2, 3, 5]),
        ]);
    }

    fn describe_history(&self, mv: Move, after: &Position, inputs: &mut Inputs) {
        let (last, own_last) = (self.last.map(Move::to), self.own_last.map(Move::to));
        let newcomer = last.and_then(|square| Man::at(self.position, square));
        let is_chased = newcomer.is_some_and(|man| man.attacks(self.position).contains(mv.from()));
        let chases =
            last.is_some_and(|square| material::moved(after, mv).attacks(after).contains(square));
        inputs.add([
            distance(mv.to(), last),
            flag(self.last.is_some_and(Move::is_capture)),
            flag(mv.is_capture()),
        ]);
        inputs.add([distance(mv.from(), last), flag(is_chased), flag(chases)]);
        inputs.add([self.role(mv), distance(mv.from(), own_last)]);
        let vacated = self.own_last.map(Move::from);
        inputs.add([distance(mv.to(), vacated), flag(own_last == Some(mv.from()))]);
        let opened =
            vacated.is_some_and(|square| material::between(mv.from(), mv.to()).contains(square));
        inputs.add([distance(mv.to(), own_last), flag(opened)]);
    }

    fn describe_scores(&self, mv: Move, after: &Position, inputs: &mut Inputs) {
        let mut reply = None;
        for lines in self.passes {
            let rank = lines.iter().position(|line| line.moves[0] == mv).unwrap_or(lines.len() - 1);
            let lead = |rank: usize| self.centipawns(&lines[rank.min(lines.len() - 1)]);
            inputs.add([step(lead(0) - lead(rank), &CENTIPAWN_STEPS)]);
            inputs.add([step(rank as i32, &RANK_STEPS)]);
            reply = lines[rank].moves.get(1).copied().filter(|&reply| after.is_legal(reply));
        }
        // How plain the refutation is to see.
        let takes = |reply: Move| {
            usize::from(reply.is_capture()) * (1 + usize::from(reply.to() == mv.to()))
        };
        let reach = |reply: Move| usize::from(reply.from().distance(reply.to()) > 2);
        inputs.add([
            (reply.map_or(0, takes), 3),
            (reply.map_or(0, reach), 2),
            flag(reply.is_some_and(|reply| after.after(reply).in_check())),
        ]);
        let at_sight = |position| self.model.centipawns(self.model.evaluate(position));
        let change = -at_sight(after) - at_sight(self.position);
        inputs.add([flag(change > 0), step(change.abs(), &CENTIPAWN_STEPS[1..14])]);
    }
}
