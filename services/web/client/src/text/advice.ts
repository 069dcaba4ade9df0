// What the master bot would do at poker, and why: hints and the review of a hand.

import { AdviceReason } from "@croupier/sdk/tables";

import { counted } from "../format";
import { translated } from "./language";

export const advice = translated({
  en: {
    masterWould: "The master’s play",
    reasons: {
      [AdviceReason.STRONG_START]: "Good enough to raise from this seat.",
      [AdviceReason.PLAYABLE_START]: "Worth a flop at this price.",
      [AdviceReason.WEAK_START]: "Too weak a hand to play here.",
      [AdviceReason.STEAL]: "To win the blinds with a modest hand.",
      [AdviceReason.SHORT_STACK]: "Too few chips for a smaller raise.",
      [AdviceReason.VALUE]: "For value: worse hands will call.",
      [AdviceReason.PROTECTION]: "So that nobody draws for free.",
      [AdviceReason.SEMI_BLUFF]: "A draw can win now or later.",
      [AdviceReason.BLUFF]: "A bluff: better hands may fold.",
      [AdviceReason.TRAP]: "A trap, to keep worse hands in.",
      [AdviceReason.POT_CONTROL]: "To keep the pot small with a fair hand.",
      [AdviceReason.DRAW]: "To see whether the draw comes in.",
      [AdviceReason.BLUFF_CATCH]: "This hand beats the bluffs.",
      [AdviceReason.GOOD_PRICE]: "It costs little beside the pot.",
      [AdviceReason.NOTHING_TO_BET]: "Too weak a hand to bet.",
      [AdviceReason.BAD_PRICE]: "It wins too seldom for the price.",
      [AdviceReason.OPPONENT_HABIT]: "This opponent’s habits call for it.",
    },
    review: "Your decisions",
    previous: "My previous decision",
    next: "My next decision",
    decisions: (count: number) =>
      `You made ${counted(count, "decision", "decisions")} in this hand. Jump to one to see the master’s play.`,
    youChose: (number: number, count: number, move: string) =>
      `Decision ${number} of ${count}: ${move}.`,
    alike: (share: string) => `The master makes this kind of move ${share} of the time.`,
    noReview: "The master’s review did not load.",
  },
  fr: {
    masterWould: "Le jeu du maître",
    reasons: {
      [AdviceReason.STRONG_START]: "Assez forte pour relancer à cette place.",
      [AdviceReason.PLAYABLE_START]: "À ce prix, elle vaut un flop.",
      [AdviceReason.WEAK_START]: "Une main trop faible pour jouer ici.",
      [AdviceReason.STEAL]: "Pour voler les blindes avec une main modeste.",
      [AdviceReason.SHORT_STACK]: "Trop peu de jetons pour relancer moins.",
      [AdviceReason.VALUE]: "De moins bonnes mains suivront.",
      [AdviceReason.PROTECTION]: "Pour ne pas offrir de carte gratuite.",
      [AdviceReason.SEMI_BLUFF]: "Un tirage peut gagner maintenant ou plus tard.",
      [AdviceReason.BLUFF]: "Un bluff : de meilleures mains peuvent passer.",
      [AdviceReason.TRAP]: "Un piège, pour retenir de moins bonnes mains.",
      [AdviceReason.POT_CONTROL]: "Pour limiter le pot avec une main moyenne.",
      [AdviceReason.DRAW]: "Pour voir si le tirage rentre.",
      [AdviceReason.BLUFF_CATCH]: "Cette main bat les bluffs.",
      [AdviceReason.GOOD_PRICE]: "Cela coûte peu par rapport au pot.",
      [AdviceReason.NOTHING_TO_BET]: "Une main trop faible pour miser.",
      [AdviceReason.BAD_PRICE]: "Elle gagne trop rarement pour ce prix.",
      [AdviceReason.OPPONENT_HABIT]: "Les habitudes de cet adversaire y invitent.",
    },
    review: "Vos décisions",
    previous: "Ma décision précédente",
    next: "Ma décision suivante",
    decisions: (count) =>
      `Vous avez pris ${counted(count, "décision", "décisions")} dans cette main. Passez à l’une d’elles pour voir le jeu du maître.`,
    youChose: (number, count, move) => `Décision ${number} sur ${count} : ${move}.`,
    alike: (share) => `Le maître en fait autant ${share} du temps.`,
    noReview: "L’analyse du maître n’a pas pu être chargée.",
  },
});
