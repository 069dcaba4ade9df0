import { toMs } from "@croupier/sdk";
import type { Card } from "@croupier/sdk/cards";
import {
  ActionKind,
  type Hand,
  type HandPlayer,
  type Seat,
  SeatStatus,
  type Turn,
} from "@croupier/sdk/tables";
import { useState } from "react";

import { casino } from "../casino";
import { chips, classes } from "../format";
import { useTicks } from "../hooks";
import { PlayingCard, shortName } from "./card";
import { at, BOARD, type Point } from "./layout";

const ACTIONS: Partial<Record<ActionKind, string>> = {
  [ActionKind.CHECK]: "Check",
  [ActionKind.CALL]: "Call",
  [ActionKind.BET]: "Bet",
  [ActionKind.RAISE]: "Raise",
  [ActionKind.STRADDLE]: "Straddle",
};

const STATUSES: Partial<Record<SeatStatus, string>> = {
  [SeatStatus.RESERVED]: "Buying in",
  [SeatStatus.WAITING]: "Waiting",
  [SeatStatus.SITTING_OUT]: "Sitting out",
  [SeatStatus.TIMED_OUT]: "Timed out",
  [SeatStatus.BUSTED]: "No chips",
};

/** The seconds at which the clock starts to show a number. */
const HURRY = 10;

function TurnClock({ turn }: { turn: Turn }) {
  useTicks(250);
  const [totalMs] = useState(() => casino.clock.until(turn.deadline));
  const banking = casino.clock.until(turn.deadline) === 0;
  const leftMs = casino.clock.until(banking ? turn.timeBankDeadline : turn.deadline);
  const share =
    leftMs / ((banking ? toMs(turn.timeBankDeadline) - toMs(turn.deadline) : totalMs) || 1);
  const seconds = Math.ceil(leftMs / 1000);
  return (
    <span
      className={classes("clock", banking && "banking")}
      role="timer"
      aria-label={`${seconds} seconds to act`}
    >
      <i style={{ scale: `${Math.min(1, share)} 1` }} />
      {(banking || seconds <= HURRY) && <b>{seconds}</b>}
    </span>
  );
}

function tagOf(
  seat: Seat,
  player: HandPlayer | undefined,
  ended: boolean,
): [string, string] | undefined {
  if (player?.won) return [`Wins ${chips(player.won)}`, "won"];
  if (player?.allIn) return ["All-in", "strong"];
  if (seat.disconnected) return ["Offline", ""];
  if (player?.folded) return ["Fold", ""];
  const text = player ? !ended && ACTIONS[player.lastAction] : STATUSES[seat.status];
  return text ? [text, text === "Bet" || text === "Raise" ? "strong" : ""] : undefined;
}

interface Props {
  seat: Seat;
  hand?: Hand;
  player?: HandPlayer;
  own: boolean;
  point: Point;
  mark: (card: Card) => "winning" | "spare" | undefined;
}

export function SeatView({ seat, hand, player, own, point, mark }: Props) {
  const turn = hand?.turn?.seat === seat.seat ? hand.turn : undefined;
  const out = player ? player.folded : hand !== undefined || seat.status !== SeatStatus.PLAYING;
  const tag = turn && !seat.disconnected ? undefined : tagOf(seat, player, hand?.ended ?? false);
  const open = player?.cards.length ? player.cards : undefined;
  return (
    <div
      className={classes(
        "at seat",
        own && "own",
        out && "out",
        turn && "acting",
        !!player?.won && "winner",
      )}
      style={at(point, BOARD)}
      role="group"
      aria-label={own ? "Your seat" : `Seat ${seat.seat}`}
    >
      {player && (
        <div className={classes("hole", open && "open")} key={hand?.handId}>
          {open?.map((card) => (
            <PlayingCard key={shortName(card)} card={card} mark={mark(card)} />
          )) ?? (
            <>
              <PlayingCard />
              <PlayingCard />
            </>
          )}
        </div>
      )}
      <div className="plate">
        <span className="name">
          <bdi>{seat.name}</bdi>
          {seat.bot && <small>bot</small>}
        </span>
        <b>
          {chips(seat.stack)}
          {seat.pendingChips > 0 && ` +${chips(seat.pendingChips)}`}
        </b>
        <span className="unseen">
          chips{player?.bet ? `, with ${chips(player.bet)} bet` : ""}
          {hand?.buttonSeat === seat.seat && ", on the button"}
        </span>
        {turn && <TurnClock key={[turn.turnId, toMs(turn.deadline)].join()} turn={turn} />}
      </div>
      {tag && (
        <span key={tag[0]} className={`tag ${tag[1]}`}>
          {tag[0]}
        </span>
      )}
    </div>
  );
}
