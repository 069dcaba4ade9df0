// The counterpart of `croupier load`. Usage: load.js PORT TABLES RATE WARM_UP SECONDS
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@colyseus/sdk";

const [port, tables, rate, warmUp, seconds] = process.argv.slice(2).map(Number);
const client = new Client(`ws://127.0.0.1:${port}`);

/** Seats six, and gives a function that acts and waits until all have seen it. */
async function open() {
  const seats = [await client.create("table")];
  while (seats.length < 6) seats.push(await client.joinById(seats[0].roomId));
  let unseen, seen;
  for (const seat of seats) seat.onMessage("events", () => --unseen || seen());
  return (turn) =>
    new Promise((resolve) => {
      [unseen, seen] = [6, resolve];
      seats[turn % 6].send("act", { turn, kind: 3, amount: 4, requestId: "0".repeat(32) });
    });
}

const rooms = [];
while (rooms.length < tables) rooms.push(await open());

const [gap, start] = [1000 / rate, performance.now()];
const [from, until] = [start + warmUp * 1000, start + (warmUp + seconds) * 1000];
const delays = [];
let actions = 0;
const playing = rooms.map(async (act, index) => {
  for (let turn = 0, due = start + gap * index; due < until; turn++, due += gap * tables) {
    if (performance.now() < until) {
      if (due > performance.now()) await sleep(due - performance.now());
      await act(turn);
      if (performance.now() >= from && performance.now() < until) actions++;
    }
    if (due >= from) delays.push(performance.now() - due);
  }
});
await sleep(from - performance.now());
console.error("Measuring…");
await sleep(until - performance.now());
console.error("Leaving the tables…");
await Promise.all(playing);
delays.sort((a, b) => a - b);
const p99 = delays[Math.floor(delays.length * 0.99)];
console.log(JSON.stringify({ actions, actions_per_second: actions / seconds, p99_ms: p99 }));
process.exit(0);
