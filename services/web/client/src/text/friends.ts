import { counted } from "../format";
import { translated } from "./language";

export const friends = translated({
  en: {
    withRequests: (count: number) => `Friends: ${counted(count, "request", "requests")}`,
    received: "Requests to you",
    sent: "Requests you have sent",
    mine: "My friends",
    none: "Nobody yet. Find a player below, or pick one at a table or on the leaderboard.",
    online: "Online",
    offline: "Offline",
    goTo: (table: string) => `Go to ${table}`,
    goToTable: "Go to their table",
    atPrivateTable: "At a private table",
    share: "Let my friends see when I am online, and at which tables",
    aboutSharing:
      "This is off until you turn it on. Your friends choose for themselves, so some may show nothing.",

    find: "Find a player",
    startOfName: "Start of a name",
    search: "Search",
    aboutFind: "Only registered players can be found by name.",
    found: (count: number): string =>
      count > 0
        ? `${counted(count, "player", "players")} found.`
        : "No registered player’s name starts like that.",
    foundMore: (count: number) => `These are the first ${count}. Type more of the name.`,

    add: "Add as a friend",
    cancel: "Cancel my request",
    accept: "Accept",
    acceptFriend: "Accept as a friend",
    decline: "Decline",
    remove: "Remove from friends",
    askRemove: (name: string) => `Remove ${name} from your friends?`,
    aboutRemove: "To be friends again, one of you must ask and the other accept.",
    confirmRemove: "Remove",

    sendInvitation: "Send an invitation",
    aboutInvitations: "An invitation waits for a day, and carries the invite code if there is one.",
    invite: "Invite",
    invited: "Invited",
    here: "Already here",
    invitesYou: {
      table: (name: string) => `${name} invites you to a poker table.`,
      tournament: (name: string) => `${name} invites you to a poker tournament.`,
      blackjack: (name: string) => `${name} invites you to a blackjack table.`,
      roulette: (name: string) => `${name} invites you to a roulette table.`,
      match: (name: string) => `${name} invites you to a game.`,
    },
    otherInvitations: (count: number) => counted(count, "other invitation", "other invitations"),
    takeUp: "Go",
    dismiss: "Dismiss the invitation",
  },
  fr: {
    withRequests: (count) => `Amis : ${counted(count, "demande", "demandes")}`,
    received: "Demandes reçues",
    sent: "Demandes envoyées",
    mine: "Mes amis",
    none: "Personne pour l’instant. Cherchez un joueur ci-dessous, ou choisissez-en un à une table ou au classement.",
    online: "En ligne",
    offline: "Hors ligne",
    goTo: (table) => `Aller à ${table}`,
    goToTable: "Aller à sa table",
    atPrivateTable: "À une table privée",
    share: "Montrer à mes amis quand je suis en ligne, et à quelles tables",
    aboutSharing:
      "Rien n’est montré sans votre accord. Vos amis décident pour eux-mêmes : certains peuvent ne rien montrer.",

    find: "Chercher un joueur",
    startOfName: "Début d’un nom",
    search: "Chercher",
    aboutFind: "Seuls les joueurs inscrits peuvent être trouvés par leur nom.",
    found: (count) =>
      count > 0
        ? `${counted(count, "joueur trouvé", "joueurs trouvés")}.`
        : "Aucun nom de joueur inscrit ne commence ainsi.",
    foundMore: (count) => `Voici les ${count} premiers. Précisez le nom.`,

    add: "Ajouter en ami",
    cancel: "Annuler ma demande",
    accept: "Accepter",
    acceptFriend: "Accepter en ami",
    decline: "Refuser",
    remove: "Retirer de mes amis",
    askRemove: (name) => `Retirer ${name} de vos amis ?`,
    aboutRemove: "Pour redevenir amis, l’un de vous devra le demander et l’autre accepter.",
    confirmRemove: "Retirer",

    sendInvitation: "Envoyer une invitation",
    aboutInvitations:
      "Une invitation attend un jour, et contient le code d’invitation s’il y en a un.",
    invite: "Inviter",
    invited: "Envoyée",
    here: "Déjà ici",
    invitesYou: {
      table: (name) => `${name} vous invite à une table de poker.`,
      tournament: (name) => `${name} vous invite à un tournoi de poker.`,
      blackjack: (name) => `${name} vous invite à une table de blackjack.`,
      roulette: (name) => `${name} vous invite à une table de roulette.`,
      match: (name) => `${name} vous invite à une partie.`,
    },
    otherInvitations: (count) => counted(count, "autre invitation", "autres invitations"),
    takeUp: "Y aller",
    dismiss: "Écarter l’invitation",
  },
});
