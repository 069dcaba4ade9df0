import { type Card, Rank, Suit } from "@croupier/sdk/cards";

import { classes } from "../format";

type Face = Pick<Card, "rank" | "suit">;

/** Each suit in a box of 20 by 20. */
const SUITS: Partial<Record<Suit, string>> = {
  [Suit.CLUBS]:
    "M10 .5a4.5 4.5 0 0 0-3.9 6.8 4.5 4.5 0 1 0 2.9 6.7c-.2 2.3-1 4-2.5 5.5h7c-1.5-1.5-2.3-3.2-2.5-5.5a4.5 4.5 0 1 0 2.9-6.7A4.5 4.5 0 0 0 10 .5z",
  [Suit.DIAMONDS]:
    "M10 0c2.2 3.7 4.9 7 8 10-3.1 3-5.8 6.3-8 10-2.2-3.7-4.9-7-8-10 3.1-3 5.8-6.3 8-10z",
  [Suit.HEARTS]:
    "M10 19.5C7 14.5.8 11.5.8 6A4.8 4.8 0 0 1 10 4.2 4.8 4.8 0 0 1 19.2 6c0 5.5-6.2 8.5-9.2 13.5z",
  [Suit.SPADES]:
    "M10 0C7 4.5 1 7 1 11.6a4.3 4.3 0 0 0 8 2.2c-.2 2.4-1 4.2-2.5 5.7h7c-1.5-1.5-2.3-3.3-2.5-5.7a4.3 4.3 0 0 0 8-2.2C19 7 13 4.5 10 0z",
};

function rankText(rank: Rank): string {
  return rank > Rank.TEN ? "JQKA".charAt(rank - Rank.JACK) : String(rank);
}

export function cardName({ rank, suit }: Face): string {
  return `${Rank[rank]} of ${Suit[suit]}`.toLowerCase();
}

/** Such as "10♥". */
export function shortName({ rank, suit }: Face): string {
  return rankText(rank) + "♣♦♥♠".charAt(suit - 1);
}

/** A card, face down unless `card` is given. */
export function PlayingCard({ card, mark }: { card?: Face; mark?: "winning" | "spare" }) {
  if (!card) return <span className="card back" />;
  const red = card.suit === Suit.HEARTS || card.suit === Suit.DIAMONDS;
  const label = cardName(card) + (mark === "winning" ? ", in the winning hand" : "");
  return (
    <svg
      className={classes("card", red && "red", mark)}
      viewBox="0 0 50 70"
      role="img"
      aria-label={label}
    >
      <text x={card.rank === Rank.TEN ? 3 : 5} y="22" letterSpacing="-2">
        {rankText(card.rank)}
      </text>
      <path d={SUITS[card.suit]} transform="translate(5.5 26) scale(.62)" />
      <path d={SUITS[card.suit]} transform="translate(20 39) scale(1.3)" />
    </svg>
  );
}

export function Cards({ cards }: { cards: Face[] }) {
  return (
    <span className="cards">
      {cards.map((card) => (
        <PlayingCard key={shortName(card)} card={card} />
      ))}
    </span>
  );
}
