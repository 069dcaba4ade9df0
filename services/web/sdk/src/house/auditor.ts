import { hexToBytes } from "@noble/hashes/utils.js";

import type { RoundRecord } from "../../gen/house.js";
import { type Settings, Wheel } from "../../gen/tables.js";
import { type Check, failed, toHex } from "../proofs.js";
import type { Context } from "../rooms.js";
import { Notebook } from "../storage.js";
import { type RoundWitness, verifyBlackjack, verifyRoulette } from "./verify.js";

/** The rules that decide what a round's draws mean. */
interface Equipment {
  decks: number;
  wheel: Wheel;
}

/** A client's part in one round, and what it had been shown when it bet. */
interface Note extends Equipment {
  commitment: string;
  entropy: string;
  seat?: number;
  /** Whether the server said that it took it. */
  accepted: boolean;
}

function equipmentOf(settings: Settings | undefined): Equipment {
  const wheel = settings?.roulette?.wheel ?? Wheel.UNSPECIFIED;
  return { decks: settings?.blackjack?.decks ?? 0, wheel };
}

/** Adds this client's entropy to the rounds of one game, and checks them afterwards. */
export class RoundAuditor {
  readonly #notes: Notebook<Note>;

  constructor(
    private readonly context: Context,
    game: string,
  ) {
    this.#notes = new Notebook(context.storage, `${context.prefix}${game}-rounds`);
  }

  /** Makes a bet, with the player's entropy for that round. */
  async withEntropy<Reply>(
    seen: { roundId: string; commitment: Uint8Array; settings?: Settings; seat?: number },
    bet: (entropy: Uint8Array) => Promise<Reply>,
  ): Promise<Reply> {
    const key = this.#key(seen.roundId);
    // Every bet of a round sends the same bytes, from any tab, or each would replace the last.
    const note = this.#notes.get(key) ?? {
      ...equipmentOf(seen.settings),
      commitment: toHex(seen.commitment),
      entropy: toHex(this.context.randomBytes()),
      accepted: false,
    };
    this.#notes.set(key, { ...note, seat: seen.seat });
    const reply = await bet(hexToBytes(note.entropy));
    this.#notes.set(key, { ...note, seat: seen.seat, accepted: true });
    return reply;
  }

  /** Checks a finished round. `commitment` is the one that it was first seen with, if it was seen. */
  verify({ round, settings }: Pick<RoundRecord, "round" | "settings">, commitment?: Uint8Array) {
    if (!round.case) return failed("MALFORMED");
    const note = this.#notes.get(this.#key(round.value.roundId));
    const equipment = note ?? equipmentOf(settings);
    const verify = (witness?: RoundWitness): Check =>
      round.case === "blackjack"
        ? verifyBlackjack(round.value, equipment, witness)
        : verifyRoulette(round.value, equipment, witness);
    if (!note) return verify(commitment && { commitment });

    const seen = { commitment: hexToBytes(note.commitment), seat: note.seat };
    const check = verify({ ...seen, entropy: hexToBytes(note.entropy) });
    // Missing entropy wrongs only a player whose bet was taken, and was still in at the end.
    const bettors = round.case === "blackjack" ? round.value.players : round.value.bettors;
    const hasBet = bettors.some(({ playerId }) => playerId === this.context.playerId.get());
    return check.reason === "ENTROPY_MISSING" && !(note.accepted && hasBet) ? verify(seen) : check;
  }

  #key(roundId: string): string {
    return `${this.context.playerId.get()}:${roundId}`;
  }
}
