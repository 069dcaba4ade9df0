// Tells the player what a poker table has done to them, whichever screen is showing.

import type { LiveTable } from "@croupier/sdk";
import type { Table, Waiter } from "@croupier/sdk/tables";

import { casino } from "../casino";
import { play } from "../sound";
import { isMine, reportOnSeat, sayAt } from "../table/news";
import { t } from "../text";

export function reportOn(table: LiveTable): void {
  reportOnSeat(table, "table", t.poker);
  let before: Waiter | undefined;
  const compare = ({ waitingList }: Table) => {
    const [hold, waiter] = [before?.holdExpireTime, waitingList.find(isMine)];
    if (waiter?.holdExpireTime && !hold) play("turn");
    if (hold && !waiter && !table.seat && casino.clock.until(hold) < 1000)
      sayAt(table, t.poker.holdLapsed);
    before = waiter;
  };
  table.onEvent(({ kind }, { state, live }) => {
    if (kind.case === "turnStarted" && live && table.turn) play("turn");
    compare(state);
  });
  table.onSnapshot(compare);
}
