// Follows one table as a spectator, with the SDK's reducers.

import { chips, isolated } from "@client/format";
import { pocketName } from "@client/house/rules";
import { narrate } from "@client/poker/narrate";
import type { Line } from "@client/table/log";
import { t } from "@client/text";
import { applyHouseEvent, applyTableEvent, type Connection } from "@croupier/sdk";
import { Phase } from "@croupier/sdk/blackjack";
import type * as house from "@croupier/sdk/house";
import type * as poker from "@croupier/sdk/tables";
import { ResumingStream } from "@sdk/resume";
import { useEffect, useState } from "react";

import { casino } from "../stand-ins/casino";
import { type Game, tablesOf } from "./games";

const LOG_LINES = 200;
/** Heartbeats come every 15 seconds. */
const SILENCE_MS = 20_000;

type Update = poker.WatchTablesResponse | house.WatchTableResponse;
export type AnyTable = poker.Table | house.Table;

export interface Watched {
  table?: AnyTable;
  /** The chat and the play, since the watching began. */
  log: Line[];
  /** Whether the table has closed, or never was. */
  gone?: boolean;
}

export function isPoker(table: AnyTable): table is poker.Table {
  return table.$typeName === "croupier.tables.v1.Table";
}

function narrateHouse({ kind }: house.Event): string | undefined {
  if (kind.case === "seatTaken") return t.play.sitsDown(isolated(kind.value.name));
  if (kind.case === "rouletteChanged" && kind.value.result)
    return `The ball lands on ${pocketName(kind.value.result)}`;
  if (kind.case === "blackjackChanged" && kind.value.phase === Phase.ENDED)
    return `The dealer has ${chips(kind.value.dealer?.total ?? 0)}`;
  return undefined;
}

function afterEvent({ table, log }: Watched, event: poker.Event | house.Event): Watched {
  let text: string | undefined;
  if (table && isPoker(table) && event.$typeName === "croupier.tables.v1.Event") {
    table = applyTableEvent(table, event, "");
    text = narrate(event, table);
  } else if (table && !isPoker(table) && event.$typeName === "croupier.house.v1.Event") {
    table = applyHouseEvent(table, event, "");
    text = narrateHouse(event);
  }
  const { kind } = event;
  const speaker = kind.case === "chatMessage" ? kind.value : undefined;
  text = speaker?.text ?? text;
  if (!text) return { table, log };
  const line = {
    id: (log.at(-1)?.id ?? 0) + 1,
    text,
    speaker,
    heading: kind.case === "handStarted",
  };
  return { table, log: [...log, line].slice(-LOG_LINES) };
}

function afterUpdate(watched: Watched, { kind }: Update): Watched {
  if (kind.case === "snapshot") return { table: kind.value, log: watched.log };
  if (kind.case === "gone") return { ...watched, gone: true };
  if (kind.case !== "events") return watched;
  const events: (poker.Event | house.Event)[] = kind.value.events;
  return events.reduce(afterEvent, watched);
}

export function useSpectating(game: Game, tableId: string): Watched & { connection: Connection } {
  const [watched, setWatched] = useState<Watched>({ log: [] });
  const [connection, setConnection] = useState<Connection>({ state: "connecting" });
  useEffect(() => {
    let [cursor, wanted] = ["", true];
    const stream = new ResumingStream<{ update?: Update }>(
      {
        wanted: () => wanted,
        open: (signal) => tablesOf(game).service.spectateTable({ tableId, cursor }, { signal }),
        take: ({ update }) => {
          if (!update) return;
          cursor = update.cursor || cursor;
          const { case: kind } = update.kind;
          if (kind === "heartbeat" || kind === "caughtUp") casino.clock.set(update.serverTime);
          setWatched((before) => afterUpdate(before, update));
          if (kind === "gone") stop();
        },
      },
      SILENCE_MS,
    );
    const stop = () => {
      wanted = false;
      stream.restart();
    };
    const unsubscribe = stream.connection.subscribe(setConnection);
    stream.restart();
    return () => {
      unsubscribe();
      stop();
    };
  }, [game, tableId]);
  return { ...watched, connection };
}
