import type { HouseTable, LiveTable } from "@croupier/sdk";
import type { Event as HouseEvent } from "@croupier/sdk/house";
import type { Event, Table } from "@croupier/sdk/tables";

/** A table of poker, blackjack or roulette. */
export type AnyTable = LiveTable | HouseTable;

export type Seating = Pick<Table, "seats" | "choices" | "restoreTime">;

/** What hears the events of a table, whichever its game. */
export type Listener = (
  event: Event | HouseEvent,
  context: { state: Seating; live: boolean },
) => void;

export function onEvent(table: AnyTable, listener: Listener): () => void {
  return table.onEvent(listener);
}

/** Another player at a table. */
export interface Someone {
  playerId: string;
  name: string;
  /** The line of chat that they were picked by. */
  quote?: string;
}
