import { AbuseKind } from "@croupier/sdk/accounts";

import { translated } from "./language";

export const people = translated({
  en: {
    about: (name: string) => `About ${name}`,
    block: "Block this player",
    blockFriend: "Block, and end the friendship",
    blocked:
      "You will not see their chat, requests or invitations. You can unblock them in your account.",
    unblock: "Unblock this player",
    reportMessage: "Report this message",
    reportPlayer: "Report this player",
    reportTitle: (name: string) => `Report ${name}`,
    what: "What happened",
    kinds: {
      [AbuseKind.CHAT]: "Abusive chat",
      [AbuseKind.PROFILE]: "An offensive name",
      [AbuseKind.SPAM]: "Advertising or flooding",
      [AbuseKind.CHEATING]: "Cheating",
      [AbuseKind.UNSPECIFIED]: "Something else",
    },
    comment: "Comment, if you like",
    send: "Send the report",
    reported: "The operator has your report.",
  },
  fr: {
    about: (name) => `À propos de ${name}`,
    block: "Bloquer ce joueur",
    blockFriend: "Bloquer et retirer de mes amis",
    blocked:
      "Vous ne verrez plus ses messages, demandes ni invitations. Vous pouvez le débloquer dans votre compte.",
    unblock: "Débloquer ce joueur",
    reportMessage: "Signaler ce message",
    reportPlayer: "Signaler ce joueur",
    reportTitle: (name) => `Signaler ${name}`,
    what: "Motif",
    kinds: {
      [AbuseKind.CHAT]: "Messages injurieux",
      [AbuseKind.PROFILE]: "Nom offensant",
      [AbuseKind.SPAM]: "Publicité ou flood",
      [AbuseKind.CHEATING]: "Triche",
      [AbuseKind.UNSPECIFIED]: "Autre chose",
    },
    comment: "Commentaire facultatif",
    send: "Envoyer le signalement",
    reported: "L’opérateur a reçu votre signalement.",
  },
});
