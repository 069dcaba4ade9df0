// The sealed-deck scheme of docs/games/fairness.md.

import { create } from "@bufbuild/protobuf";
import { sha256 } from "@noble/hashes/sha2.js";
import { concatBytes, utf8ToBytes } from "@noble/hashes/utils.js";

import type { Card } from "../../gen/cards.js";
import {
  type Entropy,
  type Hand,
  type HandEnded,
  type Proof,
  ProofSchema,
  type Salt,
} from "../../gen/tables.js";
import { cardIndex, cardText, sameCard } from "../cards.js";
import {
  bigEndian,
  type Check,
  entropyBytes,
  failed,
  isEntropy,
  judgeEntropy,
  sameBytes,
} from "../proofs.js";

const DECK_SIZE = 52;

/** What a player knows for themselves. */
export interface DealWitness {
  /** The table's `nextCommitment`, as it was before they sent anything. */
  commitment: Uint8Array;
  /** What the server accepted from them for that commitment, if anything. */
  entropy?: Uint8Array;
  seat?: number;
}

function hash(label: string, ...parts: Uint8Array[]): Uint8Array {
  return sha256(concatBytes(utf8ToBytes(`croupier/v1/${label}`), ...parts));
}

function* draws(seed: Uint8Array): Generator<number, never> {
  for (let block = 0; ; block++) yield* hash("draw", seed, bigEndian(block, 4));
}

/** For each deal index, the slot of the sealed deck that it takes. */
export function dealOrder(
  commitment: Uint8Array,
  entropy: readonly Pick<Entropy, "seat" | "value">[],
): number[] {
  const bytes = draws(hash("seed", commitment, entropyBytes(entropy)));
  const order = Array.from({ length: DECK_SIZE }, (_, slot) => slot);
  for (let index = 0; index < DECK_SIZE - 1; index++) {
    const choices = DECK_SIZE - index;
    let byte;
    do byte = bytes.next().value;
    while (byte >= 256 - (256 % choices));
    const other = index + (byte % choices);
    [order[index], order[other]] = [order[other] as number, order[index] as number];
  }
  return order;
}

/**
 * The proof of a hand that has just ended, from its stream alone. `ownSalts` came with the player's
 * cards. Gives nothing if the stream has not had all of it: ask `getHand` then.
 */
export function streamedProof(hand: Hand, ownSalts: Salt[], ended: HandEnded): Proof | undefined {
  const { commitment, entropy, players, board } = hand;
  const salts = [...ended.salts, ...ownSalts];
  const open = (cards: Card[], first: number) =>
    cards.map((card, nth) => {
      const dealIndex = first + nth;
      return { dealIndex, card, salt: salts.find((each) => each.dealIndex === dealIndex)?.value };
    });
  const holes = players.flatMap(({ cards }, position) => open(cards, 2 * position));
  const openings = [...holes, ...open(board, 2 * players.length)];
  if (!ended.cardHashes.length || !openings.every(({ salt }) => salt)) return undefined;
  return create(ProofSchema, { commitment, entropy, cardHashes: ended.cardHashes, openings });
}

function isWellFormed({ cardHashes, entropy, openings }: Proof): boolean {
  const distinct = (values: unknown[]) => new Set(values).size === values.length;
  return (
    cardHashes.length === DECK_SIZE &&
    cardHashes.every((each) => each.length === 32) &&
    isEntropy(entropy) &&
    openings.every(({ card, salt }) => card && cardText(card).length === 2 && salt.length === 16) &&
    distinct(openings.map(({ card }) => card && cardIndex(card)))
  );
}

/** Checks that each card of `hand` was fixed before the `witness`'s entropy placed it. */
export function verifyDeal(hand: Hand, proof: Proof, witness?: DealWitness): Check {
  if (!isWellFormed(proof)) return failed("MALFORMED");
  const commitment = hash("deck", ...proof.cardHashes);
  const claims = [proof.commitment, hand.commitment, witness?.commitment ?? commitment];
  if (!claims.every((claim) => sameBytes(claim, commitment))) return failed("COMMITMENT_WRONG");

  const order = dealOrder(commitment, proof.entropy);
  const opened = new Map<number, Card>();
  for (const { dealIndex, card, salt } of proof.openings) {
    const slot = order[dealIndex];
    if (slot === undefined || !card) return failed("MALFORMED");
    const sealed = hash("card", Uint8Array.of(slot, cardIndex(card)), salt);
    if (!sameBytes(sealed, proof.cardHashes[slot])) return failed("CARD_WRONG");
    opened.set(dealIndex, card);
  }
  const proven = (cards: Card[], first: number) =>
    cards.every((card, nth) => sameCard(card, opened.get(first + nth)));
  const { players, board } = hand;
  if (!players.every(({ cards }, p) => proven(cards, 2 * p))) return failed("CARD_WRONG");
  if (!proven(board, 2 * players.length)) return failed("CARD_WRONG");

  const message = "Every card that you saw was sealed before your randomness shuffled the deck.";
  return judgeEntropy(proof.entropy, witness ?? {}, message);
}
