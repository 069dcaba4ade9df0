import { translated } from "./language";

export const bonuses = translated({
  en: {
    label: "Free chips",
    daily: {
      title: "Daily bonus",
      about: (chips: string) => `${chips} play chips, once a day.`,
    },
    rescue: {
      title: "Rescue chips",
      about: (chips: string) => `${chips} play chips, once a day, for a player who has fewer.`,
    },
    claim: (chips: string) => `Take ${chips}`,
    claimed: (time: string) => `Taken today. Not again before ${time}.`,
  },
  fr: {
    label: "Jetons gratuits",
    daily: {
      title: "Bonus quotidien",
      about: (chips) => `${chips} jetons fictifs, une fois par jour.`,
    },
    rescue: {
      title: "Jetons de secours",
      about: (chips) => `${chips} jetons fictifs, une fois par jour, pour qui en a moins.`,
    },
    claim: (chips) => `Prendre ${chips}`,
    claimed: (time) => `Déjà pris aujourd’hui. Pas de nouveau avant le ${time}.`,
  },
});
