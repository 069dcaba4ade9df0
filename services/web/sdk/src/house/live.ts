import { type Client, Code, createClient } from "@connectrpc/connect";

import { Phase } from "../../gen/blackjack.js";
import {
  type Event,
  HouseTableService,
  type Table,
  type WatchTableResponse,
} from "../../gen/house.js";
import { CroupierError } from "../errors.js";
import type { Check } from "../proofs.js";
import { type Connection, ResumingStream } from "../resume.js";
import type { Context } from "../rooms.js";
import { type Store, Writable } from "../store.js";
import { SeatedRoom } from "../tables/seating.js";
import { applyHouseEvent } from "./apply.js";
import type { RoundAuditor } from "./auditor.js";

/** How many of the stream's cursors are kept, for replies that come after their messages. */
const CURSORS_KEPT = 256;
/** How long the stream may lag behind a reply before it is made to catch up. */
const LAG_MS = 2000;

export type HouseGameName = "blackjack" | "roulette";

/** @internal */
export interface HouseParts {
  context: Context;
  auditor: RoundAuditor;
}

function hasEnded({ round }: Table): boolean {
  return round.case === "blackjack" ? round.value.phase === Phase.ENDED : !!round.value?.result;
}

/** A blackjack or roulette table, kept up to date by a stream of its own. */
export abstract class HouseTable extends SeatedRoom<Table, Event> {
  abstract readonly game: HouseGameName;
  protected readonly service: Client<typeof HouseTableService>;
  readonly #auditor: RoundAuditor;
  readonly #stream: ResumingStream<WatchTableResponse>;
  readonly #cursors = new Writable<readonly string[]>([]);
  /** Settles once every bet that has been sent is answered. */
  #answered: Promise<unknown> = Promise.resolve();
  readonly #lastCheck = new Writable<(Check & { roundId: string }) | undefined>(undefined);

  /** The check of the last round that ended here. It can be `verified` only if the player bet. */
  readonly lastCheck: Store<(Check & { roundId: string }) | undefined> = this.#lastCheck;
  readonly connection: Store<Connection>;

  /** @internal */
  constructor(id: string, inviteCode: string, onClose: () => void, parts: HouseParts) {
    const { context, auditor } = parts;
    super(id, inviteCode, context, onClose);
    this.service = createClient(HouseTableService, context.transport);
    this.#auditor = auditor;
    this.#stream = new ResumingStream(
      {
        wanted: () => context.playerId.get() !== "" && this.status.get() !== "gone",
        open: (signal) => {
          const { cursor, inviteCode } = this;
          return this.service.watchTable({ tableId: id, cursor, inviteCode }, { signal });
        },
        take: (message) => {
          if (message.kind.case === "heartbeat") context.clock.set(message.serverTime);
          this.take(message);
          this.#cursors.set([...this.#cursors.get(), this.cursor].slice(-CURSORS_KEPT));
        },
        interrupted: () => this.interrupt(),
      },
      context.silenceMs,
    );
    this.connection = this.#stream.connection;
    this.status.subscribe((status) => status === "gone" && this.#stream.restart());
    // The stream is this table's alone, so what is refused for good ends the table's wait too.
    this.connection.subscribe(({ state }) => state === "failed" && this.close());
    this.#checkEachRound();
    this.catchUp();
  }

  /**
   * Gives up the seat. A bet stands, and the seat then goes when its round ends. The table stays
   * open, to watch, until `close`.
   */
  async leave(): Promise<void> {
    await this.service.leaveTable({ tableId: this.id });
  }

  async sitIn(): Promise<void> {
    await this.service.sitIn({ tableId: this.id });
  }

  /**
   * A new stream catches up with the server, and so with any call that has been answered.
   * @internal
   */
  catchUp(): void {
    this.#stream.restart();
  }

  /** Names the round that is on screen, so that a call can never land in a later one. */
  protected address(): { tableId: string; roundId: string } {
    return { tableId: this.id, roundId: this.#round().roundId };
  }

  /** Makes a bet with the player's entropy, and waits for the state to show it. */
  protected async wager(bet: (entropy: Uint8Array) => Promise<{ cursor: string }>): Promise<void> {
    const seen = { ...this.#round(), settings: this.get()?.settings, seat: this.seat?.seat };
    const reply = this.#auditor.withEntropy(seen, bet);
    this.#answered = Promise.allSettled([this.#answered, reply]).then(() => undefined);
    await this.shown(await reply);
  }

  /** Waits for the stream to show a call that has worked. */
  protected async shown({ cursor }: { cursor: string }): Promise<void> {
    // A snapshot can pass over the cursor, and a call that changed nothing has no message.
    let isOverdue = false;
    const timer = setTimeout(() => {
      this.catchUp();
      isOverdue = true;
    }, LAG_MS);
    await this.settled(() => isOverdue || this.#cursors.get().includes(cursor));
    clearTimeout(timer);
  }

  protected override stores(): Store<unknown>[] {
    return [...super.stores(), this.lastCheck, this.#cursors];
  }

  protected apply(table: Table, event: Event): Table {
    return applyHouseEvent(table, event, this.context.playerId.get());
  }

  #round(): { roundId: string; commitment: Uint8Array } {
    const round = this.get()?.round.value;
    if (round) return round;
    const reason = this.seat ? "BETTING_CLOSED" : "NOT_SEATED";
    throw new CroupierError("no round is open", { code: Code.FailedPrecondition, reason });
  }

  #checkEachRound(): void {
    let seen: { roundId: string; commitment: Uint8Array; checked?: true } | undefined;
    const look = (state: Table) => {
      const round = state.round.value;
      if (!round) return;
      if (seen?.roundId !== round.roundId)
        seen = { roundId: round.roundId, commitment: round.commitment };
      if (seen.checked || !hasEnded(state)) return;
      seen.checked = true;
      const { roundId, commitment } = seen;
      // A round can end before the reply that says that its entropy was taken.
      void this.#answered.then(() =>
        this.#lastCheck.set({ ...this.#auditor.verify(state, commitment), roundId }),
      );
    };
    this.onSnapshot(look);
    this.onEvent((_, { state }) => look(state));
  }
}
