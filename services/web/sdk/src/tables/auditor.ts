import { hexToBytes } from "@noble/hashes/utils.js";

import { type Hand, type HandRecord, SeatStatus, type Table } from "../../gen/tables.js";
import { type Check, failed, SCRIPTED, toHex } from "../proofs.js";
import type { Context } from "../rooms.js";
import { Notebook } from "../storage.js";
import { replay } from "./apply.js";
import type { LiveTable, TableClient } from "./live.js";
import { verifyDeal } from "./verify.js";

/** A client's part in one shuffle. */
interface Note {
  entropy: string;
  seat: number;
  /** Whether the server said that it took it. */
  accepted: boolean;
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

  /** Follows `table` for as long as it is open, and reports on each hand that the player is dealt. */
  follow(table: LiveTable, report: (handId: string, check: Check) => void): void {
    let offered = "";
    const offer = () => {
      const [state, seat] = [table.get(), table.seat];
      if (!state || !seat || seat.status === SeatStatus.RESERVED) return;
      const key = this.#key(state.nextCommitment);
      if (table.status.get() !== "live" || !state.nextCommitment.length || key === offered) return;
      offered = key;
      // A deal never waits, so a failure only means that this hand will not count as verified.
      this.#contribute(state, seat.seat).catch(() => undefined);
    };
    table.subscribe(offer);
    table.status.subscribe(offer);

    // The deck that was sealed before each hand, in case the hand comes with another.
    let sealed: Uint8Array | undefined;
    let dealtFrom: { handId: string; commitment: Uint8Array } | undefined;
    table.onSnapshot((state) => (sealed = state.nextCommitment));
    table.onEvent(({ kind }, { state: { hand } }) => {
      if (kind.case === "deckSealed") sealed = kind.value.commitment;
      if (kind.case === "handStarted" && sealed?.length) {
        dealtFrom = { handId: kind.value.handId, commitment: sealed };
      }
      const me = this.context.playerId.get();
      if (kind.case !== "handEnded" || !hand?.players.some((each) => each.playerId === me)) return;
      const commitment = dealtFrom?.handId === hand.handId ? dealtFrom.commitment : hand.commitment;
      this.api.getHand({ handId: hand.handId, tableId: table.id }).then(
        (found) => report(hand.handId, this.#check(hand, found.hand, commitment)),
        () => undefined,
      );
    });
  }

  /** Checks a hand from the history. */
  verify(record: HandRecord): Check {
    const hand = replay(record).at(-1)?.table.hand;
    return hand ? this.#check(hand, record, hand.commitment) : failed("MALFORMED");
  }

  #key(commitment: Uint8Array): string {
    return `${this.context.playerId.get()}:${toHex(commitment)}`;
  }

  async #contribute({ tableId, nextCommitment: commitment }: Table, seat: number): Promise<void> {
    const key = this.#key(commitment);
    // Tabs send the same bytes, or each would replace the other's.
    const entropy = this.#notes.get(key)?.entropy ?? toHex(this.context.randomBytes());
    this.#notes.set(key, { entropy, seat, accepted: false });
    await this.api.addEntropy({ tableId, commitment, entropy: hexToBytes(entropy) });
    this.#notes.set(key, { entropy, seat, accepted: true });
  }

  #check(hand: Hand, record: HandRecord | undefined, commitment: Uint8Array): Check {
    if (hand.scripted) return SCRIPTED;
    if (!record?.proof) return failed("MALFORMED");
    const note = this.#notes.get(this.#key(commitment));
    const entropy = note && hexToBytes(note.entropy);
    const check = verifyDeal(hand, record.proof, { commitment, entropy, seat: note?.seat });
    // Entropy that came too late for the deal was never promised a place in it.
    const late = check.reason === "ENTROPY_MISSING" && !note?.accepted;
    return late ? verifyDeal(hand, record.proof, { commitment }) : check;
  }
}
