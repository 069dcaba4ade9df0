// What can be done to a player. Each of these asks first.

import { chips, counted, field, isolated, when } from "@client/format";
import { Field } from "@client/ui/parts";
import { toDate, toDuration } from "@croupier/sdk";

import { api } from "../api";
import { CHIPS_BOX, chipsIn, countIn, DAY, HOUR } from "../forms";
import { ask } from "../ui/ask";
import { Choice } from "../ui/choice";
import { nameOf, type Who } from "../ui/links";

const MUTES = [
  [HOUR, "An hour"],
  [DAY, "A day"],
  [7 * DAY, "A week"],
  [30 * DAY, "30 days"],
  [365 * DAY, "A year"],
] as const;

const named = (who: Who) => isolated(nameOf(who));

function adjust(who: Who, sign: bigint, words: { title: string; action: string; done: string }) {
  ask({
    ...words,
    text: "The player sees the reason on their statement.",
    final: true,
    fields: <Field label="Chips" name="amount" {...CHIPS_BOX} min={1} required />,
    run: async (note, form) => {
      const amount = chipsIn(form, "amount");
      const request = { player: who.playerId, amount: sign * amount, ...note };
      const { balance } = await api.admin.adjustChips(request);
      return `${words.done} ${counted(amount, "chip", "chips")}. The wallet now holds ${chips(balance?.wallet ?? 0)}.`;
    },
  });
}

export function grant(who: Who): void {
  adjust(who, 1n, { title: `Grant chips to ${named(who)}?`, action: "Grant", done: "Granted" });
}

export function takeBack(who: Who): void {
  adjust(who, -1n, {
    title: `Take chips from ${named(who)}?`,
    action: "Take back",
    done: "Took back",
  });
}

export function reset(who: Who): void {
  ask({
    title: `Reset the password of ${named(who)}?`,
    text: "Whoever has the code can take over the account, so be sure who is asking. Any earlier code stops working.",
    action: "Make a reset code",
    final: true,
    run: async (note) => {
      const issued = await api.admin.issuePasswordReset({ player: who.playerId, ...note });
      const text = `Pass this on to ${named(who)}. It works once, until ${when(toDate(issued.expireTime))}.`;
      return { title: "Reset code", text, secret: issued.resetCode };
    },
  });
}

export function rename(who: Who): void {
  ask({
    title: `Rename ${named(who)}?`,
    text: "They log in with the new name from now on, and what they wrote in their profile is cleared.",
    action: "Rename",
    final: true,
    fields: <Field label="New name (made up if empty)" name="name" autoComplete="off" />,
    run: async (note, form) => {
      const request = { player: who.playerId, name: field(form, "name").trim(), ...note };
      const { player } = await api.moderation.renamePlayer(request);
      return `${named(who)} is now ${named(player ?? who)}.`;
    },
  });
}

export function mute(who: Who): void {
  ask({
    title: `Mute ${named(who)}?`,
    text: "They can play, but not chat.",
    action: "Mute",
    fields: <Choice label="For" name="ms" options={MUTES} initial={DAY} />,
    run: async (note, form) => {
      const request = { player: who.playerId, duration: toDuration(countIn(form, "ms")), ...note };
      const { expireTime } = await api.moderation.mutePlayer(request);
      return `${named(who)} is muted until ${when(toDate(expireTime))}.`;
    },
  });
}

export function unmute(who: Who): void {
  ask({
    title: `Let ${named(who)} chat again?`,
    text: "The mute ends now.",
    action: "Lift mute",
    run: async (note) => {
      await api.moderation.mutePlayer({ player: who.playerId, duration: toDuration(0), ...note });
      return `${named(who)} can chat again.`;
    },
  });
}

export function ban(who: Who): void {
  ask({
    title: `Ban ${named(who)}?`,
    text: "They are signed out and lose their seats. They keep their chips and their name.",
    action: "Ban",
    reason: "required",
    run: async (note) => {
      await api.admin.banPlayer({ player: who.playerId, ...note });
      return `${named(who)} is banned.`;
    },
  });
}

export function unban(who: Who): void {
  ask({
    title: `Lift the ban on ${named(who)}?`,
    text: "They can sign in and play again.",
    action: "Lift ban",
    run: async (note) => {
      await api.admin.unbanPlayer({ player: who.playerId, ...note });
      return `${named(who)} can play again.`;
    },
  });
}
