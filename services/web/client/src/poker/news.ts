// Tells the player what a table has done to them, whichever screen is showing.

import { type LiveTable, toMs } from "@croupier/sdk";
import { LeaveReason, type SeatLeft, SeatStatus, type Table } from "@croupier/sdk/tables";

import { casino } from "../casino";
import { chips, isolated } from "../format";
import { isShowing, lastGame, roomPath } from "../route";
import { play } from "../sound";
import { t } from "../text";
import { wordFor } from "../text/language";
import { tell } from "../ui/notices";
import { toast } from "../ui/toasts";

const BENCHED = { [SeatStatus.TIMED_OUT]: t.poker.timedOut, [SeatStatus.BUSTED]: t.poker.busted };

/** The player's part in a table. */
function partIn({ seats, waitingList }: Table) {
  const mine = ({ playerId }: { playerId: string }) =>
    playerId === casino.session.player.get()?.playerId;
  return { seat: seats.find(mine), waiter: waitingList.find(mine) };
}

export function reportOn(table: LiveTable): void {
  const say = (text?: string) =>
    tell(table.id, text && t.common.at(isolated(table.get()?.settings?.name ?? ""), text));
  const cashedOut = ({ reason, cashedOut }: SeatLeft) => {
    if (reason === LeaveReason.BUY_IN_REFUSED) return;
    const why = wordFor(t.poker.leaveReasons, reason);
    say(why && t.poker.cashedOut(why, chips(cashedOut)));
    if (!why) toast(t.poker.left(chips(cashedOut)));
    if (lastGame.get().startsWith(`table/${table.id}`)) lastGame.set("");
  };

  let before: Table | undefined;
  const compare = (state: Table) => {
    const [was, is] = [before && partIn(before), partIn(state)];
    if (is.seat && is.seat.status !== was?.seat?.status) {
      // The table's own screen says this under the felt.
      const elsewhere = was && !isShowing(roomPath("table", table));
      say(elsewhere ? wordFor(BENCHED, is.seat.status) : undefined);
    }
    if (is.waiter?.holdExpireTime && !was?.waiter?.holdExpireTime) play("turn");
    if (before && toMs(before.restoreTime) !== toMs(state.restoreTime)) toast(t.poker.voided);
    if (is.seat && before?.choices?.autoTopUp && !state.choices?.autoTopUp)
      toast(t.poker.autoTopUpOff);
    const hold = was?.waiter?.holdExpireTime;
    if (hold && !is.waiter && !table.seat && casino.clock.until(hold) < 1000)
      say(t.poker.holdLapsed);
    before = state;
  };
  table.onEvent(({ kind }, { state, live }) => {
    if (kind.case === "seatLeft" && kind.value.playerId === casino.session.player.get()?.playerId)
      cashedOut(kind.value);
    if (kind.case === "turnStarted" && live && table.turn) play("turn");
    compare(state);
  });
  table.onSnapshot((state) => {
    if (before && partIn(before).seat && !table.seat) say(t.poker.seatGone);
    compare(state);
  });
  table.lastCheck.subscribe((check) => {
    if (check?.status === "failed" && check.reason)
      toast(`${t.poker.dealFailed} ${t.common.checkReasons[check.reason]}`, "error");
  });
}
