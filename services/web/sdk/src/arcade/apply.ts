// Applies events as the arcade's event.proto says. It holds no game rules.

import {
  type Event,
  type GridState,
  type Match,
  Phase,
  type ReflexState,
  Verdict,
} from "../../gen/arcade.js";
import { withSeat } from "../rooms.js";

type Kind = Event["kind"];

/** The match after `event`. */
export function applyMatchEvent(match: Match, { kind }: Event): Match {
  let { state } = match;
  if (state.case === "grid") {
    state = { case: "grid", value: { ...state.value, ...gridChange(state.value, kind) } };
  } else if (state.case === "reflex") {
    state = { case: "reflex", value: { ...state.value, ...duelChange(state.value, kind) } };
  }
  return { ...match, ...matchChange(match, kind), state };
}

function matchChange({ seats }: Match, kind: Kind): Partial<Match> {
  switch (kind.case) {
    case "seatTaken":
    case "seatChanged":
      return { seats: withSeat(seats, kind.value) };
    case "seatFreed":
      return { seats: seats.filter(({ seat }) => seat !== kind.value.seat) };
    case "boutStarted": {
      const { bout } = kind.value;
      return { bout, phase: Phase.PLAYING, result: undefined, verdict: Verdict.UNSPECIFIED };
    }
    case "boutEnded":
      return { phase: Phase.ENDED, result: kind.value };
    case "verdictGiven":
      return { verdict: kind.value.verdict };
    case "matchClosed":
      return { phase: Phase.CLOSED };
    default:
      return {};
  }
}

function gridChange({ marks }: GridState, kind: Kind): Partial<GridState> {
  switch (kind.case) {
    case "boutStarted":
      return { marks: [] };
    case "boutEnded":
    case "matchClosed":
      return { turn: undefined };
    case "turnStarted":
      return { turn: kind.value };
    case "markPlaced":
      return { marks: [...marks, kind.value] };
    default:
      return {};
  }
}

function duelChange({ scores }: ReflexState, kind: Kind): Partial<ReflexState> {
  switch (kind.case) {
    case "boutStarted":
      return { scores: scores.map(() => 0) };
    case "boutEnded":
    case "matchClosed":
      return { countdown: undefined, square: undefined };
    case "countedDown":
      return { countdown: kind.value.secondsLeft > 0 ? kind.value : undefined };
    case "squareShown":
      return { square: kind.value };
    case "squareExpired":
      return { square: undefined };
    case "squareHit": {
      const { seat, score } = kind.value;
      return { square: undefined, scores: scores.map((old, i) => (i + 1 === seat ? score : old)) };
    }
    default:
      return {};
  }
}
