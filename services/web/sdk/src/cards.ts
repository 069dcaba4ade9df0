import type { Card } from "../gen/cards.js";

/** From 0 for the two of clubs to 51 for the ace of spades. */
export function cardIndex(card: Card): number {
  return (card.rank - 2) * 4 + (card.suit - 1);
}

/** Such as "As" or "Td". */
export function cardText(card: Card): string {
  return "23456789TJQKA".charAt(card.rank - 2) + "cdhs".charAt(card.suit - 1);
}

export function sameCard(a: Card, b: Card | undefined): boolean {
  return a.rank === b?.rank && a.suit === b.suit;
}
