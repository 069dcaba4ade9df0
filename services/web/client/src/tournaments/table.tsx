// A tournament's table, for a player or an onlooker. Nobody joins, leaves or tops up there.

import type { LiveTable } from "@croupier/sdk";
import type { Seat, Table } from "@croupier/sdk/tables";
import { useEffect, useState } from "react";

import { chips } from "../format";
import { useStore } from "../hooks";
import { Actions } from "../poker/actions";
import { PokerRoom } from "../poker/room";
import { swapTo } from "../route";
import { Bar } from "../table/bar";
import { Keys } from "../table/keys";
import { t } from "../text";
import { useAction } from "../ui/action";
import { Button } from "../ui/button";
import { Dialog } from "../ui/dialog";
import { blindsOf, isStill, nameOf, pagePath, seatPath } from "./describe";
import { Following } from "./following";
import { isAway } from "./my-tournaments";
import { Announcement, Figures, type Shown } from "./status";

const words = t.tournaments;

/** The state, but with those who have just left still in their seats while their last hand shows. */
function useLeaversKept(table: LiveTable, state: Table): Table {
  const [ended, setEnded] = useState<{ handId?: string; seats: Seat[] }>({ seats: [] });
  useEffect(
    () =>
      table.onEvent(({ kind }, { state: { hand, seats } }) => {
        if (kind.case === "handEnded") setEnded({ handId: hand?.handId, seats });
      }),
    [table],
  );
  if (!state.hand || state.hand.handId !== ended.handId) return state;
  const latest = (old: Seat) =>
    state.seats.find(({ seat, playerId }) => seat === old.seat && playerId === old.playerId) ?? old;
  return { ...state, seats: ended.seats.map(latest) };
}

function Options({ table, view, onClose }: { table: LiveTable; onClose: () => void } & Shown) {
  const [busy, run] = useAction();
  const away = isAway(table);
  const toggle = () => (away ? table.sitIn() : table.sitOut()).then(onClose);
  return (
    <Dialog title={t.poker.thisTable} onClose={onClose}>
      <a className="button" href={`#/${pagePath(view)}`}>
        {words.details}
      </a>
      {table.seat && (
        <>
          <Button disabled={busy} onClick={() => run(toggle)}>
            {away ? t.poker.imBack : words.stepAway}
          </Button>
          <p className="muted small">{words.aboutLeaving}</p>
        </>
      )}
      <a className="button" href="#/hands">
        {t.poker.myHands}
      </a>
      <Keys keys={t.poker.keys} />
    </Dialog>
  );
}

function Away({ table }: { table: LiveTable }) {
  const [busy, run] = useAction();
  return (
    <Bar text={words.away}>
      <Button className="primary" disabled={busy} onClick={() => run(() => table.sitIn())}>
        {t.poker.imBack}
      </Button>
    </Bar>
  );
}

interface Props extends Shown {
  table: LiveTable;
  state: Table;
  /** What to announce above the felt. */
  news?: string;
  /** What to say under it, in place of any moves. */
  aside?: string;
}

export function TournamentRoom({ tournament, view, table, state, news, aside }: Props) {
  const [showsOptions, setShowsOptions] = useState(false);
  const { settings } = state;
  const ante = settings?.ante ? t.poker.ante(chips(settings.ante)) : "";
  const stakes = settings ? blindsOf(settings) + ante : "";
  const waiting = isStill(view.progress)
    ? words.playResumes
    : view.progress?.handForHand
      ? words.waitingForTables
      : undefined;
  const actions = () => {
    if (aside !== undefined) return <Bar text={aside} />;
    if (isAway(table) && !table.turn) return <Away table={table} />;
    return waiting && !state.hand ? <Bar /> : <Actions {...{ table, state }} />;
  };
  return (
    <PokerRoom
      table={table}
      state={useLeaversKept(table, state)}
      title={nameOf(view)}
      detail={`${words.table(settings?.tournament?.number ?? 0)} · ${stakes}`}
      back={pagePath(view)}
      onOptions={() => setShowsOptions(true)}
      remarks={
        <>
          <dl className="figures" aria-label={words.status}>
            <Figures {...{ tournament, view }} />
          </dl>
          <Announcement {...{ view, news }} />
        </>
      }
      idle={<p className="caption">{waiting ?? t.poker.shuffling}</p>}
      actions={actions()}
    >
      {showsOptions && (
        <Options {...{ tournament, view, table }} onClose={() => setShowsOptions(false)} />
      )}
    </PokerRoom>
  );
}

function Onlooker(props: Props) {
  const { tournament, table } = props;
  const isOwn = useStore(tournament.table)?.id === table.id;
  const isClosed = useStore(table.status) === "gone";
  useEffect(() => {
    if (isOwn) swapTo(seatPath(tournament.id));
  }, [isOwn, tournament.id]);
  return <TournamentRoom {...props} aside={isClosed ? words.tableClosed : t.poker.watching} />;
}

/** One given table. The player's own leads to the screen that follows them. */
export function WatchedTable(props: { tournamentId: string; table: LiveTable; state: Table }) {
  const { tournamentId, table, state } = props;
  return (
    <Following id={tournamentId} inviteCode={table.inviteCode}>
      {(tournament, view) => <Onlooker {...{ tournament, view, table, state }} />}
    </Following>
  );
}
