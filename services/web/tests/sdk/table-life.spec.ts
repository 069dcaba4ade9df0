import { type Casino, CroupierError, type LiveTable } from "@croupier/sdk";
import { Emote } from "@croupier/sdk/tables";

import { expect, idOf, test } from "../support/fixtures";

/** An invite-only table for two, where the host sits and no clock runs out. */
async function hostTable(host: Casino): Promise<LiveTable> {
  const pacing = { turnTimeout: { seconds: 300n } };
  const table = await host.tables.create({ inviteOnly: true, seatCount: 2, pacing });
  return host.tables.join({ tableId: table.id, buyIn: 500n });
}

test("a waiting list is kept up to date, and a removed guest's seat is held", async ({ guest }) => {
  const [host, sitter, waiter] = [await guest(), await guest(), await guest()];
  const table = await hostTable(host);
  const seated = await sitter.tables.join({ inviteCode: table.inviteCode });
  const watched = waiter.tables.watch(table.id, table.inviteCode);
  const waiting = () => table.get()?.waitingList.map(({ playerId }) => playerId);

  await watched.joinWaitingList();
  expect(watched.waiter?.playerId).toBe(idOf(waiter));
  await expect.poll(waiting).toEqual([idOf(waiter)]);
  await watched.leaveWaitingList();
  await expect.poll(waiting).toEqual([]);

  await watched.joinWaitingList();
  await table.removeGuest(idOf(sitter));
  // A seat comes free only when the hand is over, and the host may be the one to act.
  await table.leave();
  await watched.until(() => watched.waiter?.holdExpireTime);
  await waiter.tables.join({ tableId: table.id, inviteCode: table.inviteCode });
  await watched.until(() => watched.seat && !watched.waiter);

  await seated.until(() => !seated.seat);
  const refusal = await seated.joinWaitingList().catch((error: unknown) => error);
  expect(CroupierError.from(refusal).reason).toBe("REMOVED_BY_HOST");
});

test("an emote is heard as an event, and leaves the state as it was", async ({ guest }) => {
  const host = await guest();
  const table = await hostTable(host);
  const spectator = (await guest()).tables.watch(table.id, table.inviteCode);
  const before = await spectator.until(() => true);
  const heard: unknown[] = [];
  spectator.onEvent(({ kind }, { state }) => {
    if (kind.case === "emoteSent")
      heard.push([kind.value.emote, kind.value.targetSeat, state.seats]);
  });

  const seat = table.seat?.seat;
  await table.emote(Emote.WAVE);
  await table.emote(Emote.APPLAUD, { targetSeat: seat });
  await expect
    .poll(() => heard)
    .toEqual([
      [Emote.WAVE, 0, before.seats],
      [Emote.APPLAUD, seat, before.seats],
    ]);
});

test("automatic top-up is turned on and off", async ({ guest }) => {
  const table = await hostTable(await guest());
  await table.setAutoTopUp({ upTo: 400, below: 100n });
  const { choices } = await table.until((state) => state.choices?.autoTopUp);
  expect(choices?.autoTopUp).toMatchObject({ upTo: 400n, below: 100n });
  await table.setAutoTopUp(false);
  await table.until((state) => !state.choices?.autoTopUp);
});
