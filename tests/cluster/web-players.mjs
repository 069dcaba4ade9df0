// People who use the TypeScript SDK over gRPC-Web: some play poker, and the others each keep one
// service busy. Each prints a line of JSON for what it sees. On SIGTERM they leave their seats.
//
//   node web-players.mjs URL TABLE_ID...
import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";

import { Action, Phase } from "../../services/web/sdk/dist/gen/blackjack.js";
import { ActionKind, SeatStatus } from "../../services/web/sdk/dist/gen/tables.js";
import { Casino, hasReason } from "../../services/web/sdk/dist/src/index.js";

const [url, ...tableIds] = process.argv.slice(2);
/** What an honest player can be told, as the table moves on before they hear of it. */
const RACES = [
  "TURN_PASSED",
  "NOT_YOUR_TURN",
  "NOT_SEATED",
  "ALREADY_SEATED",
  "LEAVING",
  "BETTING_CLOSED",
];
const THINKING_MS = 200;

let isClosing = false;
process.on("SIGTERM", () => (isClosing = true));

const report = (line) => console.log(JSON.stringify({ ...line, at: new Date() }));
const unlessRace = (error) => {
  if (!hasReason(error, ...RACES)) throw error;
};

/** Returns a function that reports the time since it was last called. */
function stopwatch(who) {
  let last;
  return () => {
    const now = performance.now();
    report({ who, pause_ms: Math.round(now - (last ?? now)) });
    last = now;
  };
}

function reportVoids(who, table) {
  table.onEvent(({ kind }) => {
    if (["handsVoided", "roundsVoided"].includes(kind.case)) report({ who, voided: true });
  });
}

async function guest(who) {
  const casino = new Casino({ url, patienceMs: 120_000 });
  casino.connection.subscribe(({ state, error }) => {
    assert.notEqual(state, "failed", error);
    if (state === "reconnecting") report({ who, banner: error.message });
  });
  await casino.session.playAsGuest();
  return casino;
}

async function play(tableId) {
  const who = `gRPC-Web at ${tableId}`;
  const casino = await guest(who);
  casino.balance.subscribe(() => undefined);
  const table = await casino.tables.join({ tableId });
  await table.setAutoTopUp();
  table.onEvent(stopwatch(who));
  reportVoids(who, table);
  while (!isClosing) {
    await sleep(THINKING_MS);
    if (table.turn) await table.checkOrCall().catch(unlessRace);
    else if (table.seat?.status === SeatStatus.TIMED_OUT) await table.sitIn();
  }
  await table.leave();
  casino.close();
}

/** `prepare` returns what the visitor does again and again, which may have a `leave` for the end. */
async function visit(who, prepare) {
  const casino = await guest(who);
  const [step, done] = [await prepare(casino), stopwatch(who)];
  while (!isClosing) {
    await step(done);
    done();
    await sleep(THINKING_MS);
  }
  await step.leave?.();
  casino.close();
}

function goAllIn(table) {
  const { legalActions, maxAmount } = table.turn;
  const raise = legalActions.find((kind) => kind === ActionKind.BET || kind === ActionKind.RAISE);
  return raise ? table.act(raise, maxAmount) : table.checkOrCall();
}

const VISITORS = {
  "buy-ins": async ({ api, tables }) => {
    const table = await tables.create({ inviteOnly: true });
    const [tableId, inviteCode] = [table.id, table.inviteCode];
    return async (done) => {
      await api.tables.joinTable({ tableId, inviteCode });
      done();
      await table.until(() => table.seat);
      await table.leave();
      await table.until(() => !table.seat);
    };
  },
  wallet:
    ({ api }) =>
    () =>
      api.wallet.getBalance({}),
  spins:
    ({ api }) =>
    () =>
      api.slots.spin({ machineId: "bells" }),
  evaluator:
    ({ api }) =>
    () =>
      api.evaluator.evaluateHand({ hand: { text: "Ks Kh Kd 5c 5h" } }),
  arcade: async ({ api, arcade }) => {
    const match = await arcade.create({ gameId: "tic-tac-toe", inviteOnly: true });
    return async () => {
      await api.arcade.listMyMatches({});
      await match.until(() => true);
    };
  },
  roulette: async ({ roulette }) => {
    const table = await roulette.join();
    reportVoids("roulette", table);
    const step = async () => {
      if (!table.round || table.round.result || table.bettor) return table.layout();
      await table.placeBets([{ spotId: "red", amount: 5 }], { finish: true }).catch(unlessRace);
    };
    return Object.assign(step, { leave: () => table.leave() });
  },
  blackjack: async ({ blackjack }) => {
    const table = await blackjack.join({ buyIn: 5000n });
    reportVoids("blackjack", table);
    const move = () => {
      const mayStand = table.turn?.legalActions.includes(Action.STAND);
      if (table.turn) return table.act(mayStand ? Action.STAND : Action.DECLINE_INSURANCE);
      const mayBet = table.round?.phase === Phase.BETTING && !table.player;
      return mayBet ? table.bet(10) : blackjack.list();
    };
    return Object.assign(() => move().catch(unlessRace), { leave: () => table.leave() });
  },
  // Two people check a sit-and-go down, and at the end play it out for the prize.
  tournament: async ({ tournaments }) => {
    const rival = await guest("tournament");
    const hosted = await tournaments.create({ buyIn: 100n, maxEntries: 2 });
    await hosted.register();
    const entries = [hosted, await rival.tournaments.register({ inviteCode: hosted.inviteCode })];
    hosted.table.subscribe((table) => table && reportVoids("tournament", table));
    const takeTurn = (move) => {
      const table = entries.map((each) => each.table.get()).find((each) => each?.turn);
      return table ? move(table).catch(unlessRace) : hosted.standings();
    };
    const leave = async () => {
      while (!entries.every((each) => each.result?.settled)) {
        await takeTurn(goAllIn);
        await sleep(THINKING_MS);
      }
      assert.equal(entries[0].result.prize + entries[1].result.prize, 200n);
      rival.close();
    };
    return Object.assign(() => takeTurn((table) => table.checkOrCall()), { leave });
  },
  // A browser does not try again, so each failure counts as seen.
  page: () => async () => {
    for (;;) {
      const response = await fetch(`${url}/config.json`);
      await response.arrayBuffer();
      if (response.ok) return;
      report({ who: "page", failed: response.status });
      await sleep(THINKING_MS);
    }
  },
};

report({ people: tableIds.length + Object.keys(VISITORS).length });
await Promise.all([
  ...tableIds.map(play),
  ...Object.entries(VISITORS).map(([who, prepare]) => visit(who, prepare)),
]);
