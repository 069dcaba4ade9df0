import { HandCategory, type HandRank, Rank, Suit } from "@croupier/sdk/cards";

import { translated } from "./language";

const RANKS = "deux trois quatre cinq six sept huit neuf dix valet dame roi as".split(" ");
const SUITS = ["trèfle", "carreau", "cœur", "pique"];

const one = (rank: Rank) => RANKS[rank - Rank.TWO] ?? "";
const many = (rank: Rank) => one(rank) + (rank > Rank.TEN && rank < Rank.ACE ? "s" : "");
const of = (rank: Rank) => (rank === Rank.ACE ? "d’as" : `de ${many(rank)}`);

function frenchHand({ category, description, descriptionRanks }: HandRank): string {
  const [first = Rank.ACE, second = Rank.ACE] = descriptionRanks;
  const names: Partial<Record<HandCategory, string>> = {
    [HandCategory.HIGH_CARD]: `Hauteur ${one(first)}`,
    [HandCategory.PAIR]: `Paire ${of(first)}`,
    [HandCategory.TWO_PAIR]: `Double paire, ${many(first)} et ${many(second)}`,
    [HandCategory.THREE_OF_A_KIND]: `Brelan ${of(first)}`,
    [HandCategory.STRAIGHT]: `Quinte hauteur ${one(first)}`,
    [HandCategory.FLUSH]: `Couleur hauteur ${one(first)}`,
    [HandCategory.FULL_HOUSE]: `Full aux ${many(first)} par les ${many(second)}`,
    [HandCategory.FOUR_OF_A_KIND]: `Carré ${of(first)}`,
    [HandCategory.STRAIGHT_FLUSH]: `Quinte flush hauteur ${one(first)}`,
    [HandCategory.ROYAL_FLUSH]: "Quinte flush royale",
  };
  return names[category] ?? description;
}

export const cards = translated({
  en: {
    card: (rank: Rank, suit: Suit) => `${Rank[rank]} of ${Suit[suit]}`.toLowerCase(),
    winning: ", in the winning hand",
    hand: ({ description }: HandRank) => description,
  },
  fr: {
    card: (rank, suit) => `${one(rank)} de ${SUITS[suit - 1] ?? ""}`,
    winning: ", dans la main gagnante",
    hand: frenchHand,
  },
});
