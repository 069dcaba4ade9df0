// The scheme for rounds of blackjack and roulette in docs/games/fairness.md.

import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";

import { Action, type Round as BlackjackRound } from "../../gen/blackjack.js";
import type { SeatEntropy } from "../../gen/fair.js";
import type { Round as RouletteRound } from "../../gen/roulette.js";
import { Wheel } from "../../gen/tables.js";
import { cardIndex } from "../cards.js";
import { drawsOf } from "../draws.js";
import {
  type Check,
  entropyBytes,
  failed,
  isEntropy,
  judgeEntropy,
  sameBytes,
  SCRIPTED,
} from "../proofs.js";

const MAX_DECKS = 8;
const DOUBLE_ZERO = 37;

/** What a player knows for themselves. */
export interface RoundWitness {
  /** The round's `commitment`, as it was before they sent anything. */
  commitment: Uint8Array;
  /** What the server accepted from them for that round, if anything. */
  entropy?: Uint8Array;
  seat?: number;
}

/** A round's `proof`. */
interface Seeds {
  seed: Uint8Array;
  entropy: readonly Pick<SeatEntropy, "seat" | "value">[];
}

function roundDraws({ seed, entropy }: Seeds): (bound: number) => number {
  const playerSeed = sha256(concatBytes(utf8ToBytes("croupier/v1/round"), entropyBytes(entropy)));
  return drawsOf(seed, playerSeed, 0n);
}

/** The pocket that a round's seeds fix, with 37 for 00. */
export function rouletteNumber(proof: Seeds, wheel: Wheel): number {
  return roundDraws(proof)(wheel === Wheel.DOUBLE_ZERO ? 38 : 37);
}

/** The cards that a round's seeds fix, each as its `cardIndex`, in the order that they are drawn. */
export function* shoeOrder(proof: Seeds, decks: number): Generator<number, never> {
  const below = roundDraws(proof);
  if (!(decks >= 1 && decks <= MAX_DECKS)) throw new RangeError("a shoe has from 1 to 8 decks");
  for (;;) {
    const cards = Array.from({ length: 52 * decks }, (_, place) => place % 52);
    for (let left = cards.length; left > 0; left--) {
      const place = below(left);
      yield cards[place] as number;
      cards[place] = cards[left - 1] as number;
    }
  }
}

/** Whether `shoe` and the round's decisions give exactly the hands that it shows. */
function isDealtFrom(shoe: Iterator<number, never>, round: BlackjackRound): boolean {
  const draw = () => shoe.next().value;
  const seats = round.players.map((player) => ({ player, hands: [[draw()]] }));
  const dealer = [draw()];
  for (const { hands } of seats) hands[0]?.push(draw());
  dealer.push(draw());

  const moves = round.decisions.filter(
    ({ action }) => action !== Action.INSURE && action !== Action.DECLINE_INSURANCE,
  );
  for (const { player, hands } of seats) {
    for (const [index, cards] of hands.entries()) {
      if (cards.length === 1) cards.push(draw());
      while (moves[0]?.seat === player.seat && moves[0].hand === index) {
        const action = moves.shift()?.action;
        if (action === Action.SPLIT) hands.splice(index + 1, 0, cards.splice(1));
        if (action !== Action.STAND && action !== Action.SURRENDER) cards.push(draw());
      }
    }
  }
  while (dealer.length < (round.dealer?.cards.length ?? 0)) dealer.push(draw());

  const dealt = [...seats.map(({ hands }) => hands), [dealer]];
  const shown = [...round.players.map(({ hands }) => hands), [round.dealer]].map((hands) =>
    hands.map((hand) => hand?.cards.map(cardIndex)),
  );
  const inOrder = round.players.every(({ seat }, i, all) => seat > (all[i - 1]?.seat ?? 0));
  return inOrder && moves.length === 0 && JSON.stringify(dealt) === JSON.stringify(shown);
}

function verifyRound(
  { scripted, proof, commitment }: BlackjackRound | RouletteRound,
  witness: RoundWitness | undefined,
  follows: (proof: Seeds) => boolean,
): Check {
  if (scripted) return SCRIPTED;
  if (proof?.seed.length !== 32 || !isEntropy(proof.entropy)) return failed("MALFORMED");
  const claims = [commitment, witness?.commitment ?? commitment];
  if (!claims.every((claim) => sameBytes(claim, sha256(proof.seed))))
    return failed("COMMITMENT_WRONG");
  if (!follows(proof)) return failed("RESULT_WRONG");
  const message = "The server fixed its seed before it saw yours, and the two give this round.";
  return judgeEntropy(proof.entropy, witness ?? {}, message);
}

/** Checks every card of a finished round of blackjack, given its table's number of decks. */
export function verifyBlackjack(
  round: BlackjackRound,
  { decks }: { decks: number },
  witness?: RoundWitness,
): Check {
  if (!(decks >= 1 && decks <= MAX_DECKS)) return failed("MALFORMED");
  return verifyRound(round, witness, (proof) => isDealtFrom(shoeOrder(proof, decks), round));
}

/** Checks where the ball landed in a finished round of roulette, given its table's wheel. */
export function verifyRoulette(
  round: RouletteRound,
  { wheel }: { wheel: Wheel },
  witness?: RoundWitness,
): Check {
  return verifyRound(round, witness, (proof) => {
    const number = rouletteNumber(proof, wheel);
    const label = number === DOUBLE_ZERO ? "00" : String(number);
    return round.result?.number === number && round.result.label === label;
  });
}
