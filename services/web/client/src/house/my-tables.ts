// Follows the player's blackjack and roulette tables, whichever screen is showing.
//
// Each table takes a stream, and a browser allows six to a host. So the page follows only the table
// that it showed last, and any where a bet is in play. The player's other seats get a tab alone.

import type { Store } from "@croupier/sdk";
import { useEffect } from "react";

import { casino, serverInfo } from "../casino";
import { followRooms } from "../follow";
import { chips } from "../format";
import { useStore } from "../hooks";
import { isShowing, route } from "../route";
import { signal, visible } from "../stores";
import { t } from "../text";
import { wordFor } from "../text/language";
import { setSittings, type Sitting } from "../ui/notices";
import { chipsAt, hasBet, HOUSE_GAMES, type LiveHouse, pathOf } from "./games";
import { reportOn } from "./news";

/** Every table where the player sits, as far as the page knows. */
export const seats = signal<Pick<Sitting, "path" | "name">[]>([]);
let shownLast: LiveHouse | undefined;

const followed = (): LiveHouse[] => [...casino.blackjack.open.get(), ...casino.roulette.open.get()];

function sittingAt(table: LiveHouse): Sitting | undefined {
  const { seat } = table;
  if (!seat) return undefined;
  const tab = { path: pathOf(table), name: table.get()?.settings?.name ?? "" };
  if (table.game === "blackjack" && table.turn)
    return { ...tab, detail: t.play.yourTurn, urgent: true };
  if (seat.leaving) return { ...tab, detail: t.play.leaving };
  return { ...tab, detail: wordFor(t.play.statuses, seat.status) ?? chips(chipsAt(table)) };
}

function update(): void {
  const tables = followed();
  shownLast = tables.find((table) => isShowing(pathOf(table))) ?? shownLast;
  const known = tables.filter((table) => table.get());
  const others = seats
    .get()
    .filter(({ path }) => !known.some((table) => pathOf(table).split("/", 2).join("/") === path));
  const seated = known.filter((table) => table.seat);
  // A followed table knows better than the list, and must leave it right when it is closed.
  const next = [
    ...others,
    ...seated.map((table) => ({
      path: `${table.game}/${table.id}`,
      name: table.get()?.settings?.name ?? "",
    })),
  ];
  if (JSON.stringify(next) !== JSON.stringify(seats.get())) seats.set(next);
  const sittings = [
    ...others.map((tab) => ({ ...tab, detail: t.house.away })),
    ...seated.flatMap((table) => sittingAt(table) ?? []),
  ];
  setSittings(
    "house",
    sittings.sort((a, b) => a.path.localeCompare(b.path)),
  );
  tables.forEach(closeIfIdle);
}

/** Closes a table that has left the screen, unless it has the player's bet or is their last. */
function closeIfIdle(table: LiveHouse): void {
  if (isShowing(pathOf(table)) || hasBet(table) || (table === shownLast && table.seat)) return;
  table.close();
}

for (const game of HOUSE_GAMES) {
  const open: Store<readonly LiveHouse[]> = casino[game].open;
  seats.subscribe(followRooms(open, reportOn, update));
}

/** Finds every table where the player sits, even one that they joined on another device. */
export function useMyHouseTables(): void {
  const features = useStore(serverInfo)?.features;
  const wanted = useStore(visible) && HOUSE_GAMES.some((game) => features?.includes(game));
  // A seat that nobody follows is cashed out unseen, so its tab is confirmed at each new screen.
  const path = useStore(route);
  const occasion = useStore(seats).length > 0 ? path : "";
  useEffect(() => {
    if (!wanted) return;
    const abort = new AbortController();
    casino.api.house.listMyTables({ pageSize: 100 }, { signal: abort.signal }).then(
      ({ tables }) =>
        seats.set(
          tables.map(({ tableId, settings }) => ({
            path: `${settings?.blackjack ? "blackjack" : "roulette"}/${tableId}`,
            name: settings?.name ?? "",
          })),
        ),
      () => undefined,
    );
    return () => abort.abort();
  }, [wanted, occasion]);
  useEffect(() => () => seats.set([]), []);
}
