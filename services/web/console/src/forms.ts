// Reads what was typed into a form. A box that was left empty asks for the server's default.

import { field } from "@client/format";
import { toDuration } from "@croupier/sdk";

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** For a box of chips. The limit keeps the number exact in JavaScript. */
export const CHIPS_BOX = { type: "number", min: 0, max: 1e15 };

export function countIn(form: FormData, name: string): number {
  return Number(field(form, name));
}

export function chipsIn(form: FormData, name: string): bigint {
  return BigInt(countIn(form, name));
}

/** A length of time in units of `unitMs`. One that is given in minutes is cut to whole seconds. */
export function durationIn(form: FormData, name: string, unitMs: number) {
  if (field(form, name) === "") return undefined;
  const stepMs = unitMs > SECOND ? SECOND : 1;
  return toDuration(Math.round((countIn(form, name) * unitMs) / stepMs) * stepMs);
}

/** A `datetime-local` box, in the browser's time zone. */
export function timeIn(form: FormData, name: string) {
  const typed = field(form, name);
  return typed ? { seconds: BigInt(Math.floor(new Date(typed).getTime() / SECOND)) } : undefined;
}

/** The value that makes a `datetime-local` box show `date`. */
export function asTyped(date: Date): string {
  return new Date(date.getTime() - date.getTimezoneOffset() * MINUTE).toISOString().slice(0, 16);
}
