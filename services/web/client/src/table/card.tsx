import { type Card, Rank, Suit } from "@croupier/sdk/cards";

import { classes } from "../format";
import { t } from "../text";
import { SUIT_PATHS } from "../ui/suits";

type Face = Pick<Card, "rank" | "suit">;

const SUITS: Partial<Record<Suit, string>> = {
  [Suit.CLUBS]: SUIT_PATHS.club,
  [Suit.DIAMONDS]: SUIT_PATHS.diamond,
  [Suit.HEARTS]: SUIT_PATHS.heart,
  [Suit.SPADES]: SUIT_PATHS.spade,
};

function rankText(rank: Rank): string {
  return rank > Rank.TEN ? "JQKA".charAt(rank - Rank.JACK) : String(rank);
}

/** Such as "10♥". */
export function shortName({ rank, suit }: Face): string {
  return rankText(rank) + "♣♦♥♠".charAt(suit - 1);
}

/** A card, face down unless `card` is given. */
export function PlayingCard({ card, mark }: { card?: Face; mark?: "winning" | "spare" }) {
  if (!card) return <span className="card back" />;
  const red = card.suit === Suit.HEARTS || card.suit === Suit.DIAMONDS;
  const label = t.cards.card(card.rank, card.suit) + (mark === "winning" ? t.cards.winning : "");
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
      {cards.map((card, index) => (
        <PlayingCard key={index} card={card} />
      ))}
    </span>
  );
}
