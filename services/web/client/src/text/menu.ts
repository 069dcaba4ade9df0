import { translated } from "./language";

export const menu = translated({
  en: {
    tagline:
      "An honest casino. The chips are free, the deals can be checked, and the odds are on show.",
    label: "Menu",
    welcome: "Welcome, ",
    backToGame: "Back to the game",
    escape: "Esc",
    noArcade: "The arcade’s games cannot be listed.",
    screens: {
      poker: { title: "Texas Hold’em", text: "Against people and bots, with deals you can check" },
      tournaments: { title: "Tournaments", text: "Play until one player has every chip" },
      blackjack: { title: "Blackjack", text: "See what each choice is worth" },
      roulette: { title: "Roulette", text: "Every bet, with its odds" },
      slots: { title: "Slots", text: "The odds are on the machine" },
      friends: { title: "Friends", text: "Who is here, and where" },
      leaderboard: { title: "Leaderboard", text: "Where you stand" },
      hands: { title: "My hands", text: "Replay and verify" },
      statement: { title: "My statement", text: "Every chip, in and out" },
      report: { title: "My report", text: "What play has cost you" },
      limits: { title: "My limits", text: "Cap losses, or take a break" },
      account: { title: "My account", text: "Picture, password and data" },
    },
    /** The games that the ledger knows, by its names for them. */
    games: {
      holdem: "Hold’em",
      tournament: "Tournaments",
      blackjack: "Blackjack",
      roulette: "Roulette",
      slots: "Slots",
    },
  },
  fr: {
    tagline:
      "Un casino honnête. Les jetons sont gratuits, les donnes vérifiables et les chances affichées.",
    label: "Menu",
    welcome: "Bienvenue, ",
    backToGame: "Retour au jeu",
    escape: "Échap",
    noArcade: "La liste des jeux d’arcade est indisponible.",
    screens: {
      poker: {
        title: "Texas Hold’em",
        text: "Contre des joueurs et des robots, avec des donnes vérifiables",
      },
      tournaments: { title: "Tournois", text: "Jusqu’à ce qu’un joueur ait tous les jetons" },
      blackjack: { title: "Blackjack", text: "Voyez ce que vaut chaque choix" },
      roulette: { title: "Roulette", text: "Chaque mise, avec ses chances" },
      slots: { title: "Machines à sous", text: "Les chances sont sur la machine" },
      friends: { title: "Amis", text: "Qui est là, et où" },
      leaderboard: { title: "Classement", text: "Votre rang" },
      hands: { title: "Mes mains", text: "Revoir et vérifier" },
      statement: { title: "Mon relevé", text: "Chaque jeton, entré ou sorti" },
      report: { title: "Mon bilan", text: "Ce que le jeu vous a coûté" },
      limits: { title: "Mes limites", text: "Plafonner les pertes, ou faire une pause" },
      account: { title: "Mon compte", text: "Image, mot de passe et données" },
    },
    games: {
      holdem: "Hold’em",
      tournament: "Tournois",
      blackjack: "Blackjack",
      roulette: "Roulette",
      slots: "Machines à sous",
    },
  },
});
