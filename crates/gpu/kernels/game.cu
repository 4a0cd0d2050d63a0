// Playing games, one to a warp. A launch lasts for a slice of nodes, and a game that is unfinished
// then carries on in the next.
#include "record.cuh"
#include "search.cuh"

struct Start {
    Placement placement;
    u32 number;
    u8 networks[2];  // Of White and of Black.
    bool may_adjudicate, must_be_level;
};

// All that one warp has. Zeros are an empty seat.
struct Seat {
    Row sums[MAX_PLY][2];
    Memory memories[2];  // By network.
    Record record;
    u64 keys[MAX_GAME_PLIES + MAX_PLY];
    Start start;
    Placement now;
    Glimpse glimpse;
    bool is_taken;
};

struct Counters {
    u64 nodes, samples_made;
    u32 starts_claimed;  // This may pass the number offered.
    u32 report_words;
};

struct PlayJob {
    Seat* seats;
    const Network* networks[2];
    const Start* starts;
    Counters* counters;
    u32* reports;
    Ring ring;  // Of no capacity, if nothing is to be learned.
    u32 seat_count, starts_offered, soft_limit, slice_nodes;
    float lambda, glimpse_chance;
};

DEVICE bool take_seat(Seat& seat, const PlayJob& job) {
    const u32 index = warp::claim(job.counters->starts_claimed, 1u);
    if (index >= job.starts_offered) return false;
    const Start& start = job.starts[index];
    warp::fill_with_zeros(seat.memories[0]);
    if (start.networks[WHITE] || start.networks[BLACK]) warp::fill_with_zeros(seat.memories[1]);
    warp::write(seat.start, start);
    warp::write(seat.now, start.placement);
    warp::write(seat.record.length, 0);
    warp::write(seat.is_taken, true);
    return true;
}

// The rules, with draws claimed as soon as they can be, and then adjudication.
DEVICE Ending judge(Seat& seat, Board& board) {
    const Targets targets(board, Wanted::ALL_MOVES);
    // A right to take en passant makes a position different only if the capture is legal.
    if (!warp::any(targets.en_passant != 0)) board.man = board.man.without(Man::JUST_JUMPED);
    const int ply = seat.record.length;
    warp::write(seat.keys[ply], board.key());
    if (ply == 1 && seat.start.must_be_level && abs(seat.record.plies[0].score) > MAX_START_SCORE) {
        return Ending::draw(Ending::LOPSIDED_START);
    }
    if (!warp::any(targets.squares != 0)) {
        return board.in_check() ? Ending::win(Ending::RULE, !board.turn)
                                : Ending::draw(Ending::RULE);
    }
    const bool is_drawn = board.has_insufficient_material() || board.clock >= 100 ||
                          count_repeats(seat.keys, ply, board.clock) >= 2;
    return is_drawn ? Ending::draw(Ending::RULE)
                    : seat.record.adjudicate(!board.turn, seat.start.may_adjudicate);
}

DEVICE void leave_seat(Seat& seat, const PlayJob& job, Ending ending, int last_mover) {
    const ReportHeader header = {seat.start.number, u16(seat.record.length), ending};
    seat.record.report(header, job.reports, job.counters->report_words);
    if (job.ring.capacity > 0 && ending.cause != Ending::LOPSIDED_START && warp::lane() == 0) {
        const float white_points = ending.white_half_points / 2.0f;
        const float points = last_mover == WHITE ? white_points : 1 - white_points;
        seat.record.keep_samples(points, job.lambda, job.ring, job.counters->samples_made);
    }
    warp::write(seat.is_taken, false);
}

// After how many nodes this move's search takes a glimpse, if it does. Long endings and decided
// games give none. The position's key serves as the dice.
DEVICE u32 glimpse_node(const Seat& seat, const PlayJob& job) {
    const int ply = seat.record.length;
    const u64 dice = seat.keys[ply];
    const bool is_open = ply > 0 && ply < GLIMPSE_PLIES &&
                         abs(seat.record.plies[ply - 1].score) < GLIMPSE_DECIDED_SCORE;
    const bool is_lucky = u16(dice) < job.glimpse_chance * 0x10000;
    return is_open && is_lucky ? job.soft_limit - u32(dice >> 32) % (job.soft_limit / 2 + 1) : ~0u;
}

DEVICE void keep_glimpse(const PlayJob& job, const Board& board, Choice choice) {
    if (!is_calm(choice.move, choice.score)) return;
    Sample sample = Sample::of(board);
    sample.target = expected_points(choice.score), sample.is_glimpse = true;
    warp::write(job.ring[warp::claim(job.counters->samples_made, 1ull)], sample);
}

// Plays a move, or scores the last one's glimpse, or ends the game. Both searches are the one
// call, since a second copy would crowd the cache of instructions. Returns their nodes.
DEVICE u32 take_turn(Seat& seat, const PlayJob& job) {
    const bool is_glimpse = seat.glimpse.is_taken;
    Board board = Board::load(is_glimpse ? seat.glimpse.placement : seat.now);
    const Ending ending = is_glimpse ? Ending{} : judge(seat, board);
    if (ending.cause != Ending::NONE) {
        leave_seat(seat, job, ending, !board.turn);
        return 0;
    }
    warp::write(seat.glimpse.is_taken, false);
    const int player = seat.start.networks[board.turn];
    const Network& network = *(player == 0 ? job.networks[0] : job.networks[1]);
    Search search(network, seat.memories[player], seat.sums, seat.keys, seat.record.length,
                  seat.glimpse);
    if (!is_glimpse) search.glimpse_after(glimpse_node(seat, job));
    const Choice choice = search.choose(board, (job.soft_limit + is_glimpse) >> is_glimpse);
    if (is_glimpse) {
        keep_glimpse(job, board, choice);
    } else {
        seat.record.add(board, choice.move, choice.score);
        board.after(choice.move).store(seat.now);
    }
    return search.nodes;
}

// Games that a multiprocessor plays at once. More would leave each too few registers.
constexpr int PLAYING_WARPS = PLAYS_LOOKOUTS ? 16 : 24;

// The warps draw on one budget, so that all stop at once. A few that are left may not use it all.
KERNEL(play, PlayJob, PLAYING_WARPS) {
    if (warp::index() >= job.seat_count) return;
    Seat& seat = job.seats[warp::index()];
    for (u64 own = 0; own < 2ull * job.slice_nodes && (seat.is_taken || take_seat(seat, job));) {
        const u64 nodes = take_turn(seat, job);
        own += nodes;
        if (warp::claim(job.counters->nodes, nodes) >= u64(job.slice_nodes) * job.seat_count) break;
    }
}

struct MeasureJob {
    u64* seat_bytes;
};

// Tells the host how much to allocate, so that it needs no copy of these structs.
KERNEL(measure_seat, MeasureJob, WARPS_PER_BLOCK) {
    if (warp::index() == 0) warp::write(*job.seat_bytes, u64(sizeof(Seat)));
}
