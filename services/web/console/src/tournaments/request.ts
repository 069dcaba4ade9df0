// Turns the form for a new tournament into its request. The server checks the values.

import { field } from "@client/format";

import { chipsIn, countIn, durationIn, HOUR, MINUTE, SECOND, timeIn } from "../forms";

/** Such as "50, 30, 20" or "62.5% 37.5%", in hundredths of a percent. */
function sharesIn(typed: string): number[] {
  const parts = typed.split(/[\s,;%/]+/).filter(Boolean);
  const shares = parts.map((part) => Math.round(Number(part) * 100));
  if (shares.reduce((sum, share) => sum + share, 0) !== 10_000)
    throw new Error(
      `The shares “${typed}” must be percentages that add up to 100, such as 50, 30, 20.`,
    );
  return shares;
}

export function requestOf(form: FormData) {
  // Each row of a list names itself, and its boxes' names start with that name.
  const rows = (list: string) => form.getAll(list).filter((row) => typeof row === "string");
  return {
    repeat: form.has("repeat"),
    repeatInterval: durationIn(form, "repeatInterval", HOUR),
    settings: {
      name: field(form, "name").trim(),
      startTime: timeIn(form, "startTime"),
      inviteOnly: form.has("inviteOnly"),
      buyIn: chipsIn(form, "buyIn"),
      fee: chipsIn(form, "fee"),
      guarantee: chipsIn(form, "guarantee"),
      minEntries: countIn(form, "minEntries"),
      maxEntries: countIn(form, "maxEntries"),
      seatCount: countIn(form, "seatCount"),
      lateEntryLevels: countIn(form, "lateEntryLevels"),
      reentries: countIn(form, "reentries"),
      fillWithBots: form.has("fillWithBots"),
      botWait: durationIn(form, "botWait", SECOND),
      botLevel: countIn(form, "botLevel"),
      startingStack: chipsIn(form, "startingStack"),
      levelDuration: durationIn(form, "levelDuration", MINUTE),
      everyoneAntes: form.has("everyoneAntes"),
      levels: rows("level").map((row) => ({
        smallBlind: chipsIn(form, `${row}.smallBlind`),
        bigBlind: chipsIn(form, `${row}.bigBlind`),
        ante: chipsIn(form, `${row}.ante`),
        duration: durationIn(form, `${row}.duration`, MINUTE),
        breakDuration: durationIn(form, `${row}.breakDuration`, MINUTE),
      })),
      payoutTiers: rows("tier").map((row) => ({
        fromEntries: countIn(form, `${row}.fromEntries`),
        shares: sharesIn(field(form, `${row}.shares`)),
      })),
      pacing: {
        turnTimeout: durationIn(form, "turnTimeout", SECOND),
        timeBank: durationIn(form, "timeBank", SECOND),
        handPause: durationIn(form, "handPause", SECOND),
        runOutPause: durationIn(form, "runOutPause", SECOND),
        botDelay: durationIn(form, "botDelay", SECOND),
      },
    },
  };
}
