import type { JSX } from 'preact';
import { Bits, Deepening, Minimax, Network } from './figures';

export function HowItWorks(): JSX.Element {
  return (
    <article class="page">
      <h2>How Gerenuk finds a move</h2>
      <p>
        It looks ahead, and it judges the positions that it reaches. All the rest is a way of
        looking further in the same time.
      </p>

      <h3>The board</h3>
      <p>
        A board has 64 squares and a computer's word has 64 bits, so one number can say where all
        the knights stand, or every square that a piece attacks. “Which enemy pieces can this knight
        take?” is then one instruction. Gerenuk makes only legal moves, and each makes a fresh copy
        of the position.
      </p>
      <Bits />

      <h3>Minimax and alpha-beta</h3>
      <p>
        A move is worth what is left after the opponent's best reply, and that reply is judged in
        the same way. This is minimax. Alpha-beta gets the same answer with far less work: as soon
        as one reply shows that a move is worse than another already found, its other replies do not
        matter. That early exit is a cut-off.
      </p>
      <Minimax />

      <h3>Good moves first</h3>
      <p>
        Cut-offs come soonest when the best move is tried first. Gerenuk tries the move that was
        best here before, then captures that do not lose material, then quiet moves that have worked
        in like positions, and losing captures last. The “first-move cut-offs” under the board say
        how often the first try was enough.
      </p>

      <h3>Deepening, and the clock</h3>
      <p>
        It searches one ply deep, a ply being one side's move, then two, then three. Each pass tells
        the next which moves to try first, and there is always an answer ready when time runs out.
        Each row of the search log is a pass. With a game clock it thinks longer when its choice
        keeps changing or its score drops.
      </p>
      <Deepening />

      <h3>The hash table</h3>
      <p>
        Different move orders reach the same position. A table keeps each position's score and best
        move under a 64-bit fingerprint, so that the work is done once. It is kept from move to
        move, which is why stepping back to a position is quick.
      </p>

      <h3>Narrow windows</h3>
      <p>
        “Is this move better than the best so far?” is a much cheaper question than “What is it
        worth?”, so every move after the first gets only that one. Each pass also begins by guessing
        that the score is near the last, and widens the guess if it is wrong.
      </p>

      <h3>Pruning</h3>
      <p>
        Here it takes risks. If its position would be good enough even after passing, it does not
        look further; but never with only pawns left, where having to move can lose. Moves late in
        the order get a shallower look, and hopeless ones none. Checks, and moves that are clearly
        the only good one, can get a deeper look. So “depth 20” is not every line to 20 plies: the
        second figure in “20/31” is the longest.
      </p>

      <h3>Quiescence</h3>
      <p>
        A line must not end in the middle of an exchange, or taking a guarded pawn with the queen
        would look like a gain. At the end of each line, captures and promotions are followed until
        the position is quiet.
      </p>

      <h3>Mates and draws</h3>
      <p>
        A mate outranks any other score, and a nearer mate a further one; #3 is a mate in three.
        Stalemate, repetition, fifty moves with no capture or pawn move, and too little material to
        mate all count as level.
      </p>

      <h3>Two ways to judge a position</h3>
      <p>
        The classical evaluation adds up things with names: material, passed pawns, the king's
        shelter. Analyse shows its terms. The search uses a small neural network, which is stronger
        but cannot say why. Its inputs are just which piece stands where.
      </p>
      <Network />

      <h3>How it learned</h3>
      <p>
        It began knowing the usual values of the pieces, and played itself. Those games set the
        classical weights, and their games taught the first network to predict scores and results.
        Each network then played the games for the next. No other engine taught it anything.
      </p>

      <h3>The coach and the levels</h3>
      <p>
        A caption is made from facts found by replaying the line, such as a fork or a piece won, so
        it says nothing that the line does not show. Labels go by the winning chances that a move
        gives away: 5 points in a hundred for an inaccuracy, 10 for a mistake and 15 for a blunder.
        The softer levels draw their moves from a second small model, which learned from public
        Lichess games what people of each rating play. A level's rating says whom it imitates, not
        how strong it is.
      </p>

      <h3>The book</h3>
      <p>
        With the book on, it plays the main lines of the standard openings without thinking, and
        chooses among them at random.
      </p>

      <h3>The worker</h3>
      <p>
        The engine is Rust, compiled to WebAssembly and packed into this file. It runs on background
        threads, so the page stays quick while it thinks. Nothing leaves your device, and nothing is
        fetched unless you ask for an import or turn on sync.
      </p>

      <p class="faint">
        Gerenuk is free software under the GNU General Public License, version 3 or later. The board
        is Lichess's Chessground, the pieces are by Colin M. L. Burnett, and the names of openings
        are Lichess's list.
      </p>
    </article>
  );
}
