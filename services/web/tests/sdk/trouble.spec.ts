import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

import { toJson } from "@bufbuild/protobuf";
import type { Transport } from "@connectrpc/connect";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import {
  Casino,
  Code,
  CroupierError,
  hasReason,
  type LiveTable,
  memoryStorage,
  toDuration,
} from "@croupier/sdk";
import { TableSchema } from "@croupier/sdk/tables";

import { expect, idOf, test } from "../support/fixtures";

async function quietTable(casino: Casino): Promise<{ table: LiveTable; heard: string[] }> {
  const table = await casino.tables.create({ inviteOnly: true });
  await casino.tables.join({ tableId: table.id, buyIn: 500n });
  const heard: string[] = [];
  table.onEvent(({ kind }) => kind.case === "chatMessage" && heard.push(kind.value.text));
  return { table, heard };
}

test("a call whose reply is lost is carried out once", async ({ guest, sandbox }) => {
  const casino = await guest();
  const { table } = await quietTable(casino);
  await sandbox.dropNextReply({ playerId: idOf(casino), method: "TopUp" });
  expect(await table.topUp(100)).toBe(100n);
  expect((await casino.api.wallet.getBalance({})).balance?.atTables).toBe(600n);
});

test("a stream resumes with no gap and no repeat after a cut, an expired token and a crash", async ({
  guest,
  sandbox,
  server,
}) => {
  const casino = await guest();
  const { table, heard } = await quietTable(casino);
  let snapshots = 0;
  table.onSnapshot(() => snapshots++);
  await sandbox.cutStreams({ playerId: idOf(casino) });
  await table.chat("cut");
  await sandbox.expireToken({ playerId: idOf(casino) });
  await table.chat("expired");
  await expect.poll(() => heard).toEqual(["cut", "expired"]);
  expect(snapshots).toBe(0);

  await server.kill();
  await expect.poll(() => casino.connection.get().state).toBe("reconnecting");
  await Promise.all([table.chat("crashed"), server.start()]);
  await expect.poll(() => casino.connection.get().state).toBe("live");
  await table.until(() => true);
  await table.chat("back");
  await expect.poll(() => heard.at(-1)).toBe("back");
  expect(new Set(heard).size).toBe(heard.length);
});

test("a redirect is not followed", async ({ server }) => {
  const detour = createServer((request, response) => {
    response.writeHead(307, { location: `${server.url}${request.url ?? ""}` }).end();
  });
  await once(detour.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(detour.address() as AddressInfo).port}`;
  await expect(new Casino({ url, patienceMs: 0 }).session.playAsGuest()).rejects.toThrow(
    "HTTP 307",
  );
  detour.close();
});

test("a stream that falls silent is replaced", async ({ guest, server }) => {
  const real = createGrpcWebTransport({ baseUrl: server.url });
  let deafen = () => undefined as unknown;
  const transport: Transport = {
    unary: (...call) => real.unary(...call),
    async stream(...call) {
      let deaf = false as boolean;
      deafen = () => (deaf = true);
      const response = await real.stream(...call);
      const filtered = async function* () {
        for await (const message of response.message) if (!deaf) yield message;
      };
      return { ...response, message: filtered() };
    },
  };
  const { table, heard } = await quietTable(await guest({ transport, silenceMs: 1500 }));
  deafen();
  await table.chat("anyone there?");
  await expect.poll(() => heard).toEqual(["anyone there?"]);
});

test("the state that events build is the server's own", async ({ guest }) => {
  const casino = await guest();
  const pacing = { botDelay: toDuration(1), handPause: toDuration(1), runOutPause: toDuration(1) };
  const table = await casino.tables.create({ botCount: 4, pacing });
  await casino.tables.join({ tableId: table.id });
  for (let turns = 0; turns < 25; turns++) {
    await table.until(() => table.turn ?? table.seat?.stack === 0n);
    if (!table.turn) {
      await table.topUp().catch(() => undefined);
      continue;
    }
    const { table: truth } = await casino.api.tables.getTable({ tableId: table.id });
    const built = table.get();
    expect(built && toJson(TableSchema, built)).toEqual(truth && toJson(TableSchema, truth));
    await table.checkOrCall();
  }
});

test("tabs share a session through many refreshes, and all see it end", async ({
  guest,
  sandbox,
}) => {
  const storage = memoryStorage();
  const [first, second] = [await guest({ storage }), await guest({ storage })];
  expect(idOf(second)).toBe(idOf(first));
  for (const tabs of [[first], [first], [first], [second], [first, second, first, second]]) {
    await sandbox.expireToken({ playerId: idOf(first) });
    await Promise.all(tabs.map((tab) => tab.api.account.getAccount({})));
  }
  const { table } = await quietTable(second);
  await first.session.logOut();
  await expect.poll(() => second.session.player.get()).toBeUndefined();
  expect(table.status.get()).toBe("gone");
  const reasons = [first, second].map(({ session }) => session.endReason.get()?.reason);
  expect(reasons).toEqual([undefined, "SESSION_ENDED"]);
});

test("an outage does not cost a guest their session", async ({ guest, server }) => {
  const storage = memoryStorage();
  const id = idOf(await guest({ storage }));
  await server.kill();
  const reloaded = new Casino({ url: server.url, storage, patienceMs: 0 });
  await expect(reloaded.session.playAsGuest()).rejects.toMatchObject({
    transient: true,
    reason: undefined,
  });
  await server.start();
  expect((await reloaded.session.playAsGuest()).playerId).toBe(id);
});

test("a refusal is typed, with its reason and parameters", async ({ guest }) => {
  const { table } = await quietTable(await guest());
  const error = await table.chat("x".repeat(201)).catch((error: unknown) => error);
  expect(error).toBeInstanceOf(CroupierError);
  expect(error).toMatchObject({
    code: Code.InvalidArgument,
    reason: "FIELD_INVALID",
    parameters: { field: "text" },
    transient: false,
  });
});

test("deadlines are right on a device whose clock is not", async ({ guest }) => {
  const now = Date.now.bind(Date);
  Date.now = () => now() + 3_600_000;
  try {
    const casino = await guest();
    const table = await casino.tables.join({ tableId: "beginners" });
    await table.until(() => table.turn);
    expect(Math.round(casino.clock.until(table.turn?.deadline) / 60_000)).toBe(5);
  } finally {
    Date.now = now;
  }
});

test("a mangled link stops no other table", async ({ guest }) => {
  const casino = await guest();
  const { table, heard } = await quietTable(casino);
  const foreign = await (await guest()).tables.create({ inviteOnly: true });
  for (const broken of [
    casino.tables.watch("no such?"),
    casino.tables.watch(foreign.id, `${foreign.inviteCode}.`),
  ]) {
    await expect.poll(() => broken.status.get()).toBe("gone");
  }
  await table.chat("still here");
  await expect.poll(() => heard).toEqual(["still here"]);
});

test("an invitation works as a link, or as it was typed", async ({ guest, server }) => {
  const [host, friend] = [await guest(), await guest()];
  const table = await host.tables.create({ inviteOnly: true });
  const link = `Come: ${server.url}/#/table/${table.id}/${table.inviteCode}.`;
  const watched = await friend.tables.watchInvite(link);
  expect([watched.get()?.tableId, watched.inviteCode]).toEqual([table.id, table.inviteCode]);

  const match = await host.arcade.create({ gameId: "tic-tac-toe", inviteOnly: true });
  const typed = match.inviteCode.toLowerCase().replace(/^.{5}/, "$& – ");
  expect((await friend.arcade.watchInvite(typed)).inviteCode).toBe(match.inviteCode);

  const refusal = await friend.tables.create({ seatCount: 10 }).catch((error: unknown) => error);
  expect(hasReason(refusal, "SETTINGS_INVALID") && refusal.parameters.max).toBe("9");
});

test("calls go on while an ageing token cannot be replaced", async ({ guest, server }) => {
  const real = createGrpcWebTransport({ baseUrl: server.url });
  let refreshes = 0;
  const transport: Transport = {
    stream: (...call) => real.stream(...call),
    unary(method, ...rest) {
      if (method.name !== "RefreshSession") return real.unary(method, ...rest);
      refreshes++;
      return new Promise(() => undefined);
    },
  };
  const casino = await guest({ transport });
  const now = Date.now.bind(Date);
  try {
    Date.now = () => now() + 14 * 60_000;
    expect((await casino.api.wallet.getBalance({})).balance?.wallet).toBe(10_000n);
  } finally {
    Date.now = now;
  }
  expect(refreshes).toBe(1);
});

test("a spin with no answer is looked up, and never played by the look-up", async ({ guest }) => {
  let lose: "request" | "reply" = "request";
  const casino = await guest({
    patienceMs: 0,
    fetch: async (url, init) => {
      if (!url.endsWith("/Spin")) return fetch(url, init);
      if (lose === "reply") await (await fetch(url, init)).arrayBuffer();
      throw new TypeError("the network is down");
    },
  });
  const { machine } = await casino.api.slots.getMachine({ machineId: "bells" });
  if (!machine) throw new Error("there is no machine");
  await expect(casino.slots.spin(machine)).rejects.toMatchObject({ transient: true });
  expect(await casino.slots.findUnanswered()).toBeUndefined();

  lose = "reply";
  await expect(casino.slots.spin(machine)).rejects.toMatchObject({ transient: true });
  const spin = await casino.slots.findUnanswered();
  expect(spin && (await casino.slots.verify(spin)).status).toBe("verified");
  expect((await casino.api.slots.listSpins({})).spins).toHaveLength(1);
});

test("a stream that has only aged opens again from its cursors, with the same token and no banner", async ({
  guest,
  server,
}) => {
  await server.kill();
  await server.start("--max-stream-age", "1s");
  const calls: string[] = [];
  const count = (method: string) => calls.filter((url) => url.endsWith(`/${method}`)).length;
  const casino = await guest({
    fetch: (url, init) => {
      calls.push(url);
      return fetch(url, init);
    },
  });
  const { table, heard } = await quietTable(casino);
  const states = new Set<string>();
  casino.connection.subscribe(({ state }) => states.add(state));
  let snapshots = 0;
  table.onSnapshot(() => snapshots++);

  for (const text of ["one", "two"]) {
    const opened = count("WatchTables");
    await table.chat(text);
    await expect.poll(() => count("WatchTables"), { intervals: [50] }).toBeGreaterThan(opened);
  }
  await table.chat("three");
  await expect.poll(() => heard).toEqual(["one", "two", "three"]);
  expect([count("RefreshSession"), snapshots, [...states]]).toEqual([0, 0, ["live"]]);
});
