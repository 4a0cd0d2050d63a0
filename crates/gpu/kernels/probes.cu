// Kernels through which tests hold the rules and the evaluation to the engine's. Each warp takes
// one position.
#include "moves.cuh"
#include "network.cuh"

constexpr int MAX_PERFT_DEPTH = 32;

struct PerftJob {
    const Placement* positions;
    MoveList* lists;  // As many for each position as the depth.
    u64* leaves;
    u32 count, depth;
};

KERNEL(perft, PerftJob, WARPS_PER_BLOCK) {
    if (warp::index() >= job.count) return;
    MoveList* const lists = job.lists + warp::index() * job.depth;
    Board boards[MAX_PERFT_DEPTH] = {Board::load(job.positions[warp::index()])};
    int untried[MAX_PERFT_DEPTH];
    u64 leaves = 0;
    for (int ply = 0; ply >= 0;) {
        untried[ply] = list_moves(boards[ply], Wanted::ALL_MOVES, lists[ply]);
        if (ply + 1 == int(job.depth)) leaves += untried[ply--];
        while (ply >= 0 && untried[ply] == 0) --ply;
        if (ply < 0) break;
        boards[ply + 1] = boards[ply].after(lists[ply][--untried[ply]].move());
        ++ply;
    }
    warp::write(job.leaves[warp::index()], leaves);
}

struct ChildScore {
    u16 move;
    i16 score;
};

struct ScoreJob {
    const Placement* positions;
    const Network* network;
    MoveList* lists;
    Row (*sums)[2];
    ChildScore (*scores)[MAX_MOVES];
    u64 count;
};

// Evaluates the position after each move, as the search does: from the sums before it.
KERNEL(score_children, ScoreJob, WARPS_PER_BLOCK) {
    const u32 index = warp::index();
    if (index >= job.count) return;
    const Network& network = *job.network;
    const Board board = Board::load(job.positions[index]);
    Accumulators::of(network, board).store(job.sums[index]);
    const int length = list_moves(board, Wanted::ALL_MOVES, job.lists[index]);
    for (int child = 0; child < length; ++child) {
        const Move move = job.lists[index][child].move();
        const Board after = board.after(move);
        const Accumulators sums = Accumulators::updated(network, job.sums[index], board.man, after);
        const i16 score =
            network.finish(after, sums.score(network, after), network.looks_out(after));
        warp::write(job.scores[index][child], {board.to_host(move), score});
    }
}
