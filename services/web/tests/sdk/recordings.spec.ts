// Feeds the streams of tests/recordings to the SDK, through a transport of the test's own.

import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

import { fromJson, type JsonValue, toJson } from "@bufbuild/protobuf";
import { createRouterTransport } from "@connectrpc/connect";
import { Casino } from "@croupier/sdk";
import { AccountService } from "@croupier/sdk/accounts";
import {
  TableSchema,
  TableService,
  type WatchTablesResponse,
  WatchTablesResponseSchema,
} from "@croupier/sdk/tables";
import { expect, test } from "@playwright/test";

import { REPOSITORY } from "../support/server";

interface Line {
  viewerId?: string;
  message?: JsonValue;
  table?: JsonValue;
  cursor?: string | null;
}

const DIRECTORY = join(REPOSITORY, "tests/recordings");
const LENIENT = { ignoreUnknownFields: true };

for (const name of readdirSync(DIRECTORY)) {
  test(`${name} gives the recorded states`, async () => {
    const text = readFileSync(join(DIRECTORY, name), "utf8");
    const lines = text
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line) as Line);
    const read = (line: Line) => fromJson(WatchTablesResponseSchema, line.message ?? {}, LENIENT);
    const stream = new TransformStream<WatchTablesResponse, WatchTablesResponse>();
    const transport = createRouterTransport(({ service }) => {
      const session = { accessToken: "access", refreshToken: "refresh", expiresInSeconds: 900 };
      service(AccountService, {
        createGuest: () => ({ player: { playerId: lines[0]?.viewerId }, session }),
      });
      service(TableService, { watchTables: () => stream.readable.values() });
    });
    const casino = new Casino({ transport });
    await casino.session.playAsGuest();
    const table = casino.tables.watch(
      lines.map(read).find(({ tableId }) => tableId)?.tableId ?? "",
    );
    const held = () => {
      const state = table.status.get() === "gone" ? undefined : table.get();
      return state ? { table: toJson(TableSchema, state), cursor: table.cursor } : null;
    };

    const writer = stream.writable.getWriter();
    expect(lines.filter((line) => line.table)).not.toHaveLength(0);
    for (const line of lines) {
      if (line.message) void writer.write(read(line));
      if (line.table === undefined) continue;
      const state = line.table && toJson(TableSchema, fromJson(TableSchema, line.table, LENIENT));
      await expect
        .poll(held, { intervals: [5] })
        .toEqual(state && { table: state, cursor: line.cursor });
    }
    casino.close();
  });
}
