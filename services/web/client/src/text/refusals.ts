// Why a call was refused, by its reason. docs/front-end/api.md lists the reasons and parameters.

import type { KnownReason, ReasonParameters } from "@croupier/sdk/reasons";

import { chips, counted, when } from "../format";
import { translated } from "./language";

type Wordings<R extends KnownReason> = {
  [K in R]: string | ((given: ReasonParameters[K]) => string);
};

/** Keeps the reasons that English lists, so that every other language must have them too. */
function reasons<R extends KnownReason>(texts: Wordings<R>): Wordings<R> {
  return texts;
}

const n = (digits: string) => chips(BigInt(digits));
const at = (time: string) => when(new Date(time));

export const refusals = translated({
  en: {
    unreachable: "The casino cannot be reached.",
    busy: "The casino is busy. Try again in a moment.",
    other: (reason: string) => `The casino could not do that (${reason}).`,
    slowDown: (wait?: string) => `That was too fast. Try again in ${wait ?? "a moment"}.`,
    maintenance: (words: string) =>
      `Play has stopped for maintenance${words && `: ${words.replace(/\.$/, "")}`}.`,
    backAt: (time: string) => `It should go on at ${time}.`,
    fields: {
      name: "The name",
      text: "The message",
      comment: "The comment",
      bot_count: "The number of bots",
      seat_count: "The number of seats",
      big_blind: "The big blind",
      buy_in: "The buy-in",
      min_buy_in: "The smallest buy-in",
      max_entries: "The number of players",
      min_entries: "The number of players",
      starting_stack: "The starting stack",
      level_duration: "The length of a level",
      late_entry_levels: "The number of levels of late entry",
      reentries: "The number of re-entries",
      start_time: "The time of the start",
      amount: "The amount",
      duration: "The length of time",
      invite_code: "The invite code",
      client_seed: "Your seed",
      reset_code: "The reset code",
      other: "That value",
    },
    problems: {
      empty: "cannot be empty",
      hidden_character: "has an invisible character",
      stray_marks: "has too many accents",
      other: "is not valid",
    },
    /** Two settings that do not go together, by the `field` and the `other_field`. */
    clashes: {
      "level_duration starting_stack":
        "The tournament would last too long. Shorten the levels, or lower the starting stack.",
      "reentries late_entry_levels": "Re-entries need at least one level of late entry.",
    },
    tooLong: (max: string) => `can have at most ${n(max)} characters`,
    between: (min: string, max: string) => `must be from ${min} to ${max}`,
    atLeast: (min: string) => `must be at least ${min}`,
    atMost: (max: string) => `must be at most ${max}`,
    reasons: reasons({
      ACCOUNT_BANNED: "This account is banned.",
      ACCOUNT_CLOSED: "This account is closed.",
      ACCOUNT_DELETED: "This account has been deleted.",
      ALREADY_ENTERED: "You are already in this tournament.",
      ALREADY_REGISTERED: "You are already registered.",
      ALREADY_SEATED: "You already have a seat here.",
      ALREADY_STARTED: "The game has started.",
      BALANCE_LIMIT_EXCEEDED: ({ limit }) => `A wallet can hold or owe at most ${n(limit)} chips.`,
      BETTING_CLOSED: "Betting has closed for this round.",
      BET_OUT_OF_RANGE: ({ min, max }) => `That bet must be from ${n(min)} to ${n(max)} chips.`,
      BONUS_CLAIMED: ({ next_time }) =>
        `You have taken this today, and cannot again before ${at(next_time)}.`,
      BOTS_IN_HAND: "A bot will give you its seat when this hand ends. Try again then.",
      BOT_WINNINGS_LIMIT_REACHED: ({ limit }) =>
        `You have won the day’s limit of ${n(limit)} chips from bots. You can sit with them again after midnight, UTC.`,
      BOUT_PASSED: "That game is already over.",
      BUY_IN_INVALID: ({ min, max }) =>
        min === max
          ? `You must bring ${n(min)} chips.`
          : `You can bring from ${n(min)} to ${n(max)} chips.`,
      BUY_IN_PENDING: "Your last buy-in is still on its way.",
      CELL_TAKEN: "That cell is taken.",
      CHAT_DISABLED: "Chat is switched off.",
      COMMITMENT_PASSED: "The seed has changed. Try again.",
      CREDENTIALS_WRONG: "The name or the password is wrong.",
      ENTRY_CLOSED: "It is too late to enter this tournament.",
      FEATURE_DISABLED: "This casino has switched that off.",
      FRIEND_REQUEST_NOT_FOUND: "That request has been withdrawn.",
      GAME_NOT_FOUND: "This casino does not offer that game.",
      HAND_NOT_FOUND: "There is no such hand, or it is not yours to see.",
      HINTS_NOT_ALLOWED: "There are no hints here.",
      ILLEGAL_ACTION: "The rules do not allow that now.",
      ILLEGAL_AMOUNT: ({ min, max }) =>
        min ? `The smallest bet is ${n(min)}.` : `The largest bet is ${n(max ?? "0")}.`,
      INSUFFICIENT_CHIPS: ({ needed }) =>
        needed ? `You need ${n(needed)} chips in your wallet.` : "You have too few chips.",
      INTERNAL: "Something went wrong at the casino.",
      LEAVING: "You are leaving this table.",
      LOSS_LIMIT_REACHED: ({ remaining, at_risk }) =>
        `Your loss limit lets you risk ${counted(BigInt(remaining), "more chip", "more chips")}` +
        (at_risk ? `, and this would risk ${n(at_risk)}.` : "."),
      MACHINE_CHANGED: "This machine has changed. Look at its odds again.",
      MACHINE_NOT_FOUND: "This casino has no such machine.",
      MATCH_CLOSED: "This game has closed.",
      MATCH_FULL: "Every seat in this game is taken.",
      MATCH_NOT_FOUND: "No game matches that. Check the invite code.",
      MUTED: ({ end_time }) =>
        end_time
          ? `You cannot chat until ${at(end_time)}.`
          : "You cannot chat while so many players block you.",
      NAME_TAKEN: "Another player has that name.",
      NOT_A_BOT: "That bot has already left.",
      NOT_A_GUEST: "That player has already left.",
      NOT_ENDED: "The game has not ended.",
      NOT_ENTERED: "You are not in this tournament.",
      NOT_FRIENDS: "That player is not your friend.",
      NOT_HOST: "Only the host can do that.",
      NOT_IN_HAND: "You are not in this hand.",
      NOT_PLAYING: "No game is being played.",
      NOT_REGISTERED: "Register first.",
      NOT_SEATED: "You have no seat here.",
      NOT_WAITING: "You are not on the waiting list.",
      NOT_YOUR_TURN: "It is not your turn.",
      NO_BETS: "You have no bets for that.",
      NO_CHIPS: "You have no chips at this table. Buy in first.",
      NO_REENTRY_LEFT: "You cannot enter this tournament again.",
      NO_SUCH_SPOT: "This table has no such bet.",
      ON_BREAK: ({ end_time }) => `You are on a break until ${at(end_time)}.`,
      OPPONENT_LEFT: "Your opponent has left.",
      PAGE_TOKEN_INVALID: "That page is out of date.",
      PASSWORD_INVALID: ({ min, max }) => `A password has from ${min} to ${n(max)} characters.`,
      PASSWORD_NOT_SET: "This account has no password.",
      PLAYER_BLOCKED: "You have blocked that player. Unblock them first.",
      PLAYER_NOT_FOUND: "There is no such player.",
      REFRESH_TOKEN_INVALID: "This casino no longer knows your session.",
      REFRESH_TOKEN_REUSED: "Your session was used from somewhere else, so it was ended.",
      REMOVED_BY_HOST: "The host has removed you from this table.",
      RENAME_TOO_SOON: ({ next_time }) =>
        `You cannot change your name again until ${at(next_time)}.`,
      RESCUE_NOT_NEEDED: ({ limit }) =>
        `Rescue chips are for a player who has fewer than ${n(limit)} in all.`,
      RESET_CODE_INVALID: "That reset code is wrong, used or expired.",
      ROUND_NOT_FOUND: "There is no such round among those that you bet on.",
      SEAT_TAKEN: "Someone has just taken that seat.",
      SEED_NOT_FOUND: "That seed is not one of yours.",
      SEED_NOT_REVEALED: "That seed is still secret. Change it to reveal it.",
      SESSION_ENDED: "Your session has expired, or was ended from another device.",
      STACK_FULL: ({ max_buy_in }) => `You already have the most allowed, ${n(max_buy_in)} chips.`,
      STACK_TOO_SMALL: ({ stack }) => `That is more than the ${n(stack)} that you have here.`,
      STAKE_CLOSED: "You have already left this table.",
      STAKE_LIMIT_EXCEEDED: ({ limit }) => `You can bring at most ${n(limit)} chips to a table.`,
      STRADDLE_NOT_ALLOWED: "This table allows no straddles.",
      TABLE_CLOSED: "This table is closing.",
      TABLE_FULL: "Every seat at this table is taken.",
      TABLE_NOT_FOUND: "No table matches that. Check the invite code.",
      TABLE_NOT_FULL: "A seat is free, so you need not wait.",
      TIMED_OUT: "The casino did not answer in time. It may have done this all the same.",
      TOKEN_REVOKED: "Your session has been ended.",
      TOO_MANY_BETS: ({ limit }) => `You can place at most ${n(limit)} bets in a round.`,
      TOO_MANY_BLOCKS: ({ limit }) => `You can block at most ${n(limit)} players.`,
      TOO_MANY_FRIENDS: ({ limit }) =>
        `You can have at most ${n(limit)} friends and requests sent.`,
      TOO_MANY_MATCHES: ({ limit }) => `You can have at most ${n(limit)} games. Leave one first.`,
      TOO_MANY_REPORTS: ({ limit }) => `You already have ${n(limit)} reports waiting.`,
      TOO_MANY_SEATS: ({ limit }) =>
        `You can sit at ${counted(BigInt(limit), "table", "tables")} at most. An entry to a tournament counts as one.`,
      TOO_MANY_STREAMS: "The casino is open in too many tabs. Close one.",
      TOO_MANY_TOURNAMENTS: ({ limit }) =>
        `You can host at most ${n(limit)} tournaments at a time.`,
      TOURNAMENT_FULL: "This tournament is full.",
      TOURNAMENT_NOT_FOUND: "No tournament matches that. Check the invite code.",
      TOURNAMENT_OVER: "This tournament has ended.",
      TOURNAMENT_TABLE: "Only the tournament gives out seats and chips at this table.",
      TURN_PASSED: "That turn is over.",
      UPGRADE_NOT_FINISHED: "This will work once the casino has finished its upgrade.",
      WAITING_LIST_FULL: "The waiting list is full.",
    }),
  },
  fr: {
    unreachable: "Le casino est injoignable.",
    busy: "Le casino est occupé. Réessayez dans un instant.",
    other: (reason) => `Le casino n’a pas pu le faire (${reason}).`,
    slowDown: (wait) => `C’est trop rapide. Réessayez dans ${wait ?? "un instant"}.`,
    maintenance: (words) =>
      `Le jeu est suspendu pour maintenance${words && ` : ${words.replace(/\.$/, "")}`}.`,
    backAt: (time) => `Reprise prévue le ${time}.`,
    fields: {
      name: "Le nom",
      text: "Le message",
      comment: "Le commentaire",
      bot_count: "Le nombre de robots",
      seat_count: "Le nombre de places",
      big_blind: "La grosse blinde",
      buy_in: "La cave",
      min_buy_in: "La cave minimale",
      max_entries: "Le nombre de joueurs",
      min_entries: "Le nombre de joueurs",
      starting_stack: "Le tapis de départ",
      level_duration: "La durée d’un niveau",
      late_entry_levels: "Le nombre de niveaux d’entrée tardive",
      reentries: "Le nombre de retours permis",
      start_time: "L’heure du début",
      amount: "Le montant",
      duration: "La durée",
      invite_code: "Le code d’invitation",
      client_seed: "Votre graine",
      reset_code: "Le code de réinitialisation",
      other: "Cette valeur",
    },
    problems: {
      empty: "ne peut pas être vide",
      hidden_character: "contient un caractère invisible",
      stray_marks: "contient trop d’accents",
      other: "n’est pas valide",
    },
    clashes: {
      "level_duration starting_stack":
        "Le tournoi durerait trop longtemps. Raccourcissez les niveaux, ou baissez le tapis de départ.",
      "reentries late_entry_levels":
        "Pour permettre des retours, il faut au moins un niveau d’entrée tardive.",
    },
    tooLong: (max) => `ne peut pas dépasser ${n(max)} caractères`,
    between: (min, max) => `doit être entre ${min} et ${max}`,
    atLeast: (min) => `doit être d’au moins ${min}`,
    atMost: (max) => `ne peut pas dépasser ${max}`,
    reasons: {
      ACCOUNT_BANNED: "Ce compte est banni.",
      ACCOUNT_CLOSED: "Ce compte est fermé.",
      ACCOUNT_DELETED: "Ce compte a été supprimé.",
      ALREADY_ENTERED: "Vous participez déjà à ce tournoi.",
      ALREADY_REGISTERED: "Vous avez déjà un compte.",
      ALREADY_SEATED: "Vous avez déjà une place ici.",
      ALREADY_STARTED: "La partie a commencé.",
      BALANCE_LIMIT_EXCEEDED: ({ limit }) =>
        `Un portefeuille peut contenir ou devoir au plus ${n(limit)} jetons.`,
      BETTING_CLOSED: "Les mises sont closes pour ce coup.",
      BET_OUT_OF_RANGE: ({ min, max }) => `Cette mise doit être de ${n(min)} à ${n(max)} jetons.`,
      BONUS_CLAIMED: ({ next_time }) =>
        `Vous l’avez déjà pris aujourd’hui. Pas de nouveau avant le ${at(next_time)}.`,
      BOTS_IN_HAND: "Un robot vous cédera sa place à la fin de cette main. Réessayez alors.",
      BOT_WINNINGS_LIMIT_REACHED: ({ limit }) =>
        `Vous avez atteint le plafond du jour, ${n(limit)} jetons gagnés contre les robots. Vous pourrez les affronter après minuit UTC.`,
      BOUT_PASSED: "Cette partie est déjà terminée.",
      BUY_IN_INVALID: ({ min, max }) =>
        min === max
          ? `Vous devez apporter ${n(min)} jetons.`
          : `Vous pouvez apporter de ${n(min)} à ${n(max)} jetons.`,
      BUY_IN_PENDING: "Votre dernière cave est encore en route.",
      CELL_TAKEN: "Cette case est prise.",
      CHAT_DISABLED: "La discussion est désactivée.",
      COMMITMENT_PASSED: "La graine a changé. Réessayez.",
      CREDENTIALS_WRONG: "Le nom ou le mot de passe est incorrect.",
      ENTRY_CLOSED: "Les inscriptions à ce tournoi sont closes.",
      FEATURE_DISABLED: "Ce casino a désactivé cette fonction.",
      FRIEND_REQUEST_NOT_FOUND: "Cette demande a été retirée.",
      GAME_NOT_FOUND: "Ce casino ne propose pas ce jeu.",
      HAND_NOT_FOUND: "Cette main n’existe pas, ou vous n’y avez pas accès.",
      HINTS_NOT_ALLOWED: "Il n’y a pas de conseils ici.",
      ILLEGAL_ACTION: "Les règles ne le permettent pas maintenant.",
      ILLEGAL_AMOUNT: ({ min, max }) =>
        min ? `La mise minimale est de ${n(min)}.` : `La mise maximale est de ${n(max ?? "0")}.`,
      INSUFFICIENT_CHIPS: ({ needed }) =>
        needed
          ? `Il vous faut ${n(needed)} jetons dans votre portefeuille.`
          : "Vous n’avez pas assez de jetons.",
      INTERNAL: "Le casino a rencontré un problème.",
      LEAVING: "Vous quittez cette table.",
      LOSS_LIMIT_REACHED: ({ remaining, at_risk }) =>
        `Votre limite de pertes vous laisse risquer ${counted(BigInt(remaining), "jeton", "jetons")}` +
        (at_risk ? `, et ceci en risquerait ${n(at_risk)}.` : "."),
      MACHINE_CHANGED: "Cette machine a changé. Consultez à nouveau ses probabilités.",
      MACHINE_NOT_FOUND: "Ce casino n’a pas cette machine.",
      MATCH_CLOSED: "Cette partie est fermée.",
      MATCH_FULL: "Toutes les places de cette partie sont prises.",
      MATCH_NOT_FOUND: "Aucune partie ne correspond. Vérifiez le code d’invitation.",
      MUTED: ({ end_time }) =>
        end_time
          ? `Vous ne pouvez pas discuter avant le ${at(end_time)}.`
          : "Vous ne pouvez pas discuter tant qu’autant de joueurs vous bloquent.",
      NAME_TAKEN: "Un autre joueur porte ce nom.",
      NOT_A_BOT: "Ce robot est déjà parti.",
      NOT_A_GUEST: "Ce joueur est déjà parti.",
      NOT_ENDED: "La partie n’est pas terminée.",
      NOT_ENTERED: "Vous ne participez pas à ce tournoi.",
      NOT_FRIENDS: "Ce joueur ne fait pas partie de vos amis.",
      NOT_HOST: "Seul l’hôte peut le faire.",
      NOT_IN_HAND: "Vous ne jouez pas cette main.",
      NOT_PLAYING: "Aucune partie n’est en cours.",
      NOT_REGISTERED: "Créez d’abord un compte.",
      NOT_SEATED: "Vous n’avez pas de place ici.",
      NOT_WAITING: "Vous n’êtes pas sur la liste d’attente.",
      NOT_YOUR_TURN: "Ce n’est pas votre tour.",
      NO_BETS: "Vous n’avez aucune mise pour cela.",
      NO_CHIPS: "Vous n’avez pas de jetons à cette table. Recavez d’abord.",
      NO_REENTRY_LEFT: "Vous ne pouvez plus vous réinscrire à ce tournoi.",
      NO_SUCH_SPOT: "Cette mise n’existe pas à cette table.",
      ON_BREAK: ({ end_time }) => `Vous êtes en pause jusqu’au ${at(end_time)}.`,
      OPPONENT_LEFT: "Votre adversaire est parti.",
      PAGE_TOKEN_INVALID: "Cette page est périmée.",
      PASSWORD_INVALID: ({ min, max }) =>
        `Un mot de passe compte de ${min} à ${n(max)} caractères.`,
      PASSWORD_NOT_SET: "Ce compte n’a pas de mot de passe.",
      PLAYER_BLOCKED: "Vous avez bloqué ce joueur. Débloquez-le d’abord.",
      PLAYER_NOT_FOUND: "Ce joueur n’existe pas.",
      REFRESH_TOKEN_INVALID: "Ce casino ne reconnaît plus votre session.",
      REFRESH_TOKEN_REUSED: "Votre session a été utilisée ailleurs, elle a donc été fermée.",
      REMOVED_BY_HOST: "L’hôte vous a retiré de cette table.",
      RENAME_TOO_SOON: ({ next_time }) =>
        `Vous ne pouvez pas changer de nom avant le ${at(next_time)}.`,
      RESCUE_NOT_NEEDED: ({ limit }) =>
        `Les jetons de secours sont réservés à qui en a moins de ${n(limit)} en tout.`,
      RESET_CODE_INVALID: "Ce code de réinitialisation est incorrect, déjà utilisé ou expiré.",
      ROUND_NOT_FOUND: "Ce coup ne figure pas parmi ceux où vous avez misé.",
      SEAT_TAKEN: "Quelqu’un vient de prendre cette place.",
      SEED_NOT_FOUND: "Cette graine n’est pas l’une des vôtres.",
      SEED_NOT_REVEALED: "Cette graine est encore secrète. Changez-la pour la révéler.",
      SESSION_ENDED: "Votre session a expiré, ou a été fermée depuis un autre appareil.",
      STACK_FULL: ({ max_buy_in }) => `Vous avez déjà le maximum permis, ${n(max_buy_in)} jetons.`,
      STACK_TOO_SMALL: ({ stack }) => `C’est plus que ce que vous avez ici : ${n(stack)}.`,
      STAKE_CLOSED: "Vous avez déjà quitté cette table.",
      STAKE_LIMIT_EXCEEDED: ({ limit }) =>
        `Vous pouvez apporter au plus ${n(limit)} jetons à une table.`,
      STRADDLE_NOT_ALLOWED: "Cette table n’autorise pas le straddle.",
      TABLE_CLOSED: "Cette table ferme.",
      TABLE_FULL: "Toutes les places de cette table sont prises.",
      TABLE_NOT_FOUND: "Aucune table ne correspond. Vérifiez le code d’invitation.",
      TABLE_NOT_FULL: "Une place est libre : inutile d’attendre.",
      TIMED_OUT: "Le casino n’a pas répondu à temps. Il l’a peut-être fait malgré tout.",
      TOKEN_REVOKED: "Votre session a été fermée.",
      TOO_MANY_BETS: ({ limit }) => `Vous pouvez placer au plus ${n(limit)} mises par coup.`,
      TOO_MANY_BLOCKS: ({ limit }) => `Vous pouvez bloquer au plus ${n(limit)} joueurs.`,
      TOO_MANY_FRIENDS: ({ limit }) =>
        `Vous pouvez avoir au plus ${n(limit)} amis et demandes envoyées.`,
      TOO_MANY_MATCHES: ({ limit }) =>
        `Vous pouvez avoir au plus ${n(limit)} parties. Quittez-en une d’abord.`,
      TOO_MANY_REPORTS: ({ limit }) => `Vous avez déjà ${n(limit)} signalements en attente.`,
      TOO_MANY_SEATS: ({ limit }) =>
        `Vous pouvez jouer à ${counted(BigInt(limit), "table", "tables")} au plus. Un tournoi compte pour une table.`,
      TOO_MANY_STREAMS: "Le casino est ouvert dans trop d’onglets. Fermez-en un.",
      TOO_MANY_TOURNAMENTS: ({ limit }) =>
        `Vous pouvez organiser au plus ${n(limit)} tournois à la fois.`,
      TOURNAMENT_FULL: "Ce tournoi est complet.",
      TOURNAMENT_NOT_FOUND: "Aucun tournoi ne correspond. Vérifiez le code d’invitation.",
      TOURNAMENT_OVER: "Ce tournoi est terminé.",
      TOURNAMENT_TABLE: "À cette table, seul le tournoi attribue les places et les jetons.",
      TURN_PASSED: "Ce tour est passé.",
      UPGRADE_NOT_FINISHED: "Ceci fonctionnera quand le casino aura terminé sa mise à jour.",
      WAITING_LIST_FULL: "La liste d’attente est pleine.",
    },
  },
});
