// Playing games, one to a warp. A launch lasts for a slice of nodes, and a game that is unfinished
// then carries on in the next.
#include "record.cuh"
#include "search.cuh"

struct Start {
    Placement placement;
    u32 number;
    u8 networks[2];  // Of White and of Black.
    u16 may_adjudicate;
};

// All that one warp has. Zeros are an empty seat.
struct Seat {
    Frame frames[MAX_PLY];
    Memory memories[2];  // By network.
    Record record;
    u64 keys[MAX_GAME_PLIES + MAX_PLY];
    Start start;
    Placement now;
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
    const Targets targets(board);
    // A right to take en passant makes a position different only if the capture is legal.
    if (!warp::any(targets.en_passant != 0)) board.man = board.man.without(Man::JUST_JUMPED);
    const int ply = seat.record.length;
    warp::write(seat.keys[ply], board.key());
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
    if (job.ring.capacity > 0 && warp::lane() == 0) {
        const float white_points = ending.white_half_points / 2.0f;
        const float points = last_mover == WHITE ? white_points : 1 - white_points;
        seat.record.keep_samples(points, job.ring, job.counters->samples_made);
    }
    warp::write(seat.is_taken, false);
}

// Returns the nodes that it took.
DEVICE u32 play_move(Seat& seat, const PlayJob& job, const Board& board) {
    const int player = seat.start.networks[board.turn];
    const Network& network = *(player == 0 ? job.networks[0] : job.networks[1]);
    Search search(network, seat.memories[player], seat.frames, seat.keys, seat.record.length);
    const Choice choice = search.choose(board, job.soft_limit);
    seat.record.add(board, choice.move, choice.score);
    board.after(choice.move).store(seat.now);
    return search.nodes;
}

KERNEL(play, PlayJob, PLAYING_WARPS) {
    if (warp::index() >= job.seat_count) return;
    Seat& seat = job.seats[warp::index()];
    u64 nodes = 0;
    while (nodes < job.slice_nodes && (seat.is_taken || take_seat(seat, job))) {
        Board board = Board::load(seat.now);
        const Ending ending = judge(seat, board);
        if (ending.cause == Ending::NONE) {
            nodes += play_move(seat, job, board);
        } else {
            leave_seat(seat, job, ending, !board.turn);
        }
    }
    warp::claim(job.counters->nodes, nodes);
}

struct MeasureJob {
    u64* seat_bytes;
};

// Tells the host how much to allocate, so that it needs no copy of these structs.
KERNEL(measure_seat, MeasureJob, WARPS_PER_BLOCK) {
    if (warp::index() == 0) warp::write(*job.seat_bytes, u64(sizeof(Seat)));
}
