import { SpotKind } from "@croupier/sdk/roulette";

import { translated } from "./language";

export const roulette = translated({
  en: {
    layout: "Betting layout",
    kinds: {
      [SpotKind.STRAIGHT]: "Number",
      [SpotKind.SPLIT]: "Split",
      [SpotKind.STREET]: "Street",
      [SpotKind.TRIO]: "Trio",
      [SpotKind.CORNER]: "Corner",
      [SpotKind.FIRST_FOUR]: "First four",
      [SpotKind.FIRST_FIVE]: "First five",
      [SpotKind.SIX_LINE]: "Six line",
      [SpotKind.DOZEN]: "Dozen",
      [SpotKind.COLUMN]: "Column",
      [SpotKind.EVEN_MONEY]: "Even money",
    },
    terms: (pays: string, min: string, max: string, edge: string) =>
      `Pays ${pays} to 1 · Bet ${min}–${max} · House edge ${edge}`,
    mine: (amount: string) => `You: ${amount}.`,
    others: (amount: string) => `Others: ${amount}.`,

    allBets: "All bets",
    kind: "Kind of bet",
    spot: "Where",
    bet: "Bet",
    pays: "Pays",
    limits: "Limits",
    edge: "House edge",
    betAmount: (amount: string) => `Bet ${amount}`,
    cannotBet: "You cannot bet now",
    aboutEdge: "The house edge is the share of a bet that you lose on average.",
    aboutTouch:
      "A chip on a line or a corner covers the numbers that meet there. On a touch screen, hold and slide to aim, and lift to bet.",
    keys: "Arrow keys move over every number, line and corner. Type a number to go to it. Enter bets a chip.",

    earlier: "Earlier numbers, newest first",
    noMemory: "Earlier numbers say nothing about the next.",

    placeBets: "Place your bets.",
    spinWhenReady: "Spin when you are ready.",
    waiting: "Ready. Waiting for the others.",
    spinning: "No more bets.",
    closesIn: (time: string) => `Betting closes in ${time}`,
    stack: "Chips",
    down: "Bet",
    expectedLoss: "Expected loss",
    returned: "Returned",
    undo: "Undo",
    clear: "Clear",
    repeat: "Repeat",
    spin: "Spin now",
    hasBet: (amount: string, ready: boolean) => `Has bet ${amount}${ready ? ", ready" : ""}`,
    noBet: "No bet",

    closed: "Betting is closed until the next round.",
    sitFirst: "Take a seat to bet.",
    noRepeat: "You have no earlier bets to repeat at this table.",
    outOfRange: (spot: string, min: string, max: string) =>
      `${spot}: your whole bet there must be from ${min} to ${max} chips.`,
  },
  fr: {
    layout: "Tapis de jeu",
    kinds: {
      [SpotKind.STRAIGHT]: "Plein",
      [SpotKind.SPLIT]: "Cheval",
      [SpotKind.STREET]: "Transversale",
      [SpotKind.TRIO]: "Trio",
      [SpotKind.CORNER]: "Carré",
      [SpotKind.FIRST_FOUR]: "Quatre premiers",
      [SpotKind.FIRST_FIVE]: "Cinq premiers",
      [SpotKind.SIX_LINE]: "Sixain",
      [SpotKind.DOZEN]: "Douzaine",
      [SpotKind.COLUMN]: "Colonne",
      [SpotKind.EVEN_MONEY]: "Chance simple",
    },
    terms: (pays, min, max, edge) =>
      `Paie ${pays} contre 1 · Mise ${min}–${max} · Avantage ${edge}`,
    mine: (amount) => `Vous : ${amount}.`,
    others: (amount) => `Les autres : ${amount}.`,

    allBets: "Les mises",
    kind: "Type de mise",
    spot: "Emplacement",
    bet: "Mise",
    pays: "Gain",
    limits: "Limites",
    edge: "Avantage",
    betAmount: (amount) => `Miser ${amount}`,
    cannotBet: "Vous ne pouvez pas miser",
    aboutEdge: "L’avantage de la maison est la part d’une mise que vous perdez en moyenne.",
    aboutTouch:
      "Un jeton posé sur une ligne ou un coin couvre les numéros qui s’y touchent. Sur un écran tactile, glissez le doigt pour viser, et levez-le pour miser.",
    keys: "Les flèches parcourent chaque numéro, ligne et coin. Tapez un numéro pour y aller. Entrée mise un jeton.",

    earlier: "Numéros sortis, du plus récent au plus ancien",
    noMemory: "Les numéros sortis ne disent rien du prochain.",

    placeBets: "Faites vos jeux.",
    spinWhenReady: "Lancez quand vous voulez.",
    waiting: "En attente des autres joueurs.",
    spinning: "Rien ne va plus.",
    closesIn: (time) => `Fin des mises dans ${time}`,
    stack: "Jetons",
    down: "Mise",
    expectedLoss: "Perte moyenne",
    returned: "Rendu",
    undo: "Annuler",
    clear: "Retirer",
    repeat: "Répéter",
    spin: "Lancer",
    hasBet: (amount, ready) => `A misé ${amount}${ready ? ", a fini" : ""}`,
    noBet: "Pas de mise",

    closed: "Les mises sont closes jusqu’au prochain coup.",
    sitFirst: "Prenez une place pour miser.",
    noRepeat: "Vous n’avez pas de mises précédentes à répéter à cette table.",
    outOfRange: (spot, min, max) =>
      `${spot} : votre mise totale doit y être de ${min} à ${max} jetons.`,
  },
});
