import type { LiveBlackjack } from "@croupier/sdk";
import { Phase, type Round } from "@croupier/sdk/blackjack";
import type { BlackjackRules } from "@croupier/sdk/tables";

import type { GameProps } from "../house/frame";
import { dealerRule, paysOf } from "../house/rules";
import { isMine } from "../table/news";
import { t } from "../text";
import { HandView } from "./hand";
import { Place } from "./place";

/** The seats from left to right, with `middle` in the middle: those before it, it, and the rest. */
function arrange(count: number, middle: number): [number[], number[], number[]] {
  const before = Math.floor((count - 1) / 2);
  const all = Array.from(
    { length: count },
    (_, i) => ((middle - 1 - before + i + count) % count) + 1,
  );
  return [all.slice(0, before), [middle], all.slice(before + 1)];
}

type Game = GameProps<LiveBlackjack>;

/** The console only watches, and so gives none of the optional ones. */
type Props = Pick<Game, "state" | "settings" | "bubbles"> &
  Partial<Pick<Game, "table" | "onSit" | "onPick">> & { rules: BlackjackRules; round?: Round };

export function Felt(props: Props) {
  const { table, state, settings, rules, round, bubbles, onSit, onPick } = props;
  const count = settings.seatCount;
  const groups = arrange(count, table?.seat?.seat ?? Math.ceil(count / 2));
  const placeOf = (number: number) => {
    const seat = state.seats.find((each) => each.seat === number);
    if (!seat)
      return (
        <div key={number} className="place vacant">
          {!onSit || table?.seat ? (
            <span className="free" />
          ) : (
            <button
              className="free"
              aria-label={t.play.sitIn(number)}
              onClick={() => onSit(number)}
            >
              {t.play.sit}
            </button>
          )}
        </div>
      );
    return (
      <Place
        key={number}
        {...{ seat, round, onPick }}
        player={round?.players.find(
          (each) => each.seat === number && each.playerId === seat.playerId,
        )}
        own={isMine(seat)}
        bubble={bubbles.findLast((each) => each.seat === number)?.text}
      />
    );
  };
  return (
    <div className="felt-frame">
      <div className="felt blackjack" role="group" aria-label={t.blackjack.table}>
        <div className="cloth" />
        <div className="bank" key={round?.roundId}>
          {round?.dealer?.cards.length ? (
            <HandView
              hand={round.dealer}
              label={t.blackjack.dealer}
              isOver={round.phase === Phase.ENDED}
              isDealers
            />
          ) : (
            <div className="cards">
              <span className="card slot" />
              <span className="card slot" />
            </div>
          )}
        </div>
        <p className="printed">
          <b>{paysOf(rules)}</b>
          <span>{dealerRule(rules)}</span>
        </p>
        {groups.map((numbers, index) => (
          <div key={index} className={`places ${["left", "centre", "right"][index] ?? ""}`}>
            {numbers.map(placeOf)}
          </div>
        ))}
      </div>
    </div>
  );
}
