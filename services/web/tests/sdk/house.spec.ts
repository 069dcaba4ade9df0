import { clone, fromJsonString, toJson } from "@bufbuild/protobuf";
import {
  type Casino,
  CroupierError,
  type HouseGameName,
  type HouseTable,
  type LiveBlackjack,
  memoryStorage,
  roundFile,
  verifyBlackjack,
  verifyRoulette,
} from "@croupier/sdk";
import { Action, Phase, type Round, RoundSchema } from "@croupier/sdk/blackjack";
import { type RoundRecord, RoundRecordSchema, TableSchema } from "@croupier/sdk/house";
import { Emote } from "@croupier/sdk/tables";

import { expect, idOf } from "../support/fixtures";
import { betWhenOpen, BLACKJACK, ROULETTE, test } from "../support/house";
import { present } from "../support/present";

/** The state that a snapshot and its events have built must be the server's own. */
async function expectInStep(casino: Casino, table: HouseTable): Promise<void> {
  await expect(async () => {
    const fresh = present((await casino.api.house.getTable({ tableId: table.id })).table);
    expect(toJson(TableSchema, present(table.get()))).toEqual(toJson(TableSchema, fresh));
  }).toPass({ timeout: 20_000 });
}

async function recordOf(casino: Casino, game: HouseGameName, id: string): Promise<RoundRecord> {
  const listed = async () => (await casino[game].rounds()).rounds.map(({ roundId }) => roundId);
  await expect.poll(listed).toContain(id);
  return casino[game].round(id);
}

async function checkOf(table: HouseTable, roundId: string) {
  await table.until(() => table.lastCheck.get()?.roundId === roundId);
  return present(table.lastCheck.get());
}

function reasonOf(call: Promise<unknown>) {
  return call.then(
    () => "no refusal",
    (error: unknown) => CroupierError.from(error).reason,
  );
}

/** Splits whatever can be split, and otherwise draws to 17. */
async function playOut(table: LiveBlackjack, roundId: string): Promise<void> {
  for (;;) {
    await table.until(() => table.turn ?? table.lastCheck.get()?.roundId === roundId);
    const { turn, player } = table;
    if (!turn) return;
    const total = player?.hands[turn.hand]?.total ?? 0;
    const wishes = [
      Action.INSURE,
      Action.SPLIT,
      total === 11 && Action.DOUBLE,
      total < 17 && Action.HIT,
    ];
    await table.act(turn.legalActions.find((each) => wishes.includes(each)) ?? Action.STAND);
  }
}

test("blackjack's events add up to its snapshots, through a cut and a lost reply", async ({
  guest,
  sandbox,
}) => {
  const [ann, bo, onlooker] = [await guest(), await guest(), await guest()];
  const watched = onlooker.blackjack.watch(` ${BLACKJACK.toUpperCase()} `);
  await watched.until(() => true);
  const [first, second] = [
    await ann.blackjack.join(),
    await bo.blackjack.join({ tableId: BLACKJACK }),
  ];
  const all = [
    [ann, first],
    [bo, second],
    [onlooker, watched],
  ] as const;
  const expectAllInStep = () =>
    Promise.all(all.map(([casino, table]) => expectInStep(casino, table)));
  let snapshots = 0;
  first.onSnapshot(() => snapshots++);

  await sandbox.stackShoe({ tableId: BLACKJACK, cards: "8s Td 6h 8d 9c Ts 3c Kd Kh 9h" });
  await betWhenOpen(first, 30);
  await first.bet(0);
  expect(first.player).toBeUndefined();
  await first.bet(10);
  await first.setAutoTopUp({ upTo: 500 });
  await first.emote(Emote.WAVE);
  expect(await reasonOf(first.bet(1))).toBe("BET_OUT_OF_RANGE");
  await expectAllInStep();

  const roundId = await betWhenOpen(second, 20);
  await first.until(() => first.turn);
  expect(first.round?.dealer?.cards).toHaveLength(1);
  expect(await reasonOf(second.act(Action.HIT))).toBe("NOT_YOUR_TURN");
  expect((await first.hint())[0]?.action).toBe(Action.SPLIT);
  await sandbox.dropNextReply({ playerId: idOf(ann) });
  await first.act(Action.SPLIT);
  expect(first.player?.hands).toHaveLength(2);
  await sandbox.cutStreams({ playerId: idOf(ann) });
  await first.act(Action.DOUBLE);
  await expectAllInStep();
  await first.act(Action.STAND);
  await second.until(() => second.turn);
  await second.act(Action.STAND);

  expect((await checkOf(first, roundId)).status).toBe("scripted");
  expect(first.seat?.stack).toBe(1030n);
  await second.leave();
  await expectAllInStep();
  expect(snapshots).toBe(0);

  await betWhenOpen(first, 10);
  await sandbox.voidHand({ tableId: BLACKJACK });
  await first.until(({ restoreTime }) => restoreTime);
  await expectAllInStep();
});

test("real rounds of blackjack verify, and no altered one does", async ({ guest }) => {
  const storage = memoryStorage();
  const [ann, bo] = [await guest({ storage }), await guest()];
  const tables = [
    await ann.blackjack.join({ buyIn: 5000n }),
    await bo.blackjack.join({ buyIn: 5000n }),
  ];
  const watched = (await guest()).blackjack.watch(BLACKJACK);
  await watched.until(() => true);
  // About one hand in seven can be split, and a split is what reorders the draws.
  let split: Round | undefined;
  watched.onEvent(({ kind }) => {
    if (kind.case !== "blackjackChanged" || kind.value.phase !== Phase.ENDED) return;
    if (kind.value.players.some(({ hands }) => hands.length > 1)) split = kind.value;
  });
  while (!split) {
    await Promise.all(
      tables.map(async (table) => {
        const roundId = await betWhenOpen(table, 10);
        await playOut(table, roundId);
        expect((await checkOf(table, roundId)).status).toBe("verified");
        expect((await checkOf(watched, roundId)).reason).toBe("NOT_WITNESSED");
      }),
    );
  }

  const record = await recordOf(ann, "blackjack", split.roundId);
  const saved = fromJsonString(RoundRecordSchema, roundFile(record));
  expect((await guest({ storage })).blackjack.verify(saved).status).toBe("verified");
  expect((await guest()).blackjack.verify(saved).reason).toBe("NOT_WITNESSED");

  const round = split;
  const { seat, value: entropy } = present(round.proof?.entropy[0]);
  const witness = { commitment: round.commitment, entropy, seat };
  const after = (alter: (round: Round) => unknown, seen = {}, decks = 6) => {
    const copy = clone(RoundSchema, round);
    alter(copy);
    return verifyBlackjack(copy, { decks }, { ...witness, ...seen }).reason;
  };
  const nothing = () => undefined;
  const nextSuit = (card?: { suit: number }) => (present(card).suit = (present(card).suit % 4) + 1);
  expect(after(nothing)).toBeUndefined();
  expect(after(({ dealer }) => nextSuit(dealer?.cards[1]))).toBe("RESULT_WRONG");
  expect(after(({ players }) => nextSuit(players[1]?.hands[0]?.cards[0]))).toBe("RESULT_WRONG");
  expect(after(({ dealer }) => dealer?.cards.splice(1))).toBe("RESULT_WRONG");
  expect(after((copy) => (copy.decisions = []))).toBe("RESULT_WRONG");
  expect(after(({ proof }) => proof?.entropy.pop())).toBe("RESULT_WRONG");
  expect(after(({ proof }) => proof?.seed.fill(0))).toBe("COMMITMENT_WRONG");
  expect(after((copy) => (copy.proof = undefined))).toBe("MALFORMED");
  expect(after(nothing, {}, 0)).toBe("MALFORMED");
  const other = new Uint8Array(32);
  expect(after(nothing, { commitment: other })).toBe("COMMITMENT_WRONG");
  expect(after(nothing, { entropy: other })).toBe("ENTROPY_REPLACED");
  expect(after(nothing, { entropy: other, seat: 99 })).toBe("ENTROPY_MISSING");
});

test("roulette's events add up to its snapshots, and its spins verify", async ({ guest }) => {
  const [ann, bo] = [await guest(), await guest()];
  const [first, second] = [await ann.roulette.join(), await bo.roulette.join()];
  expect((await first.layout()).pockets).toHaveLength(38);
  const spots = () => first.bettor?.bets.map(({ spotId }) => spotId);
  const roundId = present((await first.until(({ round }) => round.value)).round.value).roundId;

  await second.placeBets([{ spotId: "odd", amount: 5 }]);
  await first.placeBets([{ spotId: "red", amount: 5 }]);
  await first.clearBets();
  expect(first.bettor).toBeUndefined();
  await expectInStep(bo, second);
  await first.placeBets([{ spotId: "17", amount: 2n }]);
  await first.placeBets([{ spotId: "black", amount: 3 }]);
  await first.undoBets();
  expect(spots()).toEqual(["17"]);
  expect(await reasonOf(first.placeBets([{ spotId: "1-36", amount: 1 }]))).toBe("NO_SUCH_SPOT");
  await first.finishBetting();
  await Promise.all([expectInStep(ann, first), expectInStep(bo, second)]);
  await second.finishBetting();
  for (const table of [first, second])
    expect((await checkOf(table, roundId)).status).toBe("verified");

  await first.until(() => first.round && !first.round.result);
  await first.repeatBets();
  expect(spots()).toEqual(["17"]);
  await expectInStep(bo, second);

  const record = await recordOf(ann, "roulette", roundId);
  expect(ann.roulette.verify(record).status).toBe("verified");
  if (record.round.case !== "roulette") throw new Error("it is not a round of roulette");
  const round = record.round.value;
  const result = present(round.result);
  const moved = { ...round, result: { ...result, number: (result.number + 1) % 38 } };
  expect(verifyRoulette(moved, present(record.settings?.roulette)).reason).toBe("RESULT_WRONG");
});

test("a table that is not there is gone, and closing the last one ends its stream", async ({
  guest,
}) => {
  const casino = await guest();
  for (const id of ["blackjack-nowhere", ROULETTE, "not an id"]) {
    const table = casino.blackjack.watch(id);
    await expect.poll(table.status.get, id).toBe("gone");
  }
  expect(await reasonOf(casino.blackjack.join({ tableId: ROULETTE }))).toBe("TABLE_NOT_FOUND");
  expect((await casino.api.house.listMyTables({})).tables).toEqual([]);

  const table = await casino.roulette.join();
  expect(casino.connection.get().state).toBe("live");
  const watched = (await guest()).roulette.watch(ROULETTE);
  table.close();
  await watched.until(({ seats }) => seats[0]?.disconnected);
  expect(casino.connection.get().state).toBe("idle");
});
