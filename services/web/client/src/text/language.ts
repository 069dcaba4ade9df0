import { remembered } from "../stores";

/** Each language, in its own words. Add one here, and the compiler lists the text that it lacks. */
export const LANGUAGES = { en: "English", fr: "Français" };
export type Language = keyof typeof LANGUAGES;

const chosen = remembered("croupier.language");
const baseOf = (tag: string) => tag.toLowerCase().split("-")[0] ?? "";
const isLanguage = (name: string): name is Language => Object.hasOwn(LANGUAGES, name);

/** A page that is in one language only, as the console is, names it in `<html data-language>`. */
const fixed = document.documentElement.dataset.language ?? "";

/** The player's choice, or else the first of the browser's languages that the catalogue has. */
export const language =
  [fixed, chosen.get(), ...navigator.languages].map(baseOf).find(isLanguage) ?? "en";

/** For `Intl`: the language with the browser's region, such as `fr-CA`. */
export const locale = navigator.languages.find((tag) => baseOf(tag) === language) ?? language;

document.documentElement.lang = language;

/** Loads the page again, so that no text has to follow a change. Seats and games carry on. */
export function chooseLanguage(next: Language): void {
  chosen.set(next);
  location.reload();
}

/** One part of the catalogue. English gives its type, which every other language must match. */
export function translated<T>(texts: { en: T } & Record<Exclude<Language, "en">, NoInfer<T>>): T {
  return texts[language];
}

/** The entry for one of an enum's values, if it has one. A newer server may send others. */
export function wordFor(words: Partial<Record<number, string>>, value: number): string | undefined {
  return words[value];
}
