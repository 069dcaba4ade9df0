// Follows the player's tournaments, whichever screen is showing, and tells them what happens there.

import { isPending, type LiveTable, type LiveTournament } from "@croupier/sdk";
import { SeatStatus } from "@croupier/sdk/tables";
import { EntryState, Stage, type TournamentView } from "@croupier/sdk/tournaments";
import { useEffect } from "react";

import { casino } from "../casino";
import { useAllowed, useTournamentsOffered } from "../features";
import { followRooms } from "../follow";
import { chips, isolated } from "../format";
import { useStore } from "../hooks";
import { go, isShowing, lastGame } from "../route";
import { play } from "../sound";
import { visible } from "../stores";
import { write } from "../table/log";
import { t } from "../text";
import { setSittings, type Sitting, tell } from "../ui/notices";
import { toast } from "../ui/toasts";
import { costOf, entryText, nameOf, pagePath, seatPath, stageText } from "./describe";
import { onScreen } from "./following";

const words = t.tournaments;

/** Tournaments where the player has a seat that they have yet to look at. */
const unseen = new WeakSet<LiveTournament>();
/** What to say on arriving at a table, if the player was moved there. */
export const arrivals = new WeakMap<LiveTable, string>();

export function isAway({ seat }: LiveTable): boolean {
  return seat?.status === SeatStatus.SITTING_OUT || seat?.status === SeatStatus.TIMED_OUT;
}

const isAtTable = ({ id }: LiveTournament) => isShowing(seatPath(id));

/** Replaces the tournament's notice, or with no text removes it. */
function say(tournament: LiveTournament, text?: string): void {
  const view = tournament.get();
  tell(tournament.id, view && text && t.common.at(isolated(nameOf(view)), text));
}

function sittingIn(tournament: LiveTournament): Sitting | undefined {
  const [view, table] = [tournament.get(), tournament.table.get()];
  if (!view) return undefined;
  const name = nameOf(view);
  if (!table && view.myEntry?.state !== EntryState.PLAYING) {
    const isWaiting = view.myEntry?.state === EntryState.REGISTERED;
    return isWaiting ? { path: pagePath(view), name, detail: words.registered } : undefined;
  }
  const tab = { path: seatPath(tournament.id), name };
  if (table?.turn) return { ...tab, detail: t.play.yourTurn, urgent: true };
  if (unseen.has(tournament)) return { ...tab, detail: words.takeSeat, urgent: true };
  if (table && isAway(table)) return { ...tab, detail: t.play.statuses[SeatStatus.SITTING_OUT] };
  return { ...tab, detail: chips(table?.seat?.stack ?? view.myEntry?.stack ?? 0) };
}

function resultText(view: TournamentView): string {
  const refund = costOf(view.tournament?.settings);
  if (view.myEntry?.state !== EntryState.REFUNDED) return entryText(view).join(" ");
  const why = view.progress?.stage === Stage.REGISTERING ? words.withdrawn : `${stageText(view)}.`;
  return refund > 0 ? `${why} ${words.paidBack(chips(refund))}` : why;
}

function moveText(tournament: LiveTournament, table: LiveTable): string {
  const { seats = [], settings } = table.get() ?? {};
  const left = tournament.get()?.progress?.playersLeft ?? 0;
  return left <= seats.length ? words.finalTable : words.moved(settings?.tournament?.number ?? 0);
}

function reportOn(tournament: LiveTournament): void {
  let before: TournamentView | undefined;
  /** Whether the player was seen without a seat, so that the next one is news. */
  let wasWaiting = false;
  let lastTableId = "";
  tournament.subscribe((view) => {
    const [was, state] = [before?.myEntry?.state, view?.myEntry?.state];
    before = view;
    if (!view || state === EntryState.PLAYING) return;
    [wasWaiting, lastTableId] = [true, ""];
    if (was === undefined || state === was) return;
    unseen.delete(tournament);
    if (lastGame.get() === seatPath(tournament.id)) lastGame.set("");
    if (view.myEntry?.prize) play("win");
    if (state === EntryState.REFUNDED && view.progress?.stage === Stage.REGISTERING)
      toast(resultText(view));
    // The tournament's own screens show the result.
    else if (state === EntryState.REGISTERED || onScreen.get() === tournament) say(tournament);
    else say(tournament, resultText(view));
  });

  const seated = () => {
    unseen.add(tournament);
    if (!wasWaiting) return;
    wasWaiting = false;
    play("turn");
    if (onScreen.get() === tournament) go(seatPath(tournament.id));
    else say(tournament, words.started);
  };
  const moved = async (table: LiveTable) => {
    arrivals.set(table, moveText(tournament, table));
    // Whether it is the final table depends on how many are left by now.
    await tournament.refresh().catch(() => undefined);
    const text = moveText(tournament, table);
    arrivals.set(table, text);
    write(table, { text, heading: true });
    if (!isAtTable(tournament) && tournament.table.get() === table) say(tournament, text);
  };
  tournament.table.subscribe((table) => {
    changed();
    if (!table) return;
    if (!lastTableId) seated();
    else if (table.id !== lastTableId) void moved(table);
    else toast(t.poker.voided);
    lastTableId = table.id;
    let wasAway = isAway(table);
    table.subscribe(() => {
      if (isAway(table) && !wasAway && !isAtTable(tournament)) say(tournament, words.away);
      wasAway = isAway(table);
      changed();
    });
  });
}

function attach(tournament: LiveTournament): void {
  tournament.setStreaming(false);
  reportOn(tournament);
}

const changed: () => void = followRooms(casino.tournaments.open, attach, (all) => {
  for (const tournament of all.filter(isAtTable)) {
    if (visible.get() && unseen.delete(tournament)) say(tournament);
  }
  setSittings(
    "tournament",
    all.flatMap((tournament) => sittingIn(tournament) ?? []),
  );
});
visible.subscribe(changed);

/** Whenever the screen changes, closes each tournament that the player has no part in. */
onScreen.subscribe(() => {
  for (const tournament of casino.tournaments.open.get()) {
    const isWanted = () => onScreen.get() === tournament || isPending(tournament.entry);
    // One that is catching up may not show an entry that was just made.
    tournament
      .until(() => true)
      .then(() => isWanted() || tournament.close())
      .catch(() => undefined);
  }
});

/** Finds every tournament that the player is in, even one that they entered on another device. */
export function useMyTournaments(): void {
  const [isVisible, isOffered, allowed] = [
    useStore(visible),
    useTournamentsOffered(),
    useAllowed(),
  ];
  // An entry stands when the operator switches the game off, and can still be taken back.
  const mayHaveEntries = isOffered || !allowed("tournament") || !allowed("holdem");
  useEffect(() => {
    if (!isVisible) return;
    return casino.tournaments.onNotice(({ value }, tableId) => {
      if (tableId) casino.tournaments.watch(value.tournamentId, value.inviteCode);
    });
  }, [isVisible]);
  useEffect(() => {
    if (!isVisible || !mayHaveEntries) return;
    let isCurrent = true;
    casino.tournaments.mine({ liveOnly: true, pageSize: 30 }).then(
      ({ tournaments }) => {
        for (const { tournament, myEntry } of isCurrent ? tournaments : [])
          if (tournament && isPending(myEntry)) casino.tournaments.watch(tournament.tournamentId);
      },
      () => undefined,
    );
    return () => void (isCurrent = false);
  }, [isVisible, mayHaveEntries]);
}
