import type { MessageInitShape } from "@bufbuild/protobuf";
import { type Client, Code } from "@connectrpc/connect";

import {
  ActionKind,
  type AdvanceActionSchema,
  type Event,
  type GetHintResponse,
  type Table,
  type TableService,
  type Turn,
  type Waiter,
} from "../../gen/tables.js";
import { CroupierError } from "../errors.js";
import type { Check } from "../proofs.js";
import type { Context } from "../rooms.js";
import { type Store, Writable } from "../store.js";
import { applyTableEvent } from "./apply.js";
import type { Act, Auditor } from "./auditor.js";
import { SeatedRoom } from "./seating.js";

export type TableClient = Client<typeof TableService>;

/** A poker table, kept up to date, and what the player can do there. */
export class LiveTable extends SeatedRoom<Table, Event> {
  protected readonly service: TableClient;
  readonly #act: Act;
  readonly #catchUp: () => void;
  readonly #lastCheck = new Writable<(Check & { handId: string }) | undefined>(undefined);
  /** The check of the last hand that the player was dealt here. It comes just after the hand. */
  readonly lastCheck: Store<(Check & { handId: string }) | undefined> = this.#lastCheck;

  /** @internal */
  constructor(
    id: string,
    inviteCode: string,
    onClose: () => void,
    parts: { context: Context; api: TableClient; auditor: Auditor; catchUp: () => void },
  ) {
    super(id, inviteCode, parts.context, onClose);
    this.service = parts.api;
    this.#catchUp = parts.catchUp;
    this.#act = parts.auditor.follow(this, (handId, check) =>
      this.#lastCheck.set({ ...check, handId }),
    );
  }

  /** The player's place on the waiting list. Once it has a `holdExpireTime`, a seat is theirs. */
  get waiter(): Waiter | undefined {
    return this.get()?.waitingList.find((each) => each.playerId === this.context.playerId.get());
  }

  /** The turn, if it is the player's. */
  get turn(): Turn | undefined {
    const turn = this.get()?.hand?.turn;
    return turn?.seat === this.seat?.seat ? turn : undefined;
  }

  /**
   * Answers the turn that is on screen, and never a later one. For a bet or a raise, `amount` is
   * the player's whole bet in this round afterwards. Resolves once the state shows the action.
   */
  async act(kind: ActionKind, amount: bigint | number = 0n): Promise<void> {
    const turnId = this.turn?.turnId;
    if (turnId === undefined) {
      const refusal = { code: Code.FailedPrecondition, reason: "NOT_YOUR_TURN" };
      throw new CroupierError("it is not your turn", refusal);
    }
    await this.#act({ tableId: this.id, turnId, kind, amount: BigInt(amount) });
    await this.settled((table) => table.hand?.turn?.turnId !== turnId);
  }

  checkOrCall(): Promise<void> {
    const free = this.turn?.legalActions.includes(ActionKind.CHECK);
    return this.act(free ? ActionKind.CHECK : ActionKind.CALL);
  }

  /** Chooses the next action in this betting round, or with no argument withdraws the choice. */
  async actInAdvance(kind?: MessageInitShape<typeof AdvanceActionSchema>["kind"]): Promise<void> {
    const { handId, street } = this.get()?.hand ?? {};
    await this.service.actInAdvance({ tableId: this.id, handId, street, action: kind && { kind } });
  }

  /** What the master bot would do with this turn and why, with the pot odds and the equity. */
  hint(): Promise<GetHintResponse> {
    return this.service.getHint({ tableId: this.id });
  }

  /** Gives up the seat. The table stays open, to watch, until `close`. */
  async leave({ afterHand = false } = {}): Promise<void> {
    await this.service.leaveTable({ tableId: this.id, afterHand });
  }

  /**
   * Queues for a seat, and resolves once the state shows it. Follow `waiter`, and take the seat
   * with `tables.join` once it is held.
   */
  async joinWaitingList(): Promise<void> {
    await this.service.joinWaitingList({ tableId: this.id, inviteCode: this.inviteCode });
    this.#catchUp();
    await this.settled(() => true);
  }

  async leaveWaitingList(): Promise<void> {
    await this.service.leaveWaitingList({ tableId: this.id });
  }

  async sitIn({ waitForBigBlind = false } = {}): Promise<void> {
    await this.service.sitIn({ tableId: this.id, waitForBigBlind });
  }

  async setStraddle(straddle: boolean): Promise<void> {
    await this.service.setStraddle({ tableId: this.id, straddle });
  }

  async showCards(): Promise<void> {
    await this.service.showCards({ tableId: this.id, handId: this.get()?.hand?.handId });
  }

  async addBot(): Promise<void> {
    await this.service.addBot({ tableId: this.id });
  }

  async removeBot(seat: number): Promise<void> {
    await this.service.removeBot({ tableId: this.id, seat });
  }

  /** For the host of an invite-only table: the guest is cashed out, and cannot come back. */
  async removeGuest(playerId: string): Promise<void> {
    await this.service.removeGuest({ tableId: this.id, playerId });
  }

  protected override stores(): Store<unknown>[] {
    return [...super.stores(), this.lastCheck];
  }

  protected apply(table: Table, event: Event): Table {
    return applyTableEvent(table, event, this.context.playerId.get());
  }
}
