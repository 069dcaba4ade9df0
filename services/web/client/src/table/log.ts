import type { Store } from "@croupier/sdk";

import { isolated } from "../format";
import { signal } from "../stores";
import { t } from "../text";
import { wordFor } from "../text/language";
import { type AnyTable, onEvent } from "./any";

const LOG_LINES = 200;

export interface Line {
  id: number;
  text: string;
  /** Set for chat and emotes. */
  speaker?: { playerId: string; name: string };
  heading?: boolean;
}

const logs = new WeakMap<AnyTable, ReturnType<typeof signal<Line[]>>>();
let lines = 0;

/** Adds a line to a table's log. */
export function write(table: AnyTable, line: Omit<Line, "id">): void {
  const log = [...logOf(table).get(), { ...line, id: ++lines }];
  logs.get(table)?.set(log.slice(-LOG_LINES));
}

/** A table's chat, from the first call on, and what its game writes of the play. */
export function logOf(table: AnyTable): Store<Line[]> {
  const known = logs.get(table);
  if (known) return known;
  const log = signal<Line[]>([]);
  logs.set(table, log);
  const add = (line: Omit<Line, "id">) => write(table, line);
  onEvent(table, ({ kind }, { state }) => {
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
