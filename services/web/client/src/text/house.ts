// What blackjack and roulette share: the lobby, the rules, seats and past rounds.

import { Color } from "@croupier/sdk/roulette";
import { Doubling, Wheel } from "@croupier/sdk/tables";

import { counted } from "../format";
import { translated } from "./language";

export const house = translated({
  en: {
    about: {
      blackjack:
        "Get nearer to 21 than the dealer, without going over. Each edge is worked out from its table’s own rules.",
      roulette:
        "Bet on where the ball will land. No system of betting changes what the house keeps of each chip.",
    },
    players: (count: number) => counted(count, "player", "players"),
    occupancy: (people: number, seats: number) =>
      `${counted(people, "person", "people")} in ${counted(seats, "seat", "seats")}`,
    bets: (min: string, max: string) => `Bets ${min} to ${max}`,
    straightBets: (min: string, max: string) => `${min} to ${max} on a number`,
    edge: (share: string) => `House edge ${share}`,
    blackjackCosts: (cost: string) =>
      `With no mistakes, you lose ${cost} on average for every 100 that you bet.`,
    blackjackGains: (gain: string) =>
      `With no mistakes, you win ${gain} on average for every 100 that you bet.`,
    rouletteCosts: (cost: string) => `You lose ${cost} on average for every 100 that you bet.`,

    pays: (wins: number, bet: number) => `Blackjack pays ${wins} to ${bet}`,
    decks: (count: number) => `${counted(count, "deck", "decks")}, shuffled every round`,
    hitsSoft17: "Dealer hits soft 17",
    standsOn17: "Dealer stands on every 17",
    peeks: "Dealer checks for blackjack first",
    noPeek: "A dealer’s blackjack takes doubles and splits too",
    doubling: {
      [Doubling.ANY_TWO]: "Double on any two cards",
      [Doubling.NINE_TO_ELEVEN]: "Double on 9 to 11",
      [Doubling.TEN_OR_ELEVEN]: "Double on 10 or 11",
    },
    doubleAfterSplit: "Double after a split",
    noDoubleAfterSplit: "No double after a split",
    splits: (hands: number) => `Split to ${hands} hands`,
    noSplits: "No splits",
    hitSplitAces: "Split aces play on",
    oneCardOnAces: "One card on split aces",
    resplitAces: "Aces can be split again",
    surrender: "Late surrender",
    noSurrender: "No surrender",
    wheels: {
      [Wheel.SINGLE_ZERO]: "One zero",
      [Wheel.DOUBLE_ZERO]: "Two zeros",
      [Wheel.LA_PARTAGE]: "One zero, with la partage",
    },
    partage: "Zero takes only half of an even-money bet, which halves its edge",
    firstFive: "The bet on the first five numbers has a higher edge",
    colors: { [Color.RED]: "red", [Color.BLACK]: "black" },

    chip: "Chip",
    away: "Away",
    sitOut: "Sit out",
    leave: "Leave the table",
    betStands: {
      blackjack:
        "Your bet stands, and your hand takes no more cards. Your chips go back to your wallet when the round ends.",
      roulette: "Your bets stand. Your chips go back to your wallet after the spin.",
    },
    willLeave: "You leave when this round ends.",
    autoTopUp: (amount: string) => `Top me up to ${amount} from my wallet after each round`,
    tooFewChips: (min: string) => `The smallest bet here is ${min}.`,
    timedOut: "You were sat out, as two rounds in a row went by without you.",
    stopped: "No round can start now.",
    voided: "After a server failure, the round in play was cancelled and its bets returned.",
    dealFailed: "A round failed its check.",

    youWin: (amount: string) => `You win ${amount}.`,
    youLose: (amount: string) => `You lose ${amount}.`,
    youBreakEven: "You break even.",
    result: (name: string, net: number, amount: string) =>
      net === 0 ? `${name} breaks even` : `${name} ${net > 0 ? "wins" : "loses"} ${amount}`,
    ballLands: (pocket: string) => `The ball lands on ${pocket}`,

    myRounds: "My rounds",
    noRounds: "You have not played a round yet.",
    seeLast: (status: string) => `See your last round: ${status}`,
    ballLandedOn: "The ball landed on",
    betAndNet: (bet: string, net: string) => `Bet ${bet}, result ${net}`,
    spots: {
      red: "Red",
      black: "Black",
      odd: "Odd",
      even: "Even",
      low: "1 to 18",
      high: "19 to 36",
      "dozen-1": "1 to 12",
      "dozen-2": "13 to 24",
      "dozen-3": "25 to 36",
      "column-1": "Column 1",
      "column-2": "Column 2",
      "column-3": "Column 3",
    },
    verified: "The server fixed its seed before it saw yours, and the two give this round.",
    commitment: "The commitment, shown before any bet:",
    seed: "The server’s seed, shown afterwards:",
    download: "Download the round and its proof",
    checkWith: "To check the file, give it to",
  },
  fr: {
    about: {
      blackjack:
        "Approchez 21 de plus près que le croupier, sans dépasser. Chaque avantage est calculé d’après les règles de sa table.",
      roulette:
        "Misez sur la case où tombera la bille. Aucune martingale ne change ce que la maison garde de chaque jeton.",
    },
    players: (count) => counted(count, "joueur", "joueurs"),
    occupancy: (people, seats) =>
      `${counted(people, "personne", "personnes")} pour ${counted(seats, "place", "places")}`,
    bets: (min, max) => `Mises de ${min} à ${max}`,
    straightBets: (min, max) => `De ${min} à ${max} sur un numéro`,
    edge: (share) => `${share} pour la maison`,
    blackjackCosts: (cost) => `Sans erreur, vous perdez en moyenne ${cost} pour 100 misés.`,
    blackjackGains: (gain) => `Sans erreur, vous gagnez en moyenne ${gain} pour 100 misés.`,
    rouletteCosts: (cost) => `Vous perdez en moyenne ${cost} pour 100 misés.`,

    pays: (wins, bet) => `Le blackjack paie ${wins} pour ${bet}`,
    decks: (count) => `${counted(count, "jeu battu", "jeux battus")} à chaque coup`,
    hitsSoft17: "Le croupier tire à 17 souple",
    standsOn17: "Le croupier reste à 17",
    peeks: "Le croupier vérifie d’abord son blackjack",
    noPeek: "Son blackjack prend aussi les mises doublées ou séparées",
    doubling: {
      [Doubling.ANY_TWO]: "Double sur deux cartes quelconques",
      [Doubling.NINE_TO_ELEVEN]: "Double de 9 à 11",
      [Doubling.TEN_OR_ELEVEN]: "Double à 10 ou 11",
    },
    doubleAfterSplit: "Double après séparation",
    noDoubleAfterSplit: "Pas de double après séparation",
    splits: (hands) => `Séparation jusqu’à ${hands} mains`,
    noSplits: "Pas de séparation",
    hitSplitAces: "Les as séparés peuvent tirer",
    oneCardOnAces: "Une seule carte sur les as séparés",
    resplitAces: "Les as se séparent de nouveau",
    surrender: "Abandon tardif",
    noSurrender: "Pas d’abandon",
    wheels: {
      [Wheel.SINGLE_ZERO]: "Un zéro",
      [Wheel.DOUBLE_ZERO]: "Deux zéros",
      [Wheel.LA_PARTAGE]: "Un zéro, avec partage",
    },
    partage:
      "Le zéro ne prend que la moitié d’une chance simple, dont l’avantage est réduit de moitié",
    firstFive: "La mise sur les cinq premiers numéros laisse plus à la maison",
    colors: { [Color.RED]: "rouge", [Color.BLACK]: "noir" },

    chip: "Jeton",
    away: "Absent",
    sitOut: "Faire une pause",
    leave: "Quitter la table",
    betStands: {
      blackjack:
        "Votre mise reste en jeu, et votre main ne tire plus. Vos jetons retournent au portefeuille à la fin du coup.",
      roulette: "Vos mises restent en jeu. Vos jetons retournent au portefeuille après le tirage.",
    },
    willLeave: "Vous partez à la fin de ce coup.",
    autoTopUp: (amount) => `Compléter à ${amount} depuis mon portefeuille après chaque coup`,
    tooFewChips: (min) => `La mise minimale est ici de ${min}.`,
    timedOut: "Vous êtes en pause : deux coups de suite se sont joués sans vous.",
    stopped: "Aucun coup ne peut commencer.",
    voided: "Après une panne du serveur, le coup en cours a été annulé et ses mises rendues.",
    dealFailed: "Un coup a échoué à sa vérification.",

    youWin: (amount) => `Vous gagnez ${amount}.`,
    youLose: (amount) => `Vous perdez ${amount}.`,
    youBreakEven: "Ni gain ni perte.",
    result: (name, net, amount) =>
      net === 0 ? `${name} ne gagne ni ne perd` : `${name} ${net > 0 ? "gagne" : "perd"} ${amount}`,
    ballLands: (pocket) => `La bille tombe sur le ${pocket}`,

    myRounds: "Mes coups",
    noRounds: "Vous n’avez encore joué aucun coup.",
    seeLast: (status) => `Voir votre dernier coup : ${status}`,
    ballLandedOn: "La bille est tombée sur le",
    betAndNet: (bet, net) => `Mise ${bet}, résultat ${net}`,
    spots: {
      red: "Rouge",
      black: "Noir",
      odd: "Impair",
      even: "Pair",
      low: "1 à 18",
      high: "19 à 36",
      "dozen-1": "1 à 12",
      "dozen-2": "13 à 24",
      "dozen-3": "25 à 36",
      "column-1": "Colonne 1",
      "column-2": "Colonne 2",
      "column-3": "Colonne 3",
    },
    verified: "Le serveur a fixé sa graine avant de voir la vôtre, et les deux donnent ce coup.",
    commitment: "L’engagement, montré avant toute mise :",
    seed: "La graine du serveur, montrée ensuite :",
    download: "Télécharger le coup et sa preuve",
    checkWith: "Pour vérifier le fichier, donnez-le à",
  },
});
