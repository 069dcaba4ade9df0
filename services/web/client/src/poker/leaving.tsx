// LeaveTable cannot be taken back. So "after this hand" sits the player out, which can, and the page
// leaves when the hand has ended. A page that is closed or hidden may never see that, so it asks to
// leave at once.

import type { LiveTable } from "@croupier/sdk";
import { type HandPlayer, SeatStatus } from "@croupier/sdk/tables";

import { casino } from "../casino";
import { chips } from "../format";
import { useStore } from "../hooks";
import { quitTo } from "../route";
import { rememberedSet, visible } from "../stores";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Confirm } from "../ui/dialog";
import { explain } from "../ui/explain";
import { toast } from "../ui/toasts";

export const leavers = rememberedSet("croupier.leaving");

/** The player's part in the hand that is being played, if they were dealt in. */
export function inHand(table: LiveTable): HandPlayer | undefined {
  const hand = table.get()?.hand;
  if (hand?.ended) return undefined;
  return hand?.players.find(({ playerId }) => playerId === table.seat?.playerId);
}

function isPlayingOn({ seat }: LiveTable): boolean {
  return seat?.status === SeatStatus.PLAYING || seat?.status === SeatStatus.WAITING;
}

export async function leaveAfterHand(table: LiveTable): Promise<void> {
  await table.sitOut();
  await table.until(() => !isPlayingOn(table));
  leavers.add(table.id);
  leaveIfDue(table);
}

export async function stay(table: LiveTable): Promise<void> {
  await table.sitIn();
  leavers.delete(table.id);
}

export function leaveIfDue(table: LiveTable): void {
  if (!table.get() || !leavers.has(table.id)) return;
  // They have since sat in on another device, or taken a new seat.
  const hasStayed = isPlayingOn(table);
  if (inHand(table) && !hasStayed) return;
  leavers.delete(table.id);
  if (!table.seat || table.seat.leaving || hasStayed) return;
  table.leave({ afterHand: true }).catch((error: unknown) => toast(explain(error), "error"));
}

function handOverLeaving(): void {
  for (const table of casino.tables.open.get()) {
    if (!leavers.has(table.id) || !table.seat || table.seat.leaving || isPlayingOn(table)) continue;
    // If this fails, the wish is still there for a page that comes back.
    table.leave({ afterHand: true }).catch(() => undefined);
  }
}
// A phone may close a hidden page without another word.
visible.subscribe((shown) => shown || handOverLeaving());
addEventListener("pagehide", handOverLeaving);

/** What will happen when the hand ends, and the way to undo it. */
export function Pending({ table }: { table: LiveTable }) {
  useStore(leavers.store);
  const [busy, run] = useAction();
  const { seat } = table;
  const leaving = leavers.has(table.id) || seat?.leaving;
  const resting = seat?.status === SeatStatus.SITTING_OUT || seat?.status === SeatStatus.TIMED_OUT;
  if (!seat || !inHand(table) || !(leaving || resting)) return null;
  return (
    <div className="row wrap pending" role="status">
      <p className="grow">{leaving ? t.poker.willLeave : t.poker.willSitOut}</p>
      {!seat.leaving && (
        <Button disabled={busy} onClick={() => run(() => stay(table))}>
          {leaving ? t.poker.stay : t.poker.keepPlaying}
        </Button>
      )}
    </div>
  );
}

export function LeaveNow({ table, onClose }: { table: LiveTable; onClose: () => void }) {
  const own = inHand(table);
  return (
    <Confirm
      title={t.poker.leaveTitle}
      action={t.poker.leave}
      onConfirm={() => table.leave().then(() => quitTo("poker"))}
      onClose={onClose}
    >
      {own && !own.folded && <p>{own.allIn ? t.poker.leaveAllIn : t.poker.leaveFolds}</p>}
      {!own?.allIn && table.seat && (
        <p>{t.poker.leaveReturns(chips(table.seat.stack + table.seat.pendingChips))}</p>
      )}
    </Confirm>
  );
}
