// Follows the player's matches against people, whichever screen is showing. The stream is also
// what tells the server that the player is still there.

import type { LiveMatch } from "@croupier/sdk";
import { Phase } from "@croupier/sdk/arcade";
import { useEffect } from "react";

import { casino } from "../casino";
import { closeUnwanted, followRooms } from "../follow";
import { isShowing, roomPath } from "../route";
import { play } from "../sound";
import { visible } from "../stores";
import { t } from "../text";
import { setSittings, type Sitting, tell } from "../ui/notices";
import { hasVacancy, headline, isMe, isPerson } from "./names";

/** The SDK carries 32 matches on its stream, and some are left for watching. */
const MOST_FOLLOWED = 24;

const pathOf = (match: LiveMatch) => roomPath("match", match);
const inSight = (match: LiveMatch) => isShowing(pathOf(match)) && visible.get();

/** Matches that the player is leaving by choice, which is no news. */
export const quitting = new WeakSet<LiveMatch>();

/** Matches that have filled up, unseen by the player. */
const arrivals = new WeakSet<LiveMatch>();

function sittingIn(match: LiveMatch): Sitting | undefined {
  const [state, { seat }] = [match.get(), match];
  if (!state?.game || !seat || seat.out) return undefined;
  const playing = state.phase === Phase.PLAYING;
  // A computer waits for days.
  const alone = !hasVacancy(state) && state.seats.filter(isPerson).length < 2;
  if (alone || !(playing || state.phase === Phase.WAITING)) return undefined;
  const tab = { path: pathOf(match), name: t.arcade.gameName(state.game) };
  if (match.turn) return { ...tab, detail: t.arcade.yourTurn, urgent: true };
  if (playing && state.state.case === "reflex")
    return { ...tab, detail: t.arcade.duelOn, urgent: true };
  if (arrivals.has(match) || (!playing && !hasVacancy(state) && !seat.ready))
    return { ...tab, detail: t.arcade.opponentHere, urgent: true };
  return { ...tab, detail: playing ? t.arcade.inPlay : t.arcade.waitingShort };
}

function attach(match: LiveMatch): void {
  let seated = false;
  match.onSnapshot(() => (seated = match.seat !== undefined));
  match.onEvent(({ kind }, { state }) => {
    const say = (text: string) =>
      state.game && tell(match.id, t.common.at(t.arcade.gameName(state.game), text));
    const wasSeated = seated;
    seated = state.seats.some(isMe);
    if (kind.case === "seatFreed") arrivals.delete(match);
    if (quitting.has(match) || !wasSeated) return;
    if (!seated) say(t.arcade.seatLost);
    if (kind.case === "verdictGiven" && !isShowing(pathOf(match)))
      say(headline(match.get() ?? state));
    if (inSight(match)) return;
    const filled = kind.case === "seatTaken" && !hasVacancy(state);
    if (filled) arrivals.add(match);
    if (filled || (kind.case === "turnStarted" && match.turn)) play("turn");
  });
}

const changed = followRooms(casino.arcade.open, attach, (matches) => {
  for (const match of matches.filter(inSight)) arrivals.delete(match);
  setSittings(
    "arcade",
    matches.flatMap((match) => sittingIn(match) ?? []),
  );
});
visible.subscribe(changed);

closeUnwanted(casino.arcade.open, (match) => !!sittingIn(match) || isShowing(pathOf(match)));

/** Finds the matches that the player was in before the page loaded. */
export function useMyMatches(): void {
  useEffect(() => {
    let current = true;
    const find = async () => {
      const { matches } = await casino.api.arcade.listMyMatches({ pageSize: MOST_FOLLOWED });
      for (const { matchId, phase, seats, freeSeats } of matches) {
        const on = phase === Phase.WAITING || phase === Phase.PLAYING;
        if (current && on && seats.filter(isPerson).length + freeSeats > 1)
          casino.arcade.watch(matchId);
      }
    };
    // A casino may have no arcade.
    find().catch(() => undefined);
    return () => void (current = false);
  }, []);
}
