// What every table has, whatever is played there: seats, chips and chat.

import type { Client } from "@connectrpc/connect";

import type { Event as HouseEvent, HouseTableService } from "../../gen/house.js";
import type { Emote, Event, Seat, Table, TableService } from "../../gen/tables.js";
import { Room, withSeat } from "../rooms.js";

export type Seating = Pick<Table, "seats" | "settings" | "choices" | "maintenance" | "restoreTime">;

/** `table` after an event about its seats or its settings. Any other leaves it as it is. */
export function applyToSeating<State extends Seating>(
  table: State,
  { kind }: Event | HouseEvent,
  viewerId: string,
): State {
  switch (kind.case) {
    case "seatTaken":
    case "seatChanged":
      return { ...table, seats: withSeat(table.seats, kind.value) };
    case "seatLeft": {
      const seats = table.seats.filter((seat) => seat.seat !== kind.value.seat);
      const choices = kind.value.playerId === viewerId ? undefined : table.choices;
      return { ...table, seats, choices };
    }
    case "choicesChanged":
      return { ...table, choices: kind.value };
    case "settingsChanged":
      return { ...table, settings: kind.value };
    case "maintenanceChanged":
      return { ...table, maintenance: kind.value.maintenance };
    default:
      return table;
  }
}

/** A table of any game, and the calls that are the same at all of them. */
export abstract class SeatedRoom<State extends Seating, Event> extends Room<State, Event> {
  protected abstract readonly service:
    Client<typeof TableService> | Client<typeof HouseTableService>;

  /** The player's seat, if they sit here. */
  get seat(): Seat | undefined {
    return this.get()?.seats.find((seat) => seat.playerId === this.context.playerId.get());
  }

  /** Adds chips from the wallet: as many as allowed, unless `amount` is given. */
  async topUp(amount: bigint | number = 0n): Promise<bigint> {
    return (await this.service.topUp({ tableId: this.id, amount: BigInt(amount) })).amount;
  }

  /**
   * Has the table top the player up to `upTo` (100 big blinds or smallest bets by default) whenever
   * a hand or a round leaves them under `below` (`upTo` by default). `false` turns that off.
   */
  async setAutoTopUp(
    rule: { upTo?: bigint | number; below?: bigint | number } | false = {},
  ): Promise<void> {
    const autoTopUp = rule
      ? { upTo: BigInt(rule.upTo ?? 0), below: BigInt(rule.below ?? 0) }
      : undefined;
    await this.service.setAutoTopUp({ tableId: this.id, autoTopUp });
  }

  async sitOut(): Promise<void> {
    await this.service.sitOut({ tableId: this.id });
  }

  async chat(text: string): Promise<void> {
    await this.service.sendChat({ tableId: this.id, text });
  }

  /** Everyone hears it through `onEvent`, as `emoteSent`. */
  async emote(emote: Emote, { targetSeat = 0 } = {}): Promise<void> {
    await this.service.sendEmote({ tableId: this.id, emote, targetSeat });
  }
}
