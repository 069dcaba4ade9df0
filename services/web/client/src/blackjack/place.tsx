import { toMs } from "@croupier/sdk";
import { Phase, type Player, type Round } from "@croupier/sdk/blackjack";
import { type Seat, SeatStatus } from "@croupier/sdk/tables";
import type { CSSProperties } from "react";

import { chips, classes, signed } from "../format";
import { stakedBy } from "../house/games";
import { TurnClock } from "../table/clock";
import { Plate } from "../table/plate";
import { Stack } from "../table/stack";
import { t } from "../text";
import { wordFor } from "../text/language";
import { HandView } from "./hand";

const words = t.blackjack;

function Tag({ seat, result }: { seat: Seat; result: bigint | undefined }) {
  // Only the net of the whole round counts: a hand that wins beside a greater loss is no win.
  if (result !== undefined && result > 0)
    return <span className="tag won late">{t.play.wins(chips(result))}</span>;
  if (result !== undefined)
    return (
      <span className="tag late">{result < 0 ? words.loses(chips(-result)) : words.even}</span>
    );
  const text = seat.leaving
    ? t.play.leaving
    : seat.disconnected
      ? t.play.offline
      : wordFor(t.play.statuses, seat.status);
  return text && <span className="tag">{text}</span>;
}

/** A taken seat, with its bet and its hands. */
export function Place(props: {
  seat: Seat;
  round?: Round;
  player?: Player;
  own: boolean;
  bubble?: string;
  onPick?: (seat: Seat) => void;
}) {
  const { seat, round, player, own, bubble } = props;
  const turn = round?.turn?.seat === seat.seat ? round.turn : undefined;
  const isOver = round?.phase === Phase.ENDED;
  const hands = player?.hands ?? [];
  const isResting = !player && seat.status !== SeatStatus.PLAYING;
  return (
    <div
      className={classes("place", own && "own", turn && "acting", isResting && "out")}
      style={{ "--hands": hands.length || 1 } as CSSProperties}
      role="group"
      aria-label={own ? t.play.yourSeat : t.play.seat(seat.seat)}
    >
      <div className="hands-held" key={round?.roundId}>
        {hands.map((hand, index) => (
          <HandView
            key={index}
            {...{ hand, isOver }}
            label={hands.length > 1 ? words.handOf(index + 1, hands.length) : words.hand}
            isActive={hands.length > 1 && turn?.hand === index}
          >
            {own && isOver && hands.length > 1 && <b className="total late">{signed(hand.net)}</b>}
          </HandView>
        ))}
      </div>
      <p className={classes("wager", !player && "bare-circle")}>
        {player && (
          <>
            <Stack amount={stakedBy(player)} />
            <span className="unseen">{t.report.staked}</span>
            <b>{chips(stakedBy(player) - player.insurance)}</b>
            {player.insurance > 0 && <small>{words.insured(chips(player.insurance))}</small>}
          </>
        )}
      </p>
      <div className="sitter">
        <Plate seat={seat} onPick={own ? undefined : props.onPick}>
          {turn && (
            <TurnClock
              key={[turn.turnId, toMs(turn.deadline)].join()}
              turn={{ deadline: turn.deadline }}
            />
          )}
        </Plate>
        {bubble && <span className="bubble">{bubble}</span>}
        {!turn && <Tag seat={seat} result={isOver ? player?.net : undefined} />}
      </div>
    </div>
  );
}
