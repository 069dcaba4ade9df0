import { EndReason, Level, type Match, Phase, type Seat, Verdict } from "@croupier/sdk/arcade";

import { casino } from "../casino";
import { isolated } from "../format";
import { t } from "../text";
import { wordFor } from "../text/language";

export const isMe = ({ playerId }: Seat) => playerId === casino.session.player.get()?.playerId;
export const isPerson = ({ level }: Seat) => level === Level.UNSPECIFIED;

/** A computer that was given no name has its level's, which is put in the player's words. */
export function nameOf(seat: Seat): string {
  const unnamed = !isPerson(seat) && seat.name.toUpperCase() === Level[seat.level];
  return (unnamed && wordFor(t.arcade.levels, seat.level)) || seat.name;
}

export function hasVacancy({ phase, seats, game }: Match): boolean {
  return phase === Phase.WAITING && seats.length < (game?.seatCount ?? 0);
}

/** Where the match stands, in one sentence. */
export function headline(match: Match): string {
  const { phase, seats, state, result, verdict } = match;
  const name = (number?: number) => {
    const seat = seats.find((each) => each.seat === number);
    return seat ? isolated(nameOf(seat)) : "";
  };
  if (result?.winnerSeat) {
    const who = verdict === Verdict.WON ? t.arcade.youWin : t.arcade.wins(name(result.winnerSeat));
    return `${who}${wordFor(t.arcade.endings, result.reason) ?? ""}.`;
  }
  if (result) return result.reason === EndReason.DRAWN ? t.arcade.draw : t.arcade.stopped;
  if (phase === Phase.CLOSED) return t.arcade.closed;
  if (phase === Phase.WAITING) return hasVacancy(match) ? t.arcade.waiting : t.arcade.whenReady;
  const own = seats.find(isMe);
  if (own?.out) return t.arcade.youAreOut;
  if (state.case === "reflex") {
    const { countdown } = state.value;
    return countdown ? t.arcade.getReady(countdown.secondsLeft) : t.arcade.hit;
  }
  const mover = state.value?.turn?.seat;
  return own && mover === own.seat ? t.arcade.yourMove : t.arcade.thinking(name(mover));
}
