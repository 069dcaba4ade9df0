import { LeaveReason } from "../../gen/tables.js";
import { Backoff } from "../retry.js";
import { type Store, Writable } from "../store.js";
import type { LiveTable } from "../tables/live.js";

/** How long a table may disagree with its tournament before the server is asked which is right. */
const GRACE_MS = 750;

export interface Whereabouts {
  playerId: Store<string>;
  watch(tableId: string): LiveTable;
  /** Asks the server for the player's table. Empty if they have none. */
  ask(): Promise<string>;
  /** Hears that a table has given up the player's seat for good. */
  unseated(): void;
}

/**
 * Keeps open the one table where the player sits in a tournament.
 *
 * Word of a move comes by three ways, in any order, and each can be lost. So the player stays at a
 * table for as long as it shows their seat, which lets its last hand arrive in full, and then goes
 * by the latest word. While the table and the word disagree, the server is asked again and again.
 * @internal
 */
export class SeatFollower {
  /** The followed table, while it shows the player's seat. */
  readonly table = new Writable<LiveTable | undefined>(undefined);
  /** Counts the changes to the followed table. */
  readonly changes = new Writable(0);
  /** The player's table by the latest word; empty for none. */
  #expected = "";
  #followed: LiveTable | undefined;
  #stops: (() => void)[] = [];
  #timer: ReturnType<typeof setTimeout> | undefined;
  #backoff = new Backoff();
  #isStopped = false;

  constructor(private readonly whereabouts: Whereabouts) {}

  hear(tableId: string): void {
    if (tableId === this.#expected) return;
    this.#expected = tableId;
    this.#lookSoon();
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#timer);
    this.#follow("");
    this.table.set(undefined);
  }

  /** A table's state changes before its events say why, so the look waits for them. */
  readonly #lookSoon = () => queueMicrotask(() => this.#look());

  #seatedAt(): LiveTable | undefined {
    const table = this.#followed;
    return table?.seat && table.status.get() !== "gone" ? table : undefined;
  }

  #look(): void {
    if (this.#isStopped) return;
    if (!this.#seatedAt() && this.#followed?.id !== this.#expected) this.#follow(this.#expected);
    const table = this.#seatedAt();
    if ((table?.id ?? "") === this.#expected) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      this.#backoff = new Backoff();
    } else {
      this.#timer ??= setTimeout(() => void this.#settle(), GRACE_MS + this.#backoff.next());
    }
    this.table.set(table);
    this.changes.set(this.changes.get() + 1);
  }

  /** Goes where the server says. A table that was lost is watched anew, as it keeps its id. */
  async #settle(): Promise<void> {
    const [timer, before] = [this.#timer, this.#expected];
    const answer = await this.whereabouts.ask().catch(() => undefined);
    if (this.#isStopped || this.#timer !== timer) return;
    this.#timer = undefined;
    // Word that came in the meantime may be newer than the answer.
    if (answer !== undefined && [before, answer].includes(this.#expected)) {
      this.#expected = answer;
      const table = this.#followed;
      if (table?.id !== answer || table.status.get() === "gone") this.#follow(answer);
    }
    this.#look();
  }

  #follow(tableId: string): void {
    for (const stop of this.#stops.splice(0)) stop();
    this.#followed?.close();
    this.#followed = undefined;
    if (!tableId) return;
    try {
      this.#followed = this.whereabouts.watch(tableId);
    } catch {
      // The stream is full. It is tried again, as for a table that is not there.
      return;
    }
    this.#stops = [
      this.#followed.subscribe(this.#lookSoon),
      this.#followed.status.subscribe(this.#lookSoon),
      this.#followed.onEvent(({ kind }) => {
        if (kind.case !== "seatLeft") return;
        const { playerId, nextTableId, reason } = kind.value;
        // A table that is recovering does not know where the player belongs.
        if (playerId !== this.whereabouts.playerId.get() || reason === LeaveReason.RECOVERY) return;
        this.hear(nextTableId);
        if (!nextTableId) this.whereabouts.unseated();
      }),
    ];
  }
}
