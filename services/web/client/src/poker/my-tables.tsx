// What goes on at the player's tables, whichever screen is showing.

import { type LiveTable, type Store, toMs } from "@croupier/sdk";
import { LeaveReason } from "@croupier/sdk/tables";
import { useEffect } from "react";

import { casino } from "../casino";
import { chips } from "../format";
import { signal, useStore } from "../hooks";
import { lastGame, roomPath, route } from "../route";
import { play } from "../sound";
import { visible } from "../ui/header";
import { toast } from "../ui/toasts";
import { narrate } from "./narrate";

const LOG_LINES = 200;

export interface Line {
  id: number;
  text: string;
  /** Set for chat. */
  speaker?: { playerId: string; name: string };
  heading?: boolean;
}

const logs = new WeakMap<LiveTable, Store<Line[]>>();
let lines = 0;

/** A table's chat and play so far. */
export function logOf(table: LiveTable): Store<Line[]> {
  const known = logs.get(table);
  if (known) return known;
  const log = signal<Line[]>([]);
  logs.set(table, log);
  const add = (line: Omit<Line, "id">) =>
    log.set([...log.get(), { ...line, id: ++lines }].slice(-LOG_LINES));
  table.onEvent((event, { state, live }) => {
    const { kind } = event;
    const text = narrate(event, state);
    if (text) add({ text, heading: kind.case === "handStarted" });
    if (kind.case === "chatMessage") add({ speaker: kind.value, text: kind.value.text });
    if (kind.case === "turnStarted" && live && table.turn) play("turn");
  });
  let restored: number | undefined;
  table.subscribe((state) => {
    if (!state) return;
    if (restored !== undefined && restored !== toMs(state.restoreTime)) {
      toast("After a server failure, the hand in play was cancelled and its bets returned.");
    }
    restored = toMs(state.restoreTime);
  });
  table.lastCheck.subscribe((check) => {
    if (check?.status === "failed") toast(`A deal failed its check. ${check.message}`, "error");
  });
  return log;
}

casino.tables.open.subscribe((tables) => tables.forEach(logOf));

const isShowing = (path: string, id: string) =>
  path.toLowerCase().split("/", 2).join("/") === `table/${id}`;

/** Closes the tables that the player neither sits at nor looks at. */
function tidy(): void {
  for (const table of casino.tables.open.get()) {
    if (table.get() && !table.seat && !isShowing(route.get(), table.id)) table.close();
  }
}
route.subscribe(tidy);

/** Follows every table where the player sits, even one that they joined on another device. */
export function useMyTables(): void {
  const wanted = useStore(visible);
  useEffect(() => {
    if (!wanted) return;
    return casino.tables.onNotice(({ kind }, tableId) => {
      if (kind.case === "seated") casino.tables.watch(tableId);
      if (kind.case === "cashedOut" && kind.value.reason !== LeaveReason.BUY_IN_REFUSED) {
        toast(`You left the table with ${chips(kind.value.cashedOut)} chips.`);
        if (isShowing(lastGame.get(), tableId)) lastGame.set("");
      }
    });
  }, [wanted]);
}

function Tab({ table, current }: { table: LiveTable; current: boolean }) {
  const state = useStore(table);
  if (!table.seat) return null;
  return (
    <a
      className={table.turn ? "tab urgent" : "tab"}
      href={`#/${roomPath("table", table)}`}
      aria-current={current && "page"}
    >
      <bdi>{state?.settings?.name}</bdi>
      <small>{table.turn ? "Your turn" : chips(table.seat.stack)}</small>
    </a>
  );
}

export function MyTables({ current }: { current?: LiveTable }) {
  const tables = useStore(casino.tables.open);
  if (tables.every((table) => table === current)) return null;
  return (
    <nav className="tabs" aria-label="My tables">
      {tables.map((table) => (
        <Tab key={table.id} table={table} current={table === current} />
      ))}
    </nav>
  );
}
