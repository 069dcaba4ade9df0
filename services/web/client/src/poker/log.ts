import type { LiveTable, Store } from "@croupier/sdk";

import { isolated } from "../format";
import { signal } from "../stores";
import { t } from "../text";
import { wordFor } from "../text/language";
import { narrate } from "./narrate";

const LOG_LINES = 200;

export interface Line {
  id: number;
  text: string;
  /** Set for chat and emotes. */
  speaker?: { playerId: string; name: string };
  heading?: boolean;
}

const logs = new WeakMap<LiveTable, Store<Line[]>>();
let lines = 0;

/** A table's chat and play, from the first call on. */
export function logOf(table: LiveTable): Store<Line[]> {
  const known = logs.get(table);
  if (known) return known;
  const log = signal<Line[]>([]);
  logs.set(table, log);
  const add = (line: Omit<Line, "id">) =>
    log.set([...log.get(), { ...line, id: ++lines }].slice(-LOG_LINES));
  table.onEvent((event, { state }) => {
    const { kind } = event;
    const text = narrate(event, state);
    if (text) add({ text, heading: kind.case === "handStarted" });
    if (kind.case === "chatMessage") add({ speaker: kind.value, text: kind.value.text });
    if (kind.case === "emoteSent") {
      const [speaker, target] = [kind.value.seat, kind.value.targetSeat].map((number) =>
        state.seats.find(({ seat }) => seat === number),
      );
      const emote = wordFor(t.play.emotes, kind.value.emote);
      if (emote && speaker)
        add({ speaker, text: target ? t.play.emoteTo(emote, isolated(target.name)) : emote });
    }
  });
  return log;
}
