import { translated } from "./language";

export const limits = translated({
  en: {
    detail: "Tightening is immediate. Loosening waits 24 hours.",
    daily: "Daily loss limit",
    weekly: "Weekly loss limit",
    monthly: "Monthly loss limit",
    used: "Used",
    left: (left: string, all: string, time: string) => `${left} of ${all} left, until ${time}.`,
    ahead: (all: string, extra: string, time: string) =>
      `All ${all} left, plus ${extra} that you have won, until ${time}.`,
    ends: (time: string) => `It ends on ${time}.`,
    becomes: (chips: string, time: string) => `It becomes ${chips} on ${time}.`,
    most: "The most I may lose",
    none: "No limit",
    set: "Set",
    remove: "Remove",
    breaks: "Take a break",
    aboutBreaks:
      "During a break you cannot spin, buy in or enter a tournament. You can always cash out.",
    onBreak: (time: string) => `You are on a break until ${time}.`,
    day: "a day",
    week: "a week",
    month: "30 days",
    askStart: (length: string) => `Stop for ${length}?`,
    starts: (time: string) =>
      `It starts now and ends on ${time}. It cannot be cut to less than 24 hours.`,
    start: "Start my break",
    askLengthen: "Lengthen your break?",
    lengthen: "Lengthen my break",
    askShorten: "Shorten your break?",
    shorten: "Shorten my break",
    moves: (from: string, to: string) =>
      `You are on a break until ${from}. It would end on ${to} instead.`,
  },
  fr: {
    detail: "Un durcissement est immédiat. Un assouplissement attend 24 heures.",
    daily: "Limite de perte par jour",
    weekly: "Limite de perte par semaine",
    monthly: "Limite de perte par mois",
    used: "Utilisé",
    left: (left, all, time) => `Il reste ${left} sur ${all}, jusqu’au ${time}.`,
    ahead: (all, extra, time) =>
      `Il reste la totalité des ${all}, plus ${extra} de gains, jusqu’au ${time}.`,
    ends: (time) => `Elle prend fin le ${time}.`,
    becomes: (chips, time) => `Elle passe à ${chips} le ${time}.`,
    most: "Ma perte maximale",
    none: "Aucune limite",
    set: "Fixer",
    remove: "Retirer",
    breaks: "Faire une pause",
    aboutBreaks:
      "En pause, vous ne pouvez ni jouer aux machines, ni vous caver, ni vous inscrire à un tournoi. Vous pouvez toujours reprendre vos jetons.",
    onBreak: (time) => `Vous êtes en pause jusqu’au ${time}.`,
    day: "un jour",
    week: "une semaine",
    month: "30 jours",
    askStart: (length) => `Arrêter pendant ${length} ?`,
    starts: (time) =>
      `La pause commence maintenant et finit le ${time}. Elle ne peut pas être ramenée à moins de 24 heures.`,
    start: "Commencer ma pause",
    askLengthen: "Prolonger votre pause ?",
    lengthen: "Prolonger ma pause",
    askShorten: "Raccourcir votre pause ?",
    shorten: "Raccourcir ma pause",
    moves: (from, to) => `Vous êtes en pause jusqu’au ${from}. Elle finirait plutôt le ${to}.`,
  },
});
