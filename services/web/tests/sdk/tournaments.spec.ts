import { create, isMessage } from "@bufbuild/protobuf";
import { createGrpcWebTransport } from "@connectrpc/connect-web";
import {
  hasReason,
  type LiveTable,
  type LiveTournament,
  toDuration,
  type Transport,
} from "@croupier/sdk";
import { Scenario } from "@croupier/sdk/sandbox";
import {
  TableGoneSchema,
  type WatchTablesResponse,
  WatchTablesResponseSchema,
} from "@croupier/sdk/tables";
import { EntryState, Stage } from "@croupier/sdk/tournaments";

import { expect, idOf, test } from "../support/fixtures";
import { BRISK } from "../support/poker";
import { giveUp, losingTo, operatorOf, playOn } from "../support/tournaments";

/** A transport that passes each message of WatchTables through `edit`, which may drop it. */
function tampering(
  baseUrl: string,
  edit: (message: WatchTablesResponse) => WatchTablesResponse | undefined,
): Transport {
  const real = createGrpcWebTransport({ baseUrl });
  return {
    unary: (...call) => real.unary(...call),
    async stream(...call) {
      const response = await real.stream(...call);
      const edited = async function* () {
        for await (const message of response.message) {
          const passed = isMessage(message, WatchTablesResponseSchema) ? edit(message) : message;
          if (passed) yield passed as typeof message;
        }
      };
      return { ...response, message: edited() };
    },
  };
}

test("players are followed from table to table to their places, with or without a stream", async ({
  guest,
  sandbox,
  server,
}) => {
  const operator = await operatorOf(server);
  const field = { maxEntries: 9, seatCount: 3, buyIn: 100n, fee: 10n, startingStack: 500n };
  const tournamentId = await operator.schedule(field);
  const play = async (index: number) => {
    const casino = await guest();
    const tournament = await casino.tournaments.register({ tournamentId });
    tournament.setStreaming(index % 2 === 0);
    const tables: string[] = [];
    let mostOpen = 0;
    casino.tables.open.subscribe(({ length }) => (mostOpen = Math.max(mostOpen, length)));
    tournament.table.subscribe((table) => {
      if (!table) return;
      tables.push(table.id);
      if (index % 3 === 0) void sandbox.cutStreams({ playerId: idOf(casino) });
    });
    await playOn(tournament);
    const { prize = 0n, place } = tournament.result ?? {};
    const wallet = async () => (await casino.api.wallet.getBalance({})).balance?.wallet;
    await expect.poll(wallet).toBe(10_000n - 110n + prize);
    await expect.poll(() => casino.tables.open.get()).toEqual([]);
    expect(mostOpen).toBe(1);
    return { tournament, place, prize, tables, playerId: idOf(casino) };
  };
  const all = await Promise.all(Array.from({ length: 9 }, (_, index) => play(index)));

  expect(all.reduce((sum, { prize }) => sum + prize, 0n)).toBe(900n);
  expect(all.some(({ tables }) => new Set(tables).size > 1)).toBe(true);
  const watcher = all[0]?.tournament;
  const view = await watcher?.until(({ progress }) => progress?.stage === Stage.FINISHED);
  // The rules and the prizes came in earlier messages than the end.
  expect(view?.tournament?.settings?.fee).toBe(10n);
  expect(view?.prizes?.bands.map(({ prize }) => prize)).toEqual([450n, 270n, 180n]);
  const places = (entries: { playerId: string; place?: number }[] = []) =>
    new Map(entries.map(({ playerId, place }) => [playerId, place]));
  expect(places((await watcher?.standings())?.entries)).toEqual(places(all));
  await expect.poll(() => watcher?.connection.get().state).toBe("idle");
});

test("a move is followed when any one word of it arrives, and a lost table is found again", async ({
  guest,
  sandbox,
  server,
}) => {
  const follow = async (heard: "seatLeft" | "notice" | "entry") => {
    let lostId = "";
    const transport = tampering(server.url, (message) => {
      const { kind, tableId } = message;
      if (kind.case === "notice" && heard !== "notice") return undefined;
      if (kind.case !== "events") return message;
      if (tableId === lostId) {
        lostId = "";
        return { ...message, kind: { case: "gone", value: create(TableGoneSchema) } };
      }
      const isMove = kind.value.events.some((event) => event.kind.case === "seatLeft");
      return isMove && heard !== "seatLeft" ? undefined : message;
    });
    const casino = await guest({ transport });
    const scenario = { scenario: Scenario.TOURNAMENT_MOVE, playerId: idOf(casino), pacing: BRISK };
    const { tournamentId, tableId } = await sandbox.startScenario(scenario);
    const tournament = casino.tournaments.watch(tournamentId);
    tournament.setStreaming(heard === "entry");
    const tables: LiveTable[] = [];
    tournament.table.subscribe((table) => table && tables.push(table));
    await tournament.until(() => tables.length === 2);
    const [first, second] = tables;
    expect([first?.id, first?.status.get()]).toEqual([tableId, "gone"]);
    const { view } = await casino.api.tournaments.getTournament({ tournamentId });
    expect(second?.id).toBe(view?.myEntry?.tableId);

    lostId = second?.id ?? "";
    await second?.chat("anyone there?");
    await tournament.until(() => tables.length === 3);
    expect([tables[2]?.id, tables[2]?.seat?.playerId]).toEqual([second?.id, idOf(casino)]);
    tournament.close();
    expect(casino.tables.open.get()).toEqual([]);
  };
  await Promise.all([follow("seatLeft"), follow("notice"), follow("entry")]);
});

test("a player enters late, goes out and enters again", async ({ guest, sandbox, server }) => {
  const [casino, winner, bystander] = [await guest(), await guest(), await guest()];
  const news: string[] = [];
  casino.tournaments.onNotice((notice) => news.push(notice.case));
  casino.tables.onNotice(({ kind }) => expect(kind.case).not.toMatch(/^tournament/));
  const operator = await operatorOf(server);
  const tournamentId = await operator.schedule({
    startTime: { seconds: BigInt(Math.ceil(Date.now() / 1000) + 2) },
    levelDuration: toDuration(600_000),
    lateEntryLevels: 1,
    reentries: 1,
  });
  // The pause puts off the start until the first two have entered.
  await operator.pause(tournamentId);
  const calling = await winner.tournaments.register({ tournamentId });
  const folding = await bystander.tournaments.register({ tournamentId });
  await operator.resume(tournamentId);
  const tournament = casino.tournaments.watch(tournamentId);
  await tournament.until(({ progress }) => progress?.stage === Stage.RUNNING);
  expect(tournament.timeLeft()).toBeGreaterThan(0);
  expect(tournament.timeLeft()).toBeLessThanOrEqual(601_000);

  await tournament.register();
  const isOut = () => tournament.entry?.state === EntryState.OUT;
  const isTwoLeft = (each: LiveTournament) => () => {
    const { entries, playersLeft } = each.get()?.progress ?? {};
    return entries === 3 && playersLeft === 2;
  };
  await Promise.all([
    playOn(tournament, losingTo(idOf(winner), sandbox), isOut),
    playOn(calling, (table) => table.checkOrCall(), isTwoLeft(calling)),
    playOn(folding, giveUp, isTwoLeft(folding)),
  ]);
  await tournament.until(() => !tournament.table.get());
  await tournament.register();
  await tournament.until(() => tournament.table.get());
  expect(tournament.entry).toMatchObject({ state: EntryState.PLAYING, reentry: 1 });
  const refusal = await tournament.table
    .get()
    ?.leave()
    .catch((error: unknown) => error);
  expect(hasReason(refusal, "TOURNAMENT_TABLE")).toBe(true);

  await operator.cancel(tournamentId);
  await tournament.until(() => tournament.result && !tournament.table.get());
  expect(news).toContain("tournamentSeated");
});

test("a hosted tournament is found by its link, refunds, and is hidden from others", async ({
  guest,
}) => {
  const [host, friend, stranger] = [await guest(), await guest(), await guest()];
  const hosted = await host.tournaments.create({ buyIn: 50n });
  const link = `https://casino.example/#/tournament/${hosted.id}/${hosted.inviteCode.toLowerCase()}`;
  const hidden = stranger.tournaments.watch(hosted.id);
  await expect(hidden.until(() => true)).rejects.toThrow("it has closed");
  expect(stranger.connection.get().state).toBe("idle");
  await stranger.tournaments.watch(hosted.id, link).until(() => true);

  const joined = await friend.tournaments.watchInvite(link);
  await joined.register();
  const again = await joined.register().catch((error: unknown) => error);
  expect(hasReason(again, "ALREADY_ENTERED")).toBe(true);
  expect(await joined.unregister()).toBe(50n);
  expect(joined.result?.state).toBe(EntryState.REFUNDED);

  joined.setStreaming(false);
  await joined.register();
  expect(joined.entry?.state).toBe(EntryState.REGISTERED);
  await hosted.until(({ progress }) => progress?.entries === 1);
  await hosted.cancel();
  expect((await joined.until(() => joined.result)).progress?.stage).toBe(Stage.CANCELLED);
  const { tournaments } = await friend.tournaments.mine();
  expect(tournaments.map(({ tournament }) => tournament?.tournamentId)).toEqual([hosted.id]);

  const icm = await host.api.evaluator.calculateIcm({ stacks: [300, 100], prizes: [60, 20] });
  expect(icm.equities).toEqual([expect.closeTo(50), expect.closeTo(30)]);
});
