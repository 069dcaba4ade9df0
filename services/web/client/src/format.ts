// Numbers and times, in the player's language and time zone.

import { locale } from "./text/language";

const whole = new Intl.NumberFormat(locale, { maximumFractionDigits: 0 });
const fine = new Intl.NumberFormat(locale, { maximumFractionDigits: 2 });
const share = new Intl.NumberFormat(locale, { style: "percent", maximumFractionDigits: 1 });
const exactShare = new Intl.NumberFormat(locale, { style: "percent", maximumFractionDigits: 2 });
const utcDate = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeZone: "UTC" });
const dateTime = new Intl.DateTimeFormat(locale, { dateStyle: "medium", timeStyle: "short" });
const plurals = new Intl.PluralRules(locale);
const lists = new Intl.ListFormat(locale);

export function chips(amount: bigint | number): string {
  return (Math.abs(Number(amount)) < 1000 ? fine : whole).format(amount).replace("-", "−");
}

export function signed(amount: bigint | number): string {
  return (amount > 0 ? "+" : "") + chips(amount);
}

/** The class that colours a gain or a loss. */
export function tone(amount: bigint | number): string {
  return amount > 0 ? "gain" : amount < 0 ? "loss" : "";
}

export function percent(fraction: number): string {
  return share.format(fraction).replace("-", "−");
}

/** A rate in hundredths of a percent, such as "2.75%" for 275. */
export function basisPoints(count: number): string {
  return exactShare.format(count / 10_000);
}

/** A number and its noun, such as "1 table" or "2 tables", by the language's own rule. */
export function counted(count: bigint | number, one: string, other: string): string {
  return `${chips(count)} ${plurals.select(Number(count)) === "one" ? one : other}`;
}

/** Such as "Ann, Bo and Cy". */
export function listed(items: string[]): string {
  return lists.format(items);
}

/** Keeps a right-to-left name from reordering the words around it, where `<bdi>` cannot go. */
export function isolated(name: string): string {
  return `\u2068${name}\u2069`;
}

export function when(date: Date): string {
  return dateTime.format(date);
}

/** The day, or the run of days, from `start` until just before `end`. The casino's days are UTC's. */
export function days(start: Date, end: Date): string {
  return utcDate.formatRange(start, end.getTime() - 1);
}

function units(count: number, unit: string): string {
  return new Intl.NumberFormat(locale, { style: "unit", unit }).format(count);
}

/** A length of time, such as "1 hr 5 min". */
export function span(ms: number): string {
  const minutes = Math.floor(ms / 60_000);
  if (minutes < 1) return units(Math.round(ms / 1000), "second");
  const rest = units(minutes % 60, "minute");
  return minutes < 60 ? rest : `${units(Math.floor(minutes / 60), "hour")} ${rest}`;
}

/** A clock's reading, such as "4:05" or "1:04:05". A second that has begun counts. */
export function countdown(ms: number): string {
  const seconds = Math.ceil(ms / 1000);
  const [hours, minutes] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60];
  const two = (count: number) => String(count).padStart(2, "0");
  return `${hours > 0 ? `${hours}:${two(minutes)}` : minutes}:${two(seconds % 60)}`;
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function classes(...names: (string | false | undefined)[]): string {
  return names.filter(Boolean).join(" ");
}

/** A text field of a form. */
export function field(form: FormData, name: string): string {
  const value = form.get(name);
  return typeof value === "string" ? value : "";
}
