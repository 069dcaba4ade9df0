import type { LiveTable } from "@croupier/sdk";
import { type Hand, SeatStatus, type Table } from "@croupier/sdk/tables";

import { casino } from "../casino";
import { chips, isolated, span } from "../format";
import { useTicks } from "../hooks";
import { Bar } from "../table/bar";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { stay } from "./leaving";
import { waitForSeat } from "./my-tables";
import { MyTurn } from "./turn";

interface Props {
  table: LiveTable;
  state: Table;
}

function highestBet(hand: Hand): bigint {
  return hand.players.reduce((most, { bet }) => (bet > most ? bet : most), 0n);
}

/** Whether a newcomer could sit down. At a public table a bot gives way. */
export function hasRoom({ seats, settings, waitingList }: Table): boolean {
  const staying = seats.filter(({ bot }) => !bot || settings?.inviteOnly);
  return staying.length + waitingList.length < (settings?.seatCount ?? 0);
}

/** Whether enough of those seated want to play for a hand to be on its way. */
export function canDeal({ seats, maintenance }: Table): boolean {
  const ready = seats.filter(
    ({ status, leaving }) =>
      !leaving && (status === SeatStatus.PLAYING || status === SeatStatus.WAITING),
  );
  return ready.length >= 2 && !maintenance;
}

/** Choices made before the turn comes. */
function InAdvance({ table, state, toCall }: Props & { toCall: bigint }) {
  const [busy, run] = useAction();
  const chosen = state.choices?.advanceAction?.kind;
  const everything = table.seat?.stack ?? 0n;
  const call = toCall > 0 ? t.play.call(chips(toCall)) : t.play.check;
  const options = [
    [toCall > 0 ? t.play.fold : t.play.checkOrFold, { case: "checkOrFold", value: true }],
    ...(toCall < everything ? [[call, { case: "callUpTo", value: toCall }] as const] : []),
    [t.play.callAny, { case: "callUpTo", value: everything }],
  ] as const;
  return (
    <div className="advance" role="group" aria-label={t.play.inAdvance}>
      {options.map(([text, kind]) => {
        const on = chosen?.case === kind.case && chosen.value === kind.value;
        return (
          <Button
            key={text}
            role="checkbox"
            aria-checked={on}
            meaning={state.hand?.street}
            disabled={busy}
            onClick={() => run(() => table.actInAdvance(on ? undefined : kind))}
          >
            {text}
          </Button>
        );
      })}
    </div>
  );
}

function Onlooker({ table, state, onSit }: Props & { onSit: () => void }) {
  useTicks(1000);
  const [busy, run] = useAction();
  const { waiter } = table;
  const hold = waiter?.holdExpireTime;
  const room = waiter ? hold !== undefined : hasRoom(state);
  const text = () => {
    if (hold) return `${t.poker.held} (${span(casino.clock.until(hold))}).`;
    if (waiter) return t.poker.placeInQueue(state.waitingList.indexOf(waiter) + 1);
    return room ? t.poker.watching : t.poker.full;
  };
  return (
    <Bar text={text()}>
      {room && (
        <Button className="primary" onClick={onSit}>
          {t.poker.takeSeat}
        </Button>
      )}
      {waiter && (
        <Button disabled={busy} onClick={() => run(() => table.leaveWaitingList())}>
          {t.poker.leaveQueue}
        </Button>
      )}
      {!waiter && !room && (
        <Button className="primary" disabled={busy} onClick={() => run(() => waitForSeat(table))}>
          {t.poker.queue}
        </Button>
      )}
    </Bar>
  );
}

/** The bar under the table: whatever the player can do now. Without `onSit`, no chips are offered. */
export function Actions({ table, state, onSit }: Props & { onSit?: () => void }) {
  const [busy, run] = useAction();
  const { seat, turn } = table;
  const { hand } = state;
  const own = hand?.players.find(({ playerId }) => playerId === seat?.playerId);
  const holding = own?.bestHand && `${t.cards.hand(own.bestHand)}.`;
  if (hand && turn) return <MyTurn key={turn.turnId} {...{ table, hand, turn, holding }} />;
  if (!seat) return onSit && <Onlooker {...{ table, state, onSit }} />;

  if (hand && own && !hand.ended && !own.folded) {
    const waiting = state.seats.find((each) => each.seat === hand.turn?.seat);
    return (
      <Bar text={`${holding ?? ""} ${waiting ? t.play.waitingFor(isolated(waiting.name)) : ""}`}>
        {!own.allIn && waiting && (
          <InAdvance {...{ table, state }} toCall={highestBet(hand) - own.bet} />
        )}
      </Bar>
    );
  }
  if (seat.status === SeatStatus.BUSTED && !seat.leaving && onSit)
    return (
      <Bar text={t.poker.busted}>
        <Button className="primary" onClick={onSit}>
          {t.poker.rebuy}
        </Button>
      </Bar>
    );
  const timedOut = seat.status === SeatStatus.TIMED_OUT;
  if ((timedOut || seat.status === SeatStatus.SITTING_OUT) && !seat.leaving)
    return (
      <Bar text={timedOut ? t.poker.timedOut : t.poker.sittingOut}>
        <Button className="primary" disabled={busy} onClick={() => run(() => stay(table))}>
          {t.poker.imBack}
        </Button>
      </Bar>
    );
  if (hand?.ended)
    return (
      <Bar text={t.play.handOver}>
        {own && !own.shown && (
          <Button disabled={busy} onClick={() => run(() => table.showCards())}>
            {t.play.showCards}
          </Button>
        )}
      </Bar>
    );
  return <Bar text={own ? t.play.youFolded : canDeal(state) ? t.play.soon : t.play.noHandYet} />;
}
