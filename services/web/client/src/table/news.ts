// Tells the player what a table has done to them, whichever screen is showing.

import { type Check, toMs } from "@croupier/sdk";
import { LeaveReason, type SeatLeft, SeatStatus } from "@croupier/sdk/tables";

import { casino } from "../casino";
import { chips, isolated } from "../format";
import { isShowing, lastGame, type RoomKind, roomPath } from "../route";
import { t } from "../text";
import { wordFor } from "../text/language";
import { tell } from "../ui/notices";
import { toast } from "../ui/toasts";
import { type AnyTable, onEvent, type Seating } from "./any";

export function isMine({ playerId }: { playerId: string }): boolean {
  return playerId === casino.session.player.get()?.playerId;
}

/** Replaces the table's notice, or with no text removes it. */
export function sayAt(table: AnyTable, text?: string): void {
  tell(table.id, text && t.common.at(isolated(table.get()?.settings?.name ?? ""), text));
}

/** Reports on the player's seat, on a failure of the server, and on a check that fails. */
export function reportOnSeat(
  table: AnyTable,
  kind: RoomKind,
  words: { timedOut: string; voided: string; dealFailed: string },
): void {
  const benched = { [SeatStatus.TIMED_OUT]: words.timedOut, [SeatStatus.BUSTED]: t.poker.busted };
  // A tournament tells of its own seats.
  const isCash = () => !table.get()?.settings?.tournament;
  const cashedOut = ({ reason, cashedOut }: SeatLeft) => {
    if (reason === LeaveReason.BUY_IN_REFUSED) return;
    const why = wordFor(t.poker.leaveReasons, reason);
    sayAt(table, why && t.poker.cashedOut(why, chips(cashedOut)));
    if (!why) toast(t.poker.left(chips(cashedOut)));
    if (lastGame.get().startsWith(`${kind}/${table.id}`)) lastGame.set("");
  };

  let before: Seating | undefined;
  const compare = (state: Seating) => {
    const seat = state.seats.find(isMine);
    if (isCash() && seat && seat.status !== before?.seats.find(isMine)?.status) {
      // The table's own screen says this under the felt.
      const elsewhere = before && !isShowing(roomPath(kind, table));
      sayAt(table, elsewhere ? wordFor(benched, seat.status) : undefined);
    }
    // Cancelling a tournament voids its hands too, with no failure.
    if (before && toMs(before.restoreTime) !== toMs(state.restoreTime))
      toast(isCash() ? words.voided : t.tournaments.voided);
    if (seat && before?.choices?.autoTopUp && !state.choices?.autoTopUp)
      toast(t.poker.autoTopUpOff);
    before = state;
  };
  onEvent(table, ({ kind }, { state }) => {
    if (isCash() && kind.case === "seatLeft" && isMine(kind.value)) cashedOut(kind.value);
    compare(state);
  });
  table.onSnapshot((state: Seating) => {
    if (isCash() && before?.seats.some(isMine) && !table.seat) sayAt(table, t.poker.seatGone);
    compare(state);
  });
  table.lastCheck.subscribe((check: Check | undefined) => {
    if (check?.status === "failed" && check.reason)
      toast(`${words.dealFailed} ${t.common.checkReasons[check.reason]}`, "error");
  });
}
