import type { Hand } from "@croupier/sdk/blackjack";
import type { CSSProperties, ReactNode } from "react";

import { classes } from "../format";
import { PlayingCard } from "../table/card";
import { t } from "../text";

const words = t.blackjack;

/** The time between two of the dealer's cards. */
const DRAW_MS = 350;

/** How long the dealer takes to turn up the hole card and draw the rest. */
export function revealMs(dealer: Hand | undefined): number {
  return Math.max(0, (dealer?.cards.length ?? 0) - 1) * DRAW_MS;
}

/** Such as "Soft 17", "Blackjack" or "Bust, 24". A hand that is over has only its best total. */
export function totalOf({ total, soft, blackjack, surrendered }: Hand, isOver: boolean): string {
  if (blackjack) return words.blackjack;
  if (surrendered) return words.surrendered;
  if (total > 21) return words.bust(total);
  return soft && !isOver && total < 21 ? words.soft(total) : String(total);
}

/** Overlapping cards with their total. The dealer's come one by one, the second face down at first. */
export function HandView(props: {
  hand: Hand;
  label: string;
  isOver: boolean;
  isDealers?: boolean;
  isActive?: boolean;
  children?: ReactNode;
}) {
  const { hand, isOver, isDealers = false } = props;
  const delayOf = (index: number) => (isDealers ? Math.max(0, index - 1) * DRAW_MS : 0);
  const isOut = !isDealers && (hand.total > 21 || hand.surrendered);
  return (
    <div
      className={classes("held", props.isActive && "active", isOut && "dead")}
      role="group"
      aria-label={props.label}
      aria-current={props.isActive}
    >
      <div className="spread">
        {hand.cards.map((card, index) => (
          <span
            key={[index, card.rank, card.suit].join()}
            style={{ "--delay": `${delayOf(index)}ms` } as CSSProperties}
          >
            <PlayingCard card={card} />
          </span>
        ))}
        {isDealers && hand.cards.length === 1 && (
          <span>
            <PlayingCard />
          </span>
        )}
      </div>
      <p className="marks">
        <b
          key={isDealers ? hand.cards.length : 0}
          className={classes("total", isDealers && isOver && "late")}
        >
          {isDealers && hand.cards.length === 1 ? hand.total : totalOf(hand, isOver)}
        </b>
        {props.children}
      </p>
    </div>
  );
}
