import { hexToBytes } from "@noble/hashes/utils.js";

import {
  type ActRequest,
  type Hand,
  type HandRecord,
  type Proof,
  type Salt,
  SeatStatus,
} from "../../gen/tables.js";
import { type Check, failed, SCRIPTED, toHex } from "../proofs.js";
import type { Context, Fields } from "../rooms.js";
import { Notebook } from "../storage.js";
import { replay } from "./apply.js";
import type { LiveTable, TableClient } from "./live.js";
import { streamedProof, verifyDeal } from "./verify.js";

/** A client's part in one shuffle. */
interface Note {
  entropy: string;
  seat: number;
  /** Whether the server said that it took it. */
  accepted: boolean;
}

/** Entropy for the next shuffle, and what to call once the server has said that it took it. */
interface Offer {
  commitment: Uint8Array;
  value: Uint8Array;
  accept: () => void;
}

/** @internal */
export type Act = (request: Fields<ActRequest>) => Promise<void>;

/** Whether the player is all but sure to act again in this hand, so that entropy can wait for that. */
function willAct(table: LiveTable): boolean {
  const { hand, choices } = table.get() ?? {};
  const active = hand?.players.filter((each) => !each.folded && !each.allIn) ?? [];
  const isCrowded = !hand?.ended && active.length > 2 && !choices?.advanceAction;
  return !!table.turn || (isCrowded && active.some((each) => each.seat === table.seat?.seat));
}

/** Adds this client's entropy to each shuffle, and checks the deals afterwards. */
export class Auditor {
  readonly #notes: Notebook<Note>;

  constructor(
    private readonly api: TableClient,
    private readonly context: Context,
  ) {
    this.#notes = new Notebook(context.storage, `${context.prefix}deals`);
  }

  /**
   * Follows `table` for as long as it is open, and reports on each hand that the player is dealt.
   * Gives the way to act there, which takes the player's entropy along.
   */
  follow(table: LiveTable, report: (handId: string, check: Check) => void): Act {
    // The deck whose entropy has been sent, or is on its way.
    let offered = "";
    const take = (): Offer | undefined => {
      const [state, seat] = [table.get(), table.seat];
      if (!state?.nextCommitment.length || !seat || seat.status === SeatStatus.RESERVED) return;
      const key = this.#key(state.nextCommitment);
      if (key === offered) return;
      offered = key;
      return this.#offer(state.nextCommitment, seat.seat);
    };
    // A deal never waits, so a failure only means that this hand will not count as verified.
    const send = ({ commitment, value, accept }: Offer) =>
      void this.api
        .addEntropy({ tableId: table.id, commitment, entropy: value })
        .then(accept, () => undefined);
    const offerUnlessActing = () => {
      if (table.status.get() !== "live" || willAct(table)) return;
      const offer = take();
      if (offer) send(offer);
    };
    table.subscribe(offerUnlessActing);
    table.status.subscribe(offerUnlessActing);

    // The deck that was sealed before each hand, in case the hand comes with another.
    let sealed: Uint8Array | undefined;
    let dealtFrom: { handId: string; commitment: Uint8Array } | undefined;
    let ownSalts: Salt[] = [];
    table.onSnapshot((state) => {
      sealed = state.nextCommitment;
      ownSalts = [];
    });
    table.onEvent(({ kind }, { state: { hand } }) => {
      if (kind.case === "deckSealed") sealed = kind.value.commitment;
      if (kind.case === "handStarted") ownSalts = [];
      if (kind.case === "cardsDealt") ownSalts = kind.value.salts;
      if (kind.case === "handStarted" && sealed?.length) {
        dealtFrom = { handId: kind.value.handId, commitment: sealed };
      }
      const me = this.context.playerId.get();
      if (kind.case !== "handEnded" || !hand?.players.some((each) => each.playerId === me)) return;
      const commitment = dealtFrom?.handId === hand.handId ? dealtFrom.commitment : hand.commitment;
      const streamed = streamedProof(hand, ownSalts, kind.value);
      const fetched = async () =>
        (await this.api.getHand({ handId: hand.handId, tableId: table.id })).hand?.proof;
      (streamed ? Promise.resolve(streamed) : fetched()).then(
        (proof) => report(hand.handId, this.#check(hand, proof, commitment)),
        () => undefined,
      );
    });

    return async (request) => {
      const offer = take();
      const entropy = offer && { commitment: offer.commitment, value: offer.value };
      let isTaken = false;
      try {
        isTaken = (await this.api.act({ ...request, entropy })).entropyTaken;
      } finally {
        if (offer && isTaken) offer.accept();
        else if (offer) send(offer);
      }
    };
  }

  /** Checks a hand from the history. */
  verify(record: HandRecord): Check {
    const hand = replay(record).at(-1)?.table.hand;
    return hand ? this.#check(hand, record.proof, hand.commitment) : failed("MALFORMED");
  }

  #key(commitment: Uint8Array): string {
    return `${this.context.playerId.get()}:${toHex(commitment)}`;
  }

  #offer(commitment: Uint8Array, seat: number): Offer {
    const key = this.#key(commitment);
    // Tabs send the same bytes, or each would replace the other's.
    const entropy = this.#notes.get(key)?.entropy ?? toHex(this.context.randomBytes());
    this.#notes.set(key, { entropy, seat, accepted: false });
    const accept = () => this.#notes.set(key, { entropy, seat, accepted: true });
    return { commitment, value: hexToBytes(entropy), accept };
  }

  #check(hand: Hand, proof: Proof | undefined, commitment: Uint8Array): Check {
    if (hand.scripted) return SCRIPTED;
    if (!proof) return failed("MALFORMED");
    const note = this.#notes.get(this.#key(commitment));
    const entropy = note && hexToBytes(note.entropy);
    const check = verifyDeal(hand, proof, { commitment, entropy, seat: note?.seat });
    // Entropy that came too late for the deal was never promised a place in it.
    const late = check.reason === "ENTROPY_MISSING" && !note?.accepted;
    return late ? verifyDeal(hand, proof, { commitment }) : check;
  }
}
