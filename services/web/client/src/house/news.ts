// Writes a table's play into its log, and tells the player what it has done to them.

import type { Check, Store } from "@croupier/sdk";
import type { Table } from "@croupier/sdk/house";
import type { Round } from "@croupier/sdk/roulette";

import { followBlackjack } from "../blackjack/news";
import { chips, isolated } from "../format";
import { SPIN_MS } from "../roulette/spin";
import { signal } from "../stores";
import { logOf, write } from "../table/log";
import { isMine, reportOnSeat } from "../table/news";
import { t } from "../text";
import { type LiveHouse, nameAt } from "./games";
import { pocketName } from "./rules";
import { afterSuspense } from "./suspense";

type RoundCheck = Check & { roundId: string };

/** With more bettors than this, their results would bury the chat, and only the player's own is told. */
const MAX_RESULT_LINES = 8;

const checks = new WeakMap<LiveHouse, Store<RoundCheck | undefined>>();

/** The check of the last round that the player bet on, from the first call on. */
export function ownCheck(table: LiveHouse): Store<RoundCheck | undefined> {
  const known = checks.get(table);
  if (known) return known;
  const own = signal<RoundCheck | undefined>(undefined);
  checks.set(table, own);
  const played = new Set<string>();
  const note = ({ round }: Table) => {
    if (!round.case) return;
    const bettors = round.case === "blackjack" ? round.value.players : round.value.bettors;
    if (bettors.some(isMine)) played.add(round.value.roundId);
    else played.delete(round.value.roundId);
  };
  table.onSnapshot(note);
  table.onEvent((_, { state }) => note(state));
  table.lastCheck.subscribe((check) => check && played.delete(check.roundId) && own.set(check));
  return own;
}

function writeSpin(table: LiveHouse, state: Table, { result, bettors }: Round): void {
  if (!result) return;
  write(table, { text: t.house.ballLands(pocketName(result)), heading: true });
  const told = bettors.length > MAX_RESULT_LINES ? bettors.filter(isMine) : bettors;
  for (const { seat, net } of told) {
    const text = t.house.result(nameAt(state, seat), Number(net), chips(net < 0 ? -net : net));
    write(table, { text });
  }
}

export function reportOn(table: LiveHouse): void {
  logOf(table);
  ownCheck(table);
  reportOnSeat(table, table.game, t.house);
  if (table.game === "blackjack") followBlackjack(table);
  table.onEvent(({ kind }, { state, live }) => {
    if (kind.case === "seatTaken")
      write(table, { text: t.play.sitsDown(isolated(kind.value.name)) });
    if (kind.case === "rouletteChanged")
      afterSuspense(live ? SPIN_MS : 0, () => writeSpin(table, state, kind.value));
  });
}
