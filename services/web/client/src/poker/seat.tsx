import { toMs } from "@croupier/sdk";
import type { Card } from "@croupier/sdk/cards";
import {
  ActionKind,
  type Hand,
  type HandPlayer,
  type Seat,
  SeatStatus,
} from "@croupier/sdk/tables";

import { chips, classes } from "../format";
import { PlayingCard, shortName } from "../table/card";
import { TurnClock } from "../table/clock";
import { Plate } from "../table/plate";
import { t } from "../text";
import { wordFor } from "../text/language";
import { at, BOARD, type Point } from "./layout";

function tagOf(
  seat: Seat,
  player: HandPlayer | undefined,
  ended: boolean,
): [string, string] | undefined {
  if (player?.won) return [t.play.wins(chips(player.won)), "won"];
  if (player?.allIn) return [t.play.allIn, "strong"];
  if (seat.leaving) return [t.play.leaving, ""];
  if (seat.disconnected) return [t.play.offline, ""];
  // A new street clears the last action, so one who is out with another on record has mucked.
  const action = player?.lastAction ?? ActionKind.UNSPECIFIED;
  const mucked = action !== ActionKind.UNSPECIFIED && action !== ActionKind.FOLD;
  if (player?.folded) return [mucked ? t.play.mucked : t.play.actions[ActionKind.FOLD], ""];
  const text = player
    ? !ended && wordFor(t.play.actions, action)
    : wordFor(t.play.statuses, seat.status);
  const strong = action === ActionKind.BET || action === ActionKind.RAISE;
  return text ? [text, strong ? "strong" : ""] : undefined;
}

interface Props {
  seat: Seat;
  hand?: Hand;
  player?: HandPlayer;
  own: boolean;
  point: Point;
  mark: (card: Card) => "winning" | "spare" | undefined;
  onPick?: (seat: Seat) => void;
  bubble?: string;
}

export function SeatView({ seat, hand, player, own, point, mark, onPick, bubble }: Props) {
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
      aria-label={own ? t.play.yourSeat : t.play.seat(seat.seat)}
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
      <Plate seat={seat} onPick={own ? undefined : onPick}>
        <span className="unseen">
          {t.play.chipsAnd(player?.bet ? chips(player.bet) : "", hand?.buttonSeat === seat.seat)}
        </span>
        {turn && <TurnClock key={[turn.turnId, toMs(turn.deadline)].join()} turn={turn} />}
      </Plate>
      {bubble && <span className="bubble">{bubble}</span>}
      {tag && (
        <span key={tag[0]} className={`tag ${tag[1]}`}>
          {tag[0]}
        </span>
      )}
    </div>
  );
}
