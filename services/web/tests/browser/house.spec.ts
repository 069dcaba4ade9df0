// What blackjack and roulette share, away from their tables.

import { button, expect, idOf, playerOn } from "../support/fixtures";
import { BLACKJACK, HOUSE_TABLES, ROULETTE, test } from "../support/house";
import { inspect } from "../support/inspect";

test("a game that is switched off is not offered", async ({ enter, server }) => {
  await server.kill();
  await server.start(...HOUSE_TABLES, "--disable", "blackjack");
  const page = await enter();
  await expect(page.getByRole("link", { name: /^Roulette/ })).toBeVisible();
  await expect(page.getByRole("link", { name: /^Blackjack/ })).toHaveCount(0);
  await page.goto("#/leaderboard");
  await expect(button(page, "Roulette")).toBeVisible();
  await expect(button(page, "Blackjack")).toHaveCount(0);
  await page.goto("#/blackjack");
  await expect(page.getByRole("heading")).toHaveText("This casino does not offer that");
});

test("roulette has the same history, a friend's table has a link, and maintenance is said", async ({
  enter,
  guest,
  server,
  sandbox,
}) => {
  const [page, friend] = [await enter(), await guest()];
  const player = await playerOn(page, server);
  const wheel = await player.roulette.join();
  await sandbox.setNextNumber({ tableId: ROULETTE, number: 17 });
  await wheel.until(() => wheel.round);
  const bets = Object.entries({ black: 10, "1-2": 28 }).map(([spotId, amount]) => ({
    spotId,
    amount,
  }));
  await wheel.placeBets(bets, { finish: true });
  await expect.poll(async () => (await player.roulette.rounds()).rounds).toHaveLength(1);
  await page.goto("#/rounds/roulette");
  await page.getByRole("link", { name: /17 black/ }).click();
  await expect(page.getByRole("heading", { name: "You lose 18." })).toBeVisible();
  await expect(page.getByRole("definition")).toHaveText(["−2", "−16"]);
  await expect(page.getByRole("listitem").filter({ hasText: "Black" })).toHaveText(
    "Black Bet 10, result +10",
  );
  await inspect(page, "roulette-round");

  await friend.friends.request(idOf(player));
  await player.friends.accept(idOf(friend));
  await friend.friends.sharePresence(true);
  friend.friends.subscribe(() => undefined);
  await friend.blackjack.join({ tableId: BLACKJACK });
  await page.goto("#/friends");
  await page.getByRole("link", { name: /^Go to .Brisk/ }).click();
  await expect(button(page, "Take a seat")).toBeVisible();
  server.admin("maintenance", "on", "--message", "Back at noon");
  await expect(page.locator(".banner")).toContainText("Back at noon");
  await expect(button(page, "Take a seat")).toBeHidden();
  player.close();
});
