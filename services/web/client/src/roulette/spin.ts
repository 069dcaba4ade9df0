// The server pays a round in the moment that it draws the number. The page holds both back until the
// ball has landed.

import type { LiveRoulette } from "@croupier/sdk";
import type { Table } from "@croupier/sdk/house";
import type { Round } from "@croupier/sdk/roulette";
import type { Seat } from "@croupier/sdk/tables";
import { useEffect, useState } from "react";

import { useStore } from "../hooks";
import { afterSuspense } from "../house/suspense";
import { play } from "../sound";
import { signal } from "../stores";
import { isMine } from "../table/news";
import { suspense } from "../ui/header";

export const ROLL_MS = 3600;
/** When the rest of the page may tell the result: just after the wheel has. */
export const SPIN_MS = ROLL_MS + 100;

interface Spin {
  round: Round;
  /** While the ball rolls: the seats as they were before the payout. */
  unpaid?: Seat[];
}

/** The table as the player may see it now. */
export interface Scene {
  /** It has no result while the wheel spins. */
  round?: Round;
  seats: Seat[];
  spinning: boolean;
  /** The last round that was seen to end, or the one that the wheel is spinning for. */
  last?: Round;
}

function follow(table: LiveRoulette, show: (spin: Spin) => void): () => void {
  let seats = table.get()?.seats ?? [];
  let latest: Round | undefined;
  const land = (round: Round, live: boolean) => {
    if (round !== latest) return;
    show({ round });
    suspense.set(false);
    if (live) play((round.bettors.find(isMine)?.net ?? 0n) > 0 ? "win" : "tick");
  };
  const stops = [
    table.onSnapshot((state) => (seats = state.seats)),
    table.onEvent(({ kind }, { state, live }) => {
      if (kind.case === "rouletteChanged" && kind.value.result) {
        const round = (latest = kind.value);
        show({ round, unpaid: seats });
        suspense.set(true);
        afterSuspense(live ? ROLL_MS : 0, () => land(round, live));
      }
      seats = state.seats;
    }),
  ];
  return () => {
    stops.forEach((stop) => stop());
    latest = undefined;
    suspense.set(false);
  };
}

export function useScene(table: LiveRoulette, state: Table): Scene {
  // A store is drawn in the same pass as the table's own, so no frame has the result too early.
  const [store] = useState(() => signal<Spin | undefined>(undefined));
  useEffect(() => follow(table, store.set), [table, store]);
  const spin = useStore(store);
  if (spin?.unpaid) {
    const round = { ...spin.round, result: undefined };
    return { round, seats: spin.unpaid, spinning: true, last: spin.round };
  }
  const round = state.round.case === "roulette" ? state.round.value : undefined;
  return { round, seats: state.seats, spinning: false, last: round?.result ? round : spin?.round };
}
