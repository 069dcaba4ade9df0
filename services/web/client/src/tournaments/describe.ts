// A tournament in words, and what follows from its state.

import { hasEnded, toDate } from "@croupier/sdk";
import {
  EntryState,
  type Level,
  Period,
  type Progress,
  type Settings,
  Stage,
  type TournamentView,
} from "@croupier/sdk/tournaments";

import { casino } from "../casino";
import { chips, countdown, when } from "../format";
import { roomPath } from "../route";
import { t } from "../text";
import { wordFor } from "../text/language";

const words = t.tournaments;
const USUAL_NAMES = new Map(Object.entries(words.usualNames));
/** A start that is nearer than this is counted down to. */
const SOON_MS = 3_600_000;

export function pagePath({ tournament }: TournamentView): string {
  const { tournamentId: id = "", inviteCode = "" } = tournament ?? {};
  return roomPath("tournament", { id, inviteCode });
}

/** The screen that shows the player's table, whichever that is. An entrant needs no code. */
export function seatPath(tournamentId: string): string {
  return `tournament-table/${tournamentId}`;
}

/** The server names a tournament in English if its maker did not. */
export function shownName(name = ""): string {
  return USUAL_NAMES.get(name) ?? name;
}

export function nameOf(view: TournamentView): string {
  return shownName(view.tournament?.settings?.name);
}

export function isHostOf({ tournament }: TournamentView): boolean {
  return tournament?.hostId === casino.session.player.get()?.playerId;
}

export function costOf(settings: Settings | undefined): bigint {
  return settings ? settings.buyIn + settings.fee : 0n;
}

export function costText(settings: Settings | undefined): string {
  if (!settings || costOf(settings) === 0n) return words.free;
  return words.cost(chips(settings.buyIn), settings.fee > 0 ? chips(settings.fee) : "");
}

export function blindsOf(level: Pick<Level, "smallBlind" | "bigBlind">): string {
  return `${chips(level.smallBlind)}/${chips(level.bigBlind)}`;
}

/** When it starts, or how it stands. */
export function stageText({ tournament, progress }: TournamentView): string {
  if (progress?.stage !== Stage.REGISTERING)
    return wordFor(words.stages, progress?.stage ?? 0) ?? "";
  const start = tournament?.settings?.startTime;
  if (!start && !progress.botFillTime) return words.startsWhenFull;
  const leftMs = casino.clock.until(start ?? progress.botFillTime);
  if (leftMs === 0) return words.starting;
  if (!start) return words.botsIn(countdown(leftMs));
  return leftMs < SOON_MS ? words.startsIn(countdown(leftMs)) : words.startsAt(when(toDate(start)));
}

/** Whether no hand can start, for a pause or a break. */
export function isStill(progress: Progress | undefined): boolean {
  const period = progress?.clock?.period;
  return !!progress?.pauses.length || period === Period.BREAK || period === Period.BREAK_DUE;
}

/** Why play has stopped or slowed, if it has. */
export function holdUp(progress: Progress | undefined): string | undefined {
  const [pause] = progress?.pauses ?? [];
  if (pause !== undefined) return wordFor(words.pauses, pause) ?? words.paused;
  if (progress?.clock?.period === Period.BREAK_DUE) return words.breakDue;
  if (progress?.clock?.period === Period.BREAK) return words.breakNow;
  return progress?.clock && progress.handForHand ? words.handForHand : undefined;
}

/** What the next player out wins or, until the money, the lowest prize. */
export function nextPrize({ progress, prizes }: TournamentView) {
  const place = Math.min(progress?.playersLeft ?? 0, progress?.paidPlaces ?? 0);
  const band = prizes?.bands.find((each) => each.firstPlace <= place && place <= each.lastPlace);
  return band && band.prize > 0 ? { place, prize: band.prize } : undefined;
}

/** Whether Register would take the player, for the first time or again. */
export function mayEnter(view: TournamentView): boolean {
  const { tournament, progress, myEntry } = view;
  if (!progress?.entryOpen || hasEnded(view)) return false;
  if (!myEntry || myEntry.state === EntryState.REFUNDED) return true;
  const reentries = tournament?.settings?.reentries ?? 0;
  return myEntry.state === EntryState.OUT && myEntry.reentry < reentries;
}

/** Where the player's entry stands, and any more that there is to say. Empty if they have none. */
export function entryText({ progress, myEntry }: TournamentView): string[] {
  switch (myEntry?.state) {
    case EntryState.REGISTERED:
      return [words.youAreRegistered, words.youAreTold];
    case EntryState.PLAYING:
      return [words.youPlay(words.ordinal(myEntry.rank), chips(myEntry.stack))];
    case EntryState.OUT:
      return [words.youAreOut, words.placeLater];
    case EntryState.REFUNDED:
      return [words.youAreRefunded];
    case EntryState.FINISHED: {
      const { place, prize } = myEntry;
      const isCancelled = progress?.stage === Stage.CANCELLED;
      return [
        place === 1 && !isCancelled
          ? words.youWon
          : words.youFinished(words.ordinal(place), progress?.entries ?? 0),
        ...(prize > 0 ? [words.yourPrize(chips(prize))] : []),
        ...(isCancelled ? [words.wasCancelled] : []),
      ];
    }
    default:
      return [];
  }
}
