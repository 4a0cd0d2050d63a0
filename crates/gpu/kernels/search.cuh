// A principal variation search with quiescence, for a few hundred nodes a move.
//
// It is a loop and not a recursion, whose frames every lane would keep a copy of. A node waits on
// one stack in fast memory while its children are searched.
#pragma once

#include "network.cuh"
#include "picker.cuh"
#include "table.cuh"

constexpr int MAX_PLY = 24;
constexpr int MAX_DEPTH = 20;
constexpr int INFINITE = MATE + 1;

// Round first guesses, for a pawn of 100 to 200.
constexpr int PRUNING_DEPTH = 6;
constexpr int REVERSE_FUTILITY_MARGIN = 80;
constexpr int FUTILITY_BASE = 100, FUTILITY_MARGIN = 100;
constexpr int LATE_MOVE_BASE = 3;
constexpr int PASS_DEPTH = 3, PASS_REDUCTION = 3, PASS_DEPTH_DIVISOR = 4;
constexpr int REDUCTION_DEPTH = 3, UNREDUCED_MOVES = 2;
constexpr float REDUCTION_BASE = 0.8f, REDUCTION_SCALE = 0.4f;
constexpr int HISTORY_BONUS = 150, MAX_HISTORY_BONUS = 1500;
// Further than this from the window, a score goes without the lookout, which costs as much as the
// rest of a node.
constexpr int LOOKOUT_MARGIN = 400;

// What a player keeps from move to move.
struct alignas(16) Memory {
    Table table;
    History history;
};

// How a node is searching its current child.
enum class Attempt { NONE, PASS, REDUCED, NULL_WINDOW, FULL_WINDOW };

// In whole words, since packing them costs more than it saves.
struct alignas(16) Node {
    int alpha, beta, best, eval;
    Move move, best_move;
    int listed, tried, clock, depth;
    Attempt attempt;
    u32 is_pv : 1, in_check : 1, may_pass : 1, raised_alpha : 1, is_eval_whole : 1, : 27;
};

// The line being searched. A line whose lists of moves would overflow ends early.
struct Stack {
    static constexpr int MOVES = 704;
    static constexpr int LONGEST_LIST = 256;  // With no more men than one set can give.

    Node nodes[MAX_PLY];
    u16 men[MAX_PLY][32];
    ListedMove moves[MOVES];
};

struct Choice {
    Move move;
    int score;
};

// A node's score, once it has one.
struct Verdict {
    bool is_final;
    int score;
};

// A position from inside a tree, to be learned from: the first, after some nodes, that is near the
// root's score.
struct Glimpse {
    Placement placement;
    bool is_taken;
};

class Search {
    const Network& network;
    Memory& memory;
    Stack& stack = warp::scratch<Stack>();
    Row (&line_sums)[MAX_PLY][2];
    u64* const keys;  // Of the game's positions, and then of the line being searched.
    const int root_ply;
    Glimpse& glimpse;
    u32 glimpse_node = ~0u;
    int root_score = INFINITE;

    Board board;
    int ply, first_move;
    Node node;

public:
    u32 nodes = 0;

    DEVICE Search(const Network& network, Memory& memory, Row (&line_sums)[MAX_PLY][2], u64* keys,
                  int root_ply, Glimpse& glimpse)
        : network(network),
          memory(memory),
          line_sums(line_sums),
          keys(keys),
          root_ply(root_ply),
          glimpse(glimpse) {}

    DEVICE void glimpse_after(u32 nodes) { glimpse_node = nodes; }

    // Deepens until a pass ends beyond the soft limit.
    DEVICE Choice choose(const Board& root, u32 soft_limit) {
        Accumulators::of(network, root).store(line_sums[0]);
        stack.men[0][warp::lane()] = root.man.bits;
        Move best_move = {};
        for (int depth = 1; depth <= MAX_DEPTH && nodes < soft_limit; ++depth) {
            board = root, ply = 0, first_move = 0;
            node = fresh_node(depth, -INFINITE, INFINITE, true);
            const Verdict verdict = run_pass(depth == 1 ? ~0u : soft_limit * HARD_LIMIT_FACTOR);
            if (!verdict.is_final) break;
            best_move = node.best_move, root_score = verdict.score;
        }
        return {best_move, root_score};
    }

private:
    DEVICE Verdict run_pass(u32 hard_limit) {
        while (nodes < hard_limit) {
            Verdict verdict = open();
            // Climb until some node has another child to search.
            while (verdict.is_final || !descend()) {
                if (!verdict.is_final) verdict = close();
                if (ply == 0) return verdict;
                ascend();
                verdict = weigh(-verdict.score);
            }
        }
        return {};
    }

    // Entering a node: all that can settle it without a move.
    DEVICE Verdict open() {
        const u64 key = board.key();
        warp::write(keys[root_ply + ply], key);
        if (ply > 0 && is_drawn()) return {true, 0};
        const Finding known = memory.table.probe(key, ply);
        if (!node.is_pv && known.settles(node.depth, node.beta)) return {true, known.score};

        node.in_check = board.in_check();
        node.eval = known.eval;
        node.is_eval_whole = known.eval != NO_EVAL;
        if (node.is_eval_whole && eval_is_enough()) return {true, node.eval};

        const int parent = max(ply - 1, 0);
        const Accumulators sums = Accumulators::updated(network, line_sums[parent],
                                                        {stack.men[parent][warp::lane()]}, board);
        if (!node.is_eval_whole) evaluate(sums.score(network, board), key, known);
        if (nodes >= glimpse_node) try_glimpse();
        const bool is_full = ply == MAX_PLY - 1 || first_move + Stack::LONGEST_LIST > Stack::MOVES;
        if (is_full || eval_is_enough()) return {true, node.eval};

        sums.store(line_sums[ply]);
        stack.men[ply][warp::lane()] = board.man.bits;
        return prepare_moves(known.move);
    }

    // A score with the lookout is dear enough to be kept at once.
    DEVICE void evaluate(int first_score, u64 key, Finding known) {
        const bool may_look = network.looks_out(board);
        const int margin = LOOKOUT_MARGIN + REVERSE_FUTILITY_MARGIN * node.depth;
        const bool looks = may_look && !node.in_check && first_score > node.alpha - margin &&
                           first_score < node.beta + margin;
        known.eval = node.eval = network.finish(board, first_score, looks);
        node.is_eval_whole = looks || !may_look;
        if (looks) memory.table.store(key, ply, known);
    }

    DEVICE void try_glimpse() {
        const int expected = ply % 2 ? -root_score : root_score;
        if (ply == 0 || node.in_check || abs(node.eval - expected) >= GLIMPSE_NEAR) return;
        Board{board.man, board.turn, 0}.store(glimpse.placement);
        warp::write(glimpse.is_taken, true);
        glimpse_node = ~0u;
    }

    DEVICE bool is_drawn() const {
        return board.clock >= 100 || count_repeats(keys, root_ply + ply, board.clock) > 0 ||
               board.has_insufficient_material();
    }

    // At the horizon a side may stand pat. Before it, a wide lead will hardly vanish.
    DEVICE bool eval_is_enough() const {
        const bool may_stop = node.depth == 0 || (!node.is_pv && node.depth <= PRUNING_DEPTH);
        return may_stop && !node.in_check &&
               node.eval - REVERSE_FUTILITY_MARGIN * node.depth >= node.beta;
    }

    DEVICE bool is_quiescent() const { return node.depth == 0 && !node.in_check; }
    DEVICE Picker picker() const { return {stack.moves + first_move, node.listed}; }

    DEVICE Verdict prepare_moves(Move hash_move) {
        const Wanted wanted = is_quiescent() ? Wanted::CAPTURES_AND_QUEENS : Wanted::ALL_MOVES;
        node.listed = list_moves(board, wanted, stack.moves + first_move);
        if (node.listed == 0) {
            return {true, is_quiescent() ? node.eval : node.in_check ? ply - MATE : 0};
        }
        picker().prioritise(board, hash_move, memory.history);
        node.best_move = hash_move;
        node.clock = board.clock;
        if (is_quiescent()) {
            node.best = node.eval;
            node.alpha = max(node.alpha, node.eval);
        }
        if (should_pass()) node.attempt = Attempt::PASS;
        return {};
    }

    // If passing still beats beta, a real move will too. Untrue in zugzwang, so never with only
    // pawns left.
    DEVICE bool should_pass() const {
        const Man man = board.man;
        return node.may_pass && !node.is_pv && !node.in_check && node.depth >= PASS_DEPTH &&
               node.eval >= node.beta &&
               warp::any(man.belongs_to(board.turn) && man.role() != PAWN && man.role() != KING);
    }

    // Steps to the next child, or to the same one for a closer look. False if none is left.
    DEVICE bool descend() {
        if (node.attempt == Attempt::NONE && !pick_move()) return false;
        const bool passes = node.attempt == Attempt::PASS;
        const bool is_full = node.attempt == Attempt::FULL_WINDOW;
        const int beta = passes || is_full ? node.beta : node.alpha + 1;
        const int depth = max(node.depth - 1 + (node.in_check && node.depth > 0) - reduction(), 0);
        warp::write(stack.nodes[ply], node);
        first_move += node.listed;
        board = passes ? board.after_pass() : board.after(node.move);
        node = fresh_node(depth, -beta, -node.alpha, is_full && node.is_pv);
        node.may_pass = !passes;
        ++ply, ++nodes;
        return true;
    }

    DEVICE void ascend() {
        node = stack.nodes[--ply];
        first_move -= node.listed;
        board = {{stack.men[ply][warp::lane()]}, !board.turn, node.clock};
    }

    DEVICE bool pick_move() {
        for (;;) {
            const ListedMove next = picker().next(board);
            if (!next.move().exists() || is_too_late(next)) return false;
            if (loses_too_much(next.move())) continue;
            const bool is_late = next.move().is_quiet() && node.tried >= UNREDUCED_MOVES;
            const bool is_reduced = is_late && !node.in_check && node.depth >= REDUCTION_DEPTH;
            node.attempt = node.tried == 0 || node.depth == 0 ? Attempt::FULL_WINDOW
                           : is_reduced                       ? Attempt::REDUCED
                                                              : Attempt::NULL_WINDOW;
            node.move = next.move();
            ++node.tried;
            return true;
        }
    }

    // Only once some move avoids mate may others go unsearched.
    DEVICE bool may_prune() const {
        return ply > 0 && node.depth <= PRUNING_DEPTH && node.best >= -MAX_ESTIMATE;
    }

    // After the good captures, nothing is left for the horizon. Before it, quiet moves are dropped
    // when many have failed, or when the position is too far below alpha for one to help.
    DEVICE bool is_too_late(ListedMove next) const {
        if (!may_prune() || next.priority() > QUIET_MOVE + MAX_HISTORY) return false;
        if (node.depth == 0) return true;
        const int hope = node.eval + FUTILITY_BASE + FUTILITY_MARGIN * node.depth;
        return !node.in_check &&
               (node.tried >= LATE_MOVE_BASE + node.depth * node.depth || hope <= node.alpha);
    }

    DEVICE bool loses_too_much(Move move) const {
        return may_prune() && move.is_quiet() && !exchange_wins(board, move, 1 - node.depth);
    }

    DEVICE int reduction() const {
        if (node.attempt == Attempt::PASS) return PASS_REDUCTION + node.depth / PASS_DEPTH_DIVISOR;
        if (node.attempt != Attempt::REDUCED) return 0;
        const float plies = REDUCTION_BASE + REDUCTION_SCALE * logf(node.depth) * logf(node.tried);
        return clamp(int(plies) - node.is_pv, 0, node.depth - 2);
    }

    // Takes in a child's score. A move that surprises is searched again, with more care.
    DEVICE Verdict weigh(int score) {
        const Attempt attempt = node.attempt;
        node.attempt = Attempt::NONE;
        if (attempt == Attempt::PASS) return {score >= node.beta, min(score, MAX_ESTIMATE)};
        if (score > node.alpha && attempt == Attempt::REDUCED) {
            node.attempt = Attempt::NULL_WINDOW;
        } else if (score > node.alpha && attempt == Attempt::NULL_WINDOW && score < node.beta) {
            node.attempt = Attempt::FULL_WINDOW;
        } else if (score > node.best) {
            node.best = score;
            if (score > node.alpha) {
                node.alpha = score, node.best_move = node.move, node.raised_alpha = true;
            }
        }
        return node.best >= node.beta ? close() : Verdict{};
    }

    // Leaving a node whose moves were searched.
    DEVICE Verdict close() {
        const int bound = node.best >= node.beta ? AT_LEAST : node.raised_alpha ? EXACTLY : AT_MOST;
        if (bound == AT_LEAST && node.depth > 0 && node.best_move.is_quiet()) {
            const int bonus = min(HISTORY_BONUS * node.depth, MAX_HISTORY_BONUS);
            picker().learn(memory.history, node.best_move, bonus);
        }
        const int eval = node.is_eval_whole ? node.eval : NO_EVAL;
        memory.table.store(board.key(), ply, {node.best_move, node.best, node.depth, bound, eval});
        return {true, node.best};
    }

    DEVICE static Node fresh_node(int depth, int alpha, int beta, bool is_pv) {
        Node node = {};
        node.depth = depth, node.alpha = alpha, node.beta = beta, node.is_pv = is_pv;
        node.best = -INFINITE;
        return node;
    }
};
