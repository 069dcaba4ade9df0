// Follows the player's tables, whichever screen is showing.

import type { LiveTable } from "@croupier/sdk";
import { SeatStatus } from "@croupier/sdk/tables";
import { useEffect } from "react";

import { casino } from "../casino";
import { closeUnwanted, followRooms } from "../follow";
import { chips } from "../format";
import { useStore } from "../hooks";
import { isShowing, roomPath } from "../route";
import { play } from "../sound";
import { rememberedSet, visible } from "../stores";
import { logOf, write } from "../table/log";
import { t } from "../text";
import { wordFor } from "../text/language";
import { setSittings, type Sitting } from "../ui/notices";
import { leaveIfDue, leavers } from "./leaving";
import { narrate } from "./narrate";
import { reportOn } from "./news";

type Address = Pick<LiveTable, "id" | "inviteCode">;

const pathOf = (table: Address) => roomPath("table", table);

/** Where the player hosts or waits without a seat. The server lists only seats. */
const kept = rememberedSet("croupier.tables");

/** Keeps a table among the player's, with its code, while they host it or wait there. */
export function keep(table: LiveTable): void {
  kept.add(pathOf(table));
}

/** Joins a waiting list, and follows the table even if its screen was left before the answer came. */
export async function waitForSeat(table: LiveTable): Promise<void> {
  await table.joinWaitingList();
  keep(casino.tables.watch(table.id, table.inviteCode));
}

/** Tables where the first other person has sat down, unseen by the player. */
const arrivals = new WeakSet<LiveTable>();

function sittingAt(table: LiveTable): Sitting | undefined {
  const { seat, waiter } = table;
  const state = table.get();
  // A tournament has one tab, for all its tables.
  if (state?.settings?.tournament) return undefined;
  const hosting = state?.hostId === casino.session.player.get()?.playerId;
  if (!seat && !waiter && !(hosting && kept.has(pathOf(table)))) return undefined;
  const tab = { path: pathOf(table), name: state?.settings?.name ?? "" };
  if (table.turn) return { ...tab, detail: t.play.yourTurn, urgent: true };
  if (waiter?.holdExpireTime) return { ...tab, detail: t.poker.held, urgent: true };
  if (arrivals.has(table)) return { ...tab, detail: t.poker.arrived, urgent: true };
  if (!seat) return { ...tab, detail: waiter ? t.poker.waitingList : t.poker.hosting };
  if (seat.leaving || leavers.has(table.id)) return { ...tab, detail: t.play.leaving };
  const status = seat.status !== SeatStatus.WAITING && wordFor(t.play.statuses, seat.status);
  return { ...tab, detail: status || chips(seat.stack) };
}

function attach(table: LiveTable): void {
  logOf(table);
  reportOn(table);
  table.onEvent((event, { state }) => {
    const text = narrate(event, state);
    if (text) write(table, { text, heading: event.kind.case === "handStarted" });
  });
  table.onEvent(({ kind }, { state }) => {
    const me = casino.session.player.get()?.playerId;
    const others = state.seats.filter(({ bot, playerId }) => !bot && playerId !== me);
    if (others.length === 0) arrivals.delete(table);
    if (kind.case !== "seatTaken" || others.length !== 1 || others[0] !== kind.value) return;
    if (!sittingAt(table) || (isShowing(pathOf(table)) && visible.get())) return;
    arrivals.add(table);
    play("turn");
  });
  table.status.subscribe((status) => status === "gone" && kept.delete(pathOf(table)));
}

const changed = followRooms(casino.tables.open, attach, (tables) => {
  for (const table of tables) {
    if (isShowing(pathOf(table)) && visible.get()) arrivals.delete(table);
    if (table.seat && kept.has(pathOf(table))) kept.delete(pathOf(table));
    if (table.waiter && !kept.has(pathOf(table))) keep(table);
    leaveIfDue(table);
  }
  setSittings(
    "poker",
    tables.flatMap((table) => sittingAt(table) ?? []),
  );
});
for (const store of [visible, leavers.store, kept.store]) store.subscribe(changed);

closeUnwanted(
  casino.tables.open,
  (table) => !!(table.seat ?? sittingAt(table)) || isShowing(pathOf(table)),
);

/** Finds every table where the player sits, even one that they joined on another device. */
export function useMyTables(): void {
  const wanted = useStore(visible);
  useEffect(() => {
    for (const [, id = "", code] of kept.items().map((path) => path.split("/")))
      casino.tables.watch(id, code);
  }, []);
  useEffect(() => {
    if (!wanted) return;
    return casino.tables.onNotice(({ kind }, tableId) => {
      if (kind.case === "seated") casino.tables.watch(tableId);
    });
  }, [wanted]);
}
