import { toDuration } from "@croupier/sdk";
import { SeatStatus } from "@croupier/sdk/tables";

import { button, expect, PHONE, test } from "../support/fixtures";
import { alwaysCall, BRISK, headsUp } from "../support/poker";

test("a turn shows on every screen and in the title, and so does why the seat was lost", async ({
  enter,
  guest,
  sandbox,
}) => {
  const [page, rival] = [await enter(PHONE), await guest()];
  const pacing = { ...BRISK, maxAbsence: toDuration(3_000_000) };
  const table = await headsUp(page, rival, { pacing });
  alwaysCall(table);
  const tab = page.getByRole("link", { name: "Duo Your turn" });
  for (const screen of ["", "hands", "hands/none", "slots", "leaderboard", "account"]) {
    await page.goto(`#/${screen}`);
    await expect(tab).toBeInViewport();
    await expect(page).toHaveTitle("Your turn · Croupier");
  }

  const wait = (ms: number) =>
    sandbox.advanceClock({ tableId: table.id, duration: toDuration(ms) });
  const timedOut = () => table.get()?.seats[1]?.status === SeatStatus.TIMED_OUT;
  for (let turn = 0; turn < 2; turn++) {
    const { hand } = await table.until(({ hand }) => hand?.turn?.seat === 2);
    await wait(640_000);
    await table.until((state) => state.hand?.turn?.turnId !== hand?.turn?.turnId);
  }
  await table.until(timedOut);
  const news = page.locator(".news");
  await expect(news).toContainText("You were sat out: your time ran out twice in a row.");
  await page.getByRole("link", { name: /^Duo/ }).click();
  await expect(page.getByRole("region", { name: "Your moves" })).toContainText("You were sat out");
  await expect(page).toHaveTitle("Croupier");

  await page.goto("#/");
  await wait(3_000_000);
  await expect(news).toHaveText(/away for too long\. [\d,]+ chips went back to your wallet\./);
  await button(page, "Dismiss").click();
  await expect(news).toBeHidden();
});

test("an opponent's arrival, a move and a result reach a player who is elsewhere", async ({
  enter,
  guest,
}) => {
  const [page, rival] = [await enter(), await guest()];
  await page.goto("#/arcade/reflex");
  await button(page, "Find an opponent").click();
  await button(page, "Ready").waitFor();
  await page.goto("#/hands");
  await page.reload();
  await expect(page.getByRole("link", { name: "Reflex duel Waiting" })).toBeVisible();
  const duel = await rival.arcade.quickMatch("reflex");
  await expect(page).toHaveTitle("An opponent is here · Croupier");
  await page.getByRole("link", { name: "Reflex duel An opponent is here" }).click();
  await button(page, "Ready").click();
  await expect(page).toHaveTitle("Croupier");
  await duel.leave();

  const match = await rival.arcade.create({ gameId: "gomoku", firstSeat: 1 });
  await page.goto(`#/match/${match.id}`);
  await button(page, "Join this game").click();
  await match.until(() => match.turn);
  await page.goto("#/limits");
  await match.place(7, 7);
  await expect(page.getByRole("link", { name: "Gomoku Your turn" })).toBeVisible();
  await expect(page).toHaveTitle("Your turn · Croupier");
  await match.resign();
  await expect(page.locator(".news")).toHaveText("Gomoku: You win by resignation.");
});

test("a game that is left before its stream shows the seat still calls the player back", async ({
  enter,
  guest,
}) => {
  const [page, rival] = [await enter(), await guest()];
  // The stream's messages wait for a lock, which is held from the join until the screen changes.
  await page.addInitScript(() => {
    const plain = fetch;
    window.fetch = async (...request) => {
      const reply = await plain(...request);
      if (!reply.url.endsWith("/WatchMatches")) return reply;
      const gate = new TransformStream<Uint8Array, Uint8Array>({
        transform: (chunk, out) => navigator.locks.request("stream", () => out.enqueue(chunk)),
      });
      return new Response(reply.body?.pipeThrough(gate), reply);
    };
  });
  await page.reload();
  const match = await rival.arcade.create({ gameId: "gomoku", firstSeat: 1 });
  await page.goto(`#/match/${match.id}`);
  await button(page, "Join this game").waitFor();
  await page.evaluate(() => {
    const left = new Promise((resolve) => addEventListener("hashchange", resolve));
    void navigator.locks.request("stream", () => left);
  });
  const joined = page.waitForRequest(/WatchMatches$/);
  await button(page, "Join this game").click();
  await joined;
  await page.goto("#/limits");
  await match.until(() => match.turn);
  await match.place(7, 7);
  await expect(page.getByRole("link", { name: "Gomoku Your turn" })).toBeVisible();
});
