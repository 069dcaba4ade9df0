import type { Check } from "@croupier/sdk";

import { translated } from "./language";

type Status = Check["status"];

export const common = translated({
  en: {
    back: "Back",
    cancel: "Cancel",
    close: "Close",
    loading: "Loading…",
    tryAgain: "Try again",
    newer: "Newer",
    older: "Older",
    toMenu: "Back to the menu",
    broken: (cause: string) => `This screen cannot be shown: ${cause}`,
    worthless: "The chips are worth nothing.",
    sandbox: "This is a sandbox.",
    language: "Language",
    menuOf: (casino: string) => `${casino} menu`,
    wallet: "Wallet: ",
    playChips: "Play chips, worth nothing",
    mute: "Mute",
    accountOf: (name: string) => `Account of ${name}`,
    reconnecting: "Reconnecting… Your seat and chips are safe.",
    reload: "Reload",
    inviteCode: "Invite code",
    codeOrLink: "Invite code or link",
    join: "Join",
    copyLink: "Copy link",
    copied: "The link is copied.",
    cannotCopy: "This page cannot copy. Give your friends the code instead.",
    checked: (of: "Deal" | "Spin", status: Status) =>
      `${of} ${status === "failed" ? "FAILED its check" : status}`,
    avatars: {
      spade: "Spade",
      heart: "Heart",
      diamond: "Diamond",
      club: "Club",
      star: "Star",
      moon: "Moon",
      crown: "Crown",
      bolt: "Lightning",
    },
  },
  fr: {
    back: "Retour",
    cancel: "Annuler",
    close: "Fermer",
    loading: "Chargement…",
    tryAgain: "Réessayer",
    newer: "Plus récent",
    older: "Plus ancien",
    toMenu: "Retour au menu",
    broken: (cause) => `Cet écran ne peut pas s’afficher : ${cause}`,
    worthless: "Les jetons n’ont aucune valeur.",
    sandbox: "Ceci est un bac à sable.",
    language: "Langue",
    menuOf: (casino) => `Menu de ${casino}`,
    wallet: "Portefeuille : ",
    playChips: "Jetons fictifs, sans valeur",
    mute: "Couper le son",
    accountOf: (name) => `Compte de ${name}`,
    reconnecting: "Reconnexion… Votre place et vos jetons sont conservés.",
    reload: "Recharger",
    inviteCode: "Code d’invitation",
    codeOrLink: "Code ou lien d’invitation",
    join: "Rejoindre",
    copyLink: "Copier le lien",
    copied: "Le lien est copié.",
    cannotCopy: "Cette page ne peut pas copier. Donnez plutôt le code à vos amis.",
    checked: (of, status) => {
      const [noun, e] = of === "Deal" ? ["Donne", "e"] : ["Tirage", ""];
      if (status === "failed") return `${noun} NON CONFORME`;
      return `${noun} ${status === "verified" ? "" : "non "}vérifié${e}`;
    },
    avatars: {
      spade: "Pique",
      heart: "Cœur",
      diamond: "Carreau",
      club: "Trèfle",
      star: "Étoile",
      moon: "Lune",
      crown: "Couronne",
      bolt: "Éclair",
    },
  },
});
