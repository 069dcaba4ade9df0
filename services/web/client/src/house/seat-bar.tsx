import { SeatStatus } from "@croupier/sdk/tables";
import type { ReactNode } from "react";

import { chips } from "../format";
import { Bar } from "../table/bar";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import type { GameProps } from "./frame";
import { hasBet, type LiveHouse, minBet } from "./games";

function SitIn({ table }: { table: LiveHouse }) {
  const [busy, run] = useAction();
  return (
    <Button className="primary" disabled={busy} onClick={() => run(() => table.sitIn())}>
      {t.poker.imBack}
    </Button>
  );
}

/**
 * What goes under the table while the player cannot bet: they are watching, out of chips, sitting
 * out or leaving, or play has stopped. Nothing if they can, or if they have a bet. `lead` comes first.
 */
export function seatBar(props: GameProps<LiveHouse>, lead?: ReactNode): ReactNode | undefined {
  const { table, state, settings, onSit } = props;
  const { seat } = table;
  const bar = (text: string, offer?: ReactNode) => (
    <Bar
      text={
        <>
          {lead} {text}
        </>
      }
    >
      {offer}
    </Bar>
  );
  const buy = (text: string) =>
    !state.maintenance && (
      <Button className="primary" onClick={() => onSit()}>
        {text}
      </Button>
    );
  if (!seat)
    return state.seats.length < settings.seatCount
      ? bar(t.poker.watching, buy(t.poker.takeSeat))
      : bar(t.poker.full, <a href={`#/${table.game}`}>{t.poker.findAnother}</a>);
  if (seat.leaving) return bar(t.house.willLeave);
  if (hasBet(table)) return undefined;
  if (seat.status === SeatStatus.RESERVED) return bar(t.play.statuses[seat.status]);
  if (seat.stack + seat.pendingChips < minBet(settings))
    return seat.stack > 0
      ? bar(t.house.tooFewChips(chips(minBet(settings))), buy(t.poker.topUp))
      : bar(t.poker.busted, buy(t.poker.rebuy));
  if (seat.status === SeatStatus.SITTING_OUT)
    return bar(t.poker.sittingOut, <SitIn table={table} />);
  if (seat.status === SeatStatus.TIMED_OUT) return bar(t.house.timedOut, <SitIn table={table} />);
  return state.maintenance && !table.round ? bar(t.house.stopped) : undefined;
}
